"""The task that scores a batch."""

from collections.abc import Callable
from typing import Any

from prefect_parsimony.production.history import History
from prefect_parsimony.production.scoring.outcome import Scoring
from prefect_parsimony.production.scoring.procedure import score_batch
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.tasks.decorator import stage_task


@stage_task
def score(
    spec: Spec, history: History, data: Any = None, force: bool = False, tell: Callable[[str], object] = str
) -> Scoring:
    """Predict with the history's model in force, and write the rows whole or not at all."""
    return score_batch(spec, history, data, force=force, tell=tell)
