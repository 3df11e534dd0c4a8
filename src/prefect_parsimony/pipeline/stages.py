"""The stages that a flow wraps as tasks. Each is a plain function from frozen values to a frozen value."""

from prefect_parsimony.assessment.assess import assess
from prefect_parsimony.assessment.replays import replay
from prefect_parsimony.decision.confirmation import confirm, decide
from prefect_parsimony.decision.optimism import repeat_search
from prefect_parsimony.pipeline.batches import cross_validate, score
from prefect_parsimony.pipeline.lineup import line_up
from prefect_parsimony.pipeline.procedure import read
from prefect_parsimony.pipeline.recording import build_record
from prefect_parsimony.validation.validate import validate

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
