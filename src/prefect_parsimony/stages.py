"""The stages of a selection, as `select()` and the flow both call them.

table = read(spec, data)                                  Table; raises DataError
study = validate(spec, table, schema)                     Study; raises Refused or SpecError
lineup = line_up(study)                                   Lineup, after any stepwise search
fits = [score(study, b) for b in criteria_batches(study, lineup)]            these two lists
losses = [cross_validate(study, b) for b in cv_batches(study, lineup)]       are independent
while more := shortlist_batches(study, lineup, fits, losses):                empty unless a search is screened
    losses += [cross_validate(study, b) for b in more]
board = confirm(study, lineup, fits, losses)              Scoreboard; raises Refused
decision = decide(study, board)                           Decision; raises Refused
replays = [replay(study, plan) for plan in plan_replays(study, lineup)]      independent; none without `assess`
assessment = assess(study, decision, replays)             Assessment
record = build_record(study, decision, assessment)        Record
"""

from os import PathLike
from typing import Any

import pandas as pd

from prefect_parsimony.assessment.nested import further_replays
from prefect_parsimony.assessment.planning import plan_replays
from prefect_parsimony.assessment.replays import Replayed, ReplayPlan, replay
from prefect_parsimony.assessment.stage import Assessment, assess
from prefect_parsimony.batches import (
    Batch,
    Scored,
    Validated,
    criteria_batches,
    cross_validate,
    cv_batches,
    score,
)
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.decision.confirmation import confirm, decide
from prefect_parsimony.decision.scoreboard import Scoreboard
from prefect_parsimony.decision.screening import shortlist_batches
from prefect_parsimony.lineup import line_up
from prefect_parsimony.models.pool import Lineup
from prefect_parsimony.numerics import one_blas_thread
from prefect_parsimony.reading import read_table
from prefect_parsimony.reading.table import Table
from prefect_parsimony.recording import build_record
from prefect_parsimony.spec import Spec
from prefect_parsimony.study import Study
from prefect_parsimony.validation.request import request_for
from prefect_parsimony.validation.stage import validate
from prefect_parsimony.workload import Workload, workload

__all__ = [
    "Assessment", "Batch", "Decision", "Lineup", "ReplayPlan", "Replayed", "Scoreboard", "Scored", "Study", "Table",
    "Validated", "Workload", "assess", "build_record", "confirm", "criteria_batches", "cross_validate", "cv_batches",
    "decide", "further_replays", "line_up", "one_blas_thread", "plan_replays", "read", "replay", "score",
    "shortlist_batches", "validate", "workload",
]  # fmt: skip


def read(spec: Spec, data: pd.DataFrame | str | PathLike[str] | None = None, schema: Any = None) -> Table:
    return read_table(spec.data, request_for(spec, schema), spec.folder, data)
