"""The stages that a flow wraps as tasks. Each is a plain function from frozen values to a frozen value."""

from prefect_parsimony.production.selecting import build_record
from prefect_parsimony.selection.assessment.assess import assess
from prefect_parsimony.selection.decision.confirmation import confirm, decide
from prefect_parsimony.selection.decision.optimism import repeat_search
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.procedure import read
from prefect_parsimony.selection.replays import replay
from prefect_parsimony.selection.validation.validate import validate
from prefect_parsimony.selection.work.batches import cross_validate, score

__all__ = [
    "assess",
    "build_record",
    "confirm",
    "cross_validate",
    "decide",
    "line_up",
    "read",
    "repeat_search",
    "replay",
    "score",
    "validate",
]
