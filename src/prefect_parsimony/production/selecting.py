"""The procedure to its end, which is a record."""

from typing import NamedTuple

from prefect_parsimony.production.fitting.forecasts import forecast_account
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.selection.assessment.assess import Assessment
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.listing import shown_candidates
from prefect_parsimony.selection.procedure import assess_choice, choose_model
from prefect_parsimony.selection.recording import record_of
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.runners import Runner


class Selection(NamedTuple):
    study: Study
    decision: Decision
    record: Record


def run_procedure(study: Study, runner: Runner, run: Run) -> Selection:
    decision = choose_model(study, runner)
    record = runner.call(build_record, study, decision, assess_choice(study, decision, runner))
    return Selection(study, decision, record.model_copy(update={"run": run}))


def build_record(study: Study, decision: Decision, assessment: Assessment) -> Record:
    name = shown_candidates(decision.board, decision)[decision.chosen]
    return record_of(study, decision, assessment, forecast_account(study, decision.model, name, assessment.findings))
