"""The everyday jobs: one for each kind of model and search, as seeded data and specs."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit


@dataclass(frozen=True)
class Job:
    response: str
    rows: int
    columns: int
    candidates: list[dict[str, Any]]
    levels: int = 0
    keys: dict[str, Any] = field(default_factory=dict)
    in_r: str | None = None
    """The fitter of everyday.R that does the same work."""

    def spec(self) -> dict[str, Any]:
        return {"response": "y", "candidates": self.candidates} | self.keys

    def table(self) -> pd.DataFrame:
        """Effects taper off, so that the choice is neither the empty model nor the full one."""
        generator, rows = np.random.default_rng(0), self.rows
        table = pd.DataFrame({f"x{index}": generator.normal(size=rows) for index in range(self.columns)})
        eta = table.to_numpy() @ (0.7 * 0.6 ** np.arange(self.columns))
        if self.levels:
            shops = generator.integers(self.levels, size=rows)
            table["shop"] = [f"shop {shop}" for shop in shops]
            eta += generator.normal(scale=0.5, size=self.levels)[shops]
        match self.response:
            case "event":
                return table.assign(y=generator.random(rows) < expit(eta))
            case "count":
                return table.assign(y=generator.poisson(generator.gamma(3, np.exp(eta) / 3)))
            case "amount":
                return table.assign(y=generator.gamma(3, np.exp(eta) / 3))
            case "zeros":
                return table.assign(y=generator.poisson(np.exp(1 + eta)) * (generator.random(rows) < 0.7))
            case "claims":
                return table.assign(y=generator.gamma(2 * generator.poisson(np.exp(eta))))
            case "class":
                return table.assign(y=np.digitize(generator.logistic(eta), [-1, 0, 1]))
            case "series":
                return table.assign(day=np.arange(rows), y=lfilter([1], [1, -0.7, 0.2], generator.normal(eta)))
        return table.assign(y=generator.normal(eta))


def searched(search: str, formula: str = "y ~ .", **keys: Any) -> list[dict[str, Any]]:
    return [{"formula": formula, "search": search, **keys}]


SPLINES = "y ~ " + " + ".join(f"ns(x{index}, df = 4)" for index in range(5))
LAGS = "y ~ x0 + " + " + ".join(f"lag(y, {lag})" for lag in range(1, 8))
AHEAD = {"data": {"time": "day"}, "horizon": 12}
SHOPS = [{"formula": formula} for formula in ("y ~ x0 + x1", "y ~ x0 + x1 + shop", "y ~ .")]
BOOSTING = [{"formula": "y ~ ."}, {"formula": "y ~ .", "estimator": "HistGradientBoostingRegressor"}]
JOBS = {
    "logistic-subsets": Job("event", 200, 6, searched("subsets"), in_r="binomial"),
    "logistic-forward": Job("event", 1_500, 30, searched("forward"), in_r="binomial"),
    "count-subsets": Job("count", 500, 5, searched("subsets", family="negative_binomial"), in_r="negative_binomial"),
    "gamma-subsets": Job("amount", 2_000, 7, searched("subsets", family="gamma"), in_r="gamma"),
    "log-score": Job(
        "amount", 500, 5, searched("subsets", family="gamma"), keys={"cv": {"loss": "log_score"}}, in_r="gamma"
    ),
    "splines": Job("event", 2_000, 5, searched("subsets", SPLINES), in_r="binomial"),
    "wide-forward": Job("number", 2_000, 150, searched("forward"), in_r="gaussian"),
    "wide-backward": Job("number", 2_000, 60, searched("backward"), in_r="gaussian"),
    "many-levels": Job("number", 15_000, 3, SHOPS, levels=150, in_r="gaussian"),
    "logistic-levels": Job("event", 15_000, 3, SHOPS, levels=150, in_r="binomial"),
    "lag-subsets": Job("series", 400, 1, searched("subsets", LAGS), keys=AHEAD),
    "boosting": Job("number", 2_000, 10, BOOSTING),
    "linear-subsets": Job("number", 500, 12, searched("subsets"), in_r="gaussian"),
    "guided": Job("event", 500, 15, searched("guided", curves=True, interactions=True)),
    "smooths": Job("number", 500, 3, [{"formula": "y ~ s(x0) + s(x1) + s(x2)"}, {"formula": "y ~ ."}], in_r="gam"),
    "lasso": Job("number", 500, 50, [{"formula": "y ~ .", "penalty": "lasso"}], in_r="glmnet"),
    "trees": Job("number", 500, 10, [{"formula": "y ~ .", "trees": kind} for kind in ("boosted", "forest")]),
    "mixed": Job("number", 500, 2, searched("subsets", "y ~ x0 + x1 + (1 | shop)"), levels=50, in_r="lmer"),
    "multinomial": Job("class", 500, 4, searched("subsets", family="multinomial"), in_r="multinom"),
    "ordinal": Job("class", 500, 4, searched("subsets", family="ordinal"), in_r="polr"),
    "zero-inflated": Job("zeros", 500, 3, searched("subsets", family="poisson", zero="~ 1"), in_r="zeroinfl"),
    "tweedie": Job("claims", 500, 3, searched("subsets", family="tweedie"), in_r="tweedie"),
    "quasi": Job("count", 500, 5, searched("subsets", family="quasi_poisson"), in_r="quasi_poisson"),
    "arima-and-ets": Job("series", 200, 1, [{"arima": "auto"}, {"ets": "auto"}], keys=AHEAD, in_r="forecast"),
    "long-logistic": Job("event", 300_000, 8, [{"formula": "y ~ x0 + x1"}, {"formula": "y ~ ."}], in_r="binomial"),
}
