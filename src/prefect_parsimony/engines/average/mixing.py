"""Several models' predictions as one."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.evaluation.prediction import Need, Prediction


def mixed(values: Sequence[Floats], shares: Sequence[float], need: Need) -> Floats:
    """The mean of a mixture, or its log density. Without shares the parts count equally."""
    if not shares:
        logs = need == "log_density"
        return np.asarray(special.logsumexp(values, axis=0) - np.log(len(values)) if logs else np.mean(values, axis=0))
    parts = [(share, own) for share, own in zip(shares, values, strict=True) if share]
    if need == "log_density":
        return np.asarray(special.logsumexp([np.log(share) + own for share, own in parts], axis=0))
    return np.asarray(sum(share * own for share, own in parts))


def averaged(each: Sequence[Prediction], shares: Sequence[float]) -> Prediction:
    """The density is the mixture's. The quantiles are averaged, so that intervals are as wide as the parts' are."""
    densities = [part.log_density for part in each if part.log_density]
    quantiles = [part.quantile for part in each if part.quantile]

    def log_density() -> Floats:
        return mixed([own() for own in densities], shares, "log_density")

    def quantile(level: float) -> Floats:
        return mixed([own(level) for own in quantiles], shares, "mean")

    return Prediction(
        mixed([part.mean for part in each], shares, "mean"),
        log_density if len(densities) == len(each) else None,
        quantile if len(quantiles) == len(each) else None,
    )
