"""AIC, AICc, BIC, deltas and weights, all from the log-likelihood and k."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.evaluation.scores import as_number
from prefect_parsimony.schema.record.choice import SwitchStep
from prefect_parsimony.schema.spec import RulesSpec

Band = Literal["not_separable", "weaker", "clearly_worse", "ruled_out"]

CLEARLY_WORSE, RULED_OUT = 4, 10
"""The deltas at which these bands begin."""


@dataclass(frozen=True, eq=False)
class Criteria:
    """Per candidate; NaN for one that is not ranked."""

    name: Literal["aic", "aicc"]
    switch: SwitchStep
    aic: Floats
    aicc: Floats
    bic: Floats
    delta: Floats
    weight: Floats
    bic_weight: Floats
    bic_delta: Floats
    """Twice the log of the best BIC weight over this one's, so with the priors."""

    @property
    def label(self) -> Literal["aic", "aicc", "qaic", "qaicc"]:
        if self.switch.dispersion is None:
            return self.name
        return "qaicc" if self.name == "aicc" else "qaic"

    @property
    def value(self) -> Floats:
        return self.aicc if self.name == "aicc" else self.aic


def values(k: Floats, loglik: Floats, rows: int) -> dict[str, Floats]:
    """AIC (Akaike, 1974), AICc (Hurvich and Tsai, 1989) and BIC (Schwarz, 1978)."""
    aic = 2 * k - 2 * loglik
    with np.errstate(all="ignore"):
        return {"aic": aic, "aicc": aic + 2 * k * (k + 1) / (rows - k - 1), "bic": k * np.log(rows) - 2 * loglik}


def compute(
    k: Floats,
    loglik: Floats,
    ranked: Flags,
    prior: Floats,
    rows: int,
    rules: RulesSpec,
    dispersion: float | None = None,
) -> Criteria | None:
    """One criterion serves the whole set: the spec's, or AICc if the largest ranked model has few rows per parameter.

    `dispersion` is what quasi-likelihoods have been divided by.
    """
    if not ranked.any():
        return None
    largest = float(k[ranked].max())
    switch = SwitchStep(
        n=rows,
        largest_k=as_number(largest) or 0,
        ratio=rows / max(largest, 1),
        threshold=rules.small_sample_ratio,
        dispersion=dispersion,
        fixed=rules.criterion is not None,
    )
    name: Literal["aic", "aicc"] = "aic" if rules.takes_aic(switch.ratio) else "aicc"
    scores = values(k, np.where(ranked, loglik, np.nan), rows)
    delta = scores[name] - np.nanmin(scores[name])
    posterior = scores["bic"] - 2 * np.log(prior)
    bic_delta = posterior - np.nanmin(posterior)
    return Criteria(
        name, switch, **scores, delta=delta, weight=_weights(delta), bic_weight=_weights(bic_delta), bic_delta=bic_delta
    )


def _weights(delta: Floats) -> Floats:
    likelihood = np.exp(-delta / 2)
    return np.asarray(likelihood / np.nansum(likelihood))


def band_of(delta: float, cutoff: float) -> Band:
    if delta < cutoff:
        return "not_separable"
    if delta < CLEARLY_WORSE:
        return "weaker"
    return "clearly_worse" if delta <= RULED_OUT else "ruled_out"
