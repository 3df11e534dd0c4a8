"""What a record says of the chosen model under stricter folds than the spec's."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part, Score
from prefect_parsimony.schema.record.explanation import Accuracy

Remedy = Literal["group", "together", "time"]


class StricterFolds(Part):
    """Of all that the table suggested, those under which the error grows most."""

    remedy: Remedy
    """The key that would give a run such folds: `data.group`, `cv.together` or `data.time`."""
    columns: list[str]
    """That key's value."""
    loss: Score
    usual: float
    """The loss that the spec's folds promise: the nested estimate, or else the chosen model's CV loss."""
    is_larger: bool
    """Clearly so. Then `accuracy` is the one that page one leads with."""
    accuracy: Accuracy | None = None
