"""What a fitted model says of some rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.schema.failure import Failure

Need = Literal["mean", "log_density"]


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Floats
    """Per row. With trials it is the probability of success, and for classes it has a column for each."""
    log_density: Callable[[], Floats] | None = None
    """Of each row's own response, if the model has a distribution."""
    quantile: Callable[[float], Floats] | None = None
    """Of each row's response at a probability, likewise."""

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> "Prediction":
        """Of all the parts' rows, in order."""
        densities = [part.log_density for part in parts if part.log_density]
        quantiles = [part.quantile for part in parts if part.quantile]
        return cls(
            np.concatenate([part.mean for part in parts]),
            (lambda: np.concatenate([each() for each in densities])) if densities else None,
            (lambda probability: np.concatenate([each(probability) for each in quantiles])) if quantiles else None,
        )

    def values(self, need: Need) -> Floats:
        """The part that a loss needs. Raises `Failure` if the model has none."""
        if need == "mean":
            return self.mean
        if self.log_density is None:
            raise Failure("cv-failed.no-distribution")
        return self.log_density()
