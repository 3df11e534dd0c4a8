"""The first half of the procedure: score every candidate, cross-validate, and then cross-validate any shortlist."""

from prefect_parsimony.core.pool import Lineup
from prefect_parsimony.decision.screening import shortlist_batches
from prefect_parsimony.pipeline.batches import Scored, Validated, criteria_batches, cross_validate, cv_batches, score
from prefect_parsimony.pipeline.lineup import line_up
from prefect_parsimony.pipeline.runners import Runner
from prefect_parsimony.pipeline.study import Study


def score_candidates(study: Study, runner: Runner) -> tuple[Lineup, list[Scored], list[Validated]]:
    runner.begin("Lining up the candidates")
    lineup = runner.call(line_up, study)
    work = (score, criteria_batches(study, lineup)), (cross_validate, cv_batches(study, lineup))
    fits, losses = runner.map("Criteria and cross-validation", study, *work)
    while shortlist := shortlist_batches(study, lineup, fits, losses):
        losses += runner.map("Cross-validating the shortlist", study, (cross_validate, shortlist))[0]
    return lineup, fits, losses
