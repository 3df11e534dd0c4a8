"""What a fitted model says of some rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.failure import Failure

Need = Literal["mean", "log_density"]


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Floats
    """Per row. With trials it is the probability of success, and for classes it has a column for each."""
    log_density: Callable[[], Floats] | None = None
    """Of each row's own response, if the model has a distribution."""
    quantile: Callable[[float], Floats] | None = None
    """Of each row's response at a probability, likewise."""

    def values(self, need: Need) -> Floats:
        """The part that a loss needs. Raises `Failure` if the model has none."""
        if need == "mean":
            return self.mean
        if self.log_density is None:
            raise Failure("cv-failed.no-distribution")
        return self.log_density()
