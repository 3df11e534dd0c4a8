"""What a record says of the spec's `monotone`."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part, Score


class Monotone(Part):
    directions: dict[str, Literal["increasing", "decreasing"]]
    free: str | None = None
    """The model that would have been chosen without them, on the same folds."""
    free_loss: Score | None = None
    cost: Score | None = None
    """The chosen model's cross-validated loss above that one's, paired fold by fold."""
