"""The procedure, from a spec to an assessed choice. `select`, `fit`, `verify` and the flow each give it a runner."""

from itertools import chain
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from prefect_parsimony.data.reading import Table, read_table
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.assessment.assess import Assessment, assess
from prefect_parsimony.selection.assessment.nested import further_replays
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.confirmation import confirm, decide
from prefect_parsimony.selection.decision.spared import spared_entries
from prefect_parsimony.selection.foregone import is_foregone
from prefect_parsimony.selection.replays import Replayed, ReplayPlan, as_tested, in_batches, plan_replays, replay
from prefect_parsimony.selection.scoring import score_candidates
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.validation.request import request_for
from prefect_parsimony.selection.validation.summing import summed
from prefect_parsimony.selection.validation.validate import validate
from prefect_parsimony.selection.work.runners import Runner

Data: TypeAlias = pd.DataFrame | str | PathLike[str] | None


def read(spec: Spec, data: Data = None, schema: Any = None) -> Table:
    """Raises `DataError`."""
    return summed(spec, read_table(spec.data, request_for(spec, schema), spec.folder, data))


def prepare(spec: Spec, data: Data = None, schema: Any = None) -> Study:
    """Raises `Refused` for a broken red line, and `SpecError` where the spec does not suit the data."""
    return validate(spec, read(spec, data, schema), schema)


def choose_model(study: Study, runner: Runner) -> Decision:
    """Raises `Refused` if the fits cannot be compared, or all of them fail."""
    scores = score_candidates(study, runner)
    runner.begin("Deciding")
    return runner.call(decide, study, runner.call(confirm, study, *scores))


def assess_choice(study: Study, decision: Decision, runner: Runner) -> Assessment:
    lineup = decision.board.lineup

    def replayed(step: str, plans: list[ReplayPlan]) -> list[Replayed]:
        (batches,) = runner.map(step, study, (replay, in_batches(study, lineup, plans)))
        return sorted(chain(*batches), key=lambda each: plans.index(each.plan))

    plans = plan_replays(study, lineup, decision.board.searched, spared_entries(study, decision))
    if is_foregone(study):
        replays = as_tested(study, decision.model, plans)
    else:
        replays = replayed("Repeating the choice on parts of the data", plans)
        replays += replayed("Repeating it on other folds", further_replays(study, decision, replays))
    runner.begin("Assessing the choice")
    return runner.call(assess, study, decision, replays)
