"""The engines of one series. Each estimates a state from the responses laid out on every step."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import ForecastContext, Sample
from prefect_parsimony.data.targets import Number
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.fitted import Stored
from prefect_parsimony.engines.forecasting import arima, ets, orders, pretrained, special_days, structural, theta
from prefect_parsimony.engines.forecasting.anchors import searched_rows
from prefect_parsimony.engines.forecasting.fitting import SeriesFit, on_steps
from prefect_parsimony.engines.forecasting.smoothing import Smoothing
from prefect_parsimony.engines.forecasting.special_days import SpecialDays
from prefect_parsimony.engines.forecasting.state import SeriesEstimate, State
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import FitsSeries, HasFamily, Settles, StatesCost
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.spec import CandidateSpec

_CARRIED_SHARE = 0.15  # of the cost of a search, for each fold


class SeriesEngine(HasFamily, Settles, StatesCost, FitsSeries):
    predicts_from = frozenset({"time"})
    state_type: ClassVar[type[State]] = Smoothing
    finds_special_days: ClassVar[bool] = False
    """Even without `data.holidays`."""

    @abstractmethod
    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        """Both have a row for each step, which is NaN at a gap. Raises `Failure`."""

    @abstractmethod
    def label(self, model: Model) -> str:
        """The model's name, if its entry gives none."""

    def needs_a_season(self, model: Model) -> bool:
        return False

    def searches(self, model: Model) -> bool:
        """Whether it finds its own form, which is then carried from origin to origin."""
        return False

    def fit_series(self, model: Model, sample: Sample) -> SeriesFit:
        assert sample.step is not None and sample.context
        in_logs = model.family == "lognormal"
        if in_logs and (outside := sample.y <= 0).any():
            count, row = int(outside.sum()), int(sample.rows[outside][0]) + 1
            raise Failure("response-support.positive", {"family": "lognormal", "count": count, "row": row})
        if len(sample) < 2:
            raise Failure("too-few-rows", {"rows": len(sample)})
        design, matrix = Design.learn(model.blocks, model.intercept, sample)
        if not np.isfinite(matrix).all():
            raise Failure("not-converged.overflow")
        y, places = np.log(sample.y) if in_logs else sample.y, sample.step - sample.step[0]
        regressors = on_steps(matrix[:, model.intercept :], places)
        try:
            with np.errstate(all="ignore"):
                found, days = self._with_special_days(model, sample, y, regressors)
        except np.linalg.LinAlgError:
            raise Failure("not-converged.series") from None
        effects, origin = np.nan_to_num(found.effects).tolist(), int(sample.step[-1])
        fitted = SeriesFit(design, found.state, origin, effects, in_logs, bool(sample.y.min() >= 0), found, days)
        fitted.stamp, fitted.df = sample.stamp(), found.k
        if found.likelihood:
            loglik, basis = found.likelihood
            jacobian = float(y[-basis.rows :].sum()) if in_logs else 0.0
            fitted.likelihood = found.likelihood._replace(loglik=loglik - jacobian)
        return fitted

    def _with_special_days(
        self, model: Model, sample: Sample, y: Floats, regressors: Floats
    ) -> tuple[SeriesEstimate, SpecialDays | None]:
        """The days are learned from what the regressors leave, and the model from what the days leave."""
        assert sample.step is not None and sample.clock is not None and sample.context
        places, calendar = sample.step - sample.step[0], sample.context.calendar
        if not (calendar and (calendar.holidays or self.finds_special_days)):
            return self._estimate(model, sample, on_steps(y, places), regressors), None
        plain = self._estimate(model, sample, on_steps(y, places), regressors) if regressors.size else None
        explained = regressors[places] @ np.nan_to_num(plain.effects) if plain else np.zeros(1)
        unexplained = y - explained + explained.mean()
        if (days := special_days.learn(unexplained, sample.clock, calendar, model.family == "lognormal")) is None:
            return plain or self._estimate(model, sample, on_steps(y, places), regressors), None
        # What looks like a shock could be the doing of a regressor, or of a season longer than the week.
        limits_shocks = self.finds_special_days and not plain and sample.context.season * calendar.step <= 7
        adjusted = y - days.effects - (days.shocks if limits_shocks else 0)
        found = self._estimate(model, sample, on_steps(adjusted, places), regressors)
        fitted = found.fitted._replace(mean=found.fitted.mean + on_steps(days.effects, places))
        k = found.k and found.k + sum(map(bool, days.days.effects.values()))
        return replace(found, fitted=fitted, k=k), days.days

    def _estimate(self, model: Model, sample: Sample, values: Floats, regressors: Floats) -> SeriesEstimate:
        """By an earlier search, if one suits these rows."""
        assert sample.context
        if self.searches(model) and (earlier := searched_rows(sample)) is not None:
            with suppress(Failure):
                fitted = self.fit(model, earlier)
                assert isinstance(fitted, SeriesFit) and fitted.estimate
                if carry := fitted.estimate.carry:
                    return carry.to(values, regressors)
        return self.estimate(model, values, regressors, sample.context)

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        is_carried = self.searches(pool.whole) and not before_format(3)
        return super().fold_cost(pool, rows, loss, candidates) * (_CARRIED_SHARE if is_carried else 1)

    def restore(self, model: Model, design: Design, stored: Stored) -> SeriesFit:
        kept = stored.state["series"]
        state, in_logs = self.state_type(**kept["state"]), model.family == "lognormal"
        days = SpecialDays(**kept["special_days"]) if "special_days" in kept else None
        return SeriesFit(design, state, kept["origin"], kept["effects"], in_logs, kept["stays_positive"], None, days)

    def define(self, definition: Definition) -> Model:
        model, entry, response = super().define(definition), definition.entry, definition.spec.response
        if not isinstance(definition.target, Number):
            raise SpecError(f"{entry.keys_type.called} forecasts a number, and {response} has two outcomes.")
        if any(column.name == response for column in model.columns):
            raise SpecError(
                f"the orders already say how {response} depends on its past. Take its lags out of the formula."
            )
        name = entry.name or (f"{model.name}, {self.label(model)}" if entry.formula else self.label(model))
        return replace(model, name=name, family=entry.family or "gaussian", link="identity")

    def settle(self, models: Sequence[Model], sample: Sample) -> Sample:
        assert sample.context
        if sample.context.season == 1 and (model := next(filter(self.needs_a_season, models), None)):
            raise SpecError(f"{model.name} is seasonal, and the series has no season. Set `data.season` to its steps.")
        return sample

    def constant(self, model: Model) -> Model:
        return Model("1", (), True, engine_named("glm"), "gaussian", "identity")

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return str(model.family)

    def right_side(self, model: Model) -> str:
        return " + ".join([*model.terms, self.label(model)])


class ArimaEngine(SeriesEngine):
    name = "arima"
    state_type = arima.Arima

    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        if model.params["arima"] == "auto":
            return orders.automatic(
                values, regressors, context.season, model.intercept, model.params.get("drift", True)
            )
        (p, d, q), (seasonal_p, seasonal_d, seasonal_q) = model.params["arima"], _seasonal(model)
        mean, drift = model.intercept and not d + seasonal_d, model.params.get("drift", False)
        terms = arima.Terms(regressors, np.zeros((1, 0)), mean, drift)
        regression = arima.ArimaRegression(
            values, terms, d, seasonal_d, context.season if self.needs_a_season(model) else 1
        )
        return arima.with_orders(regression, arima.Orders(p, q, seasonal_p, seasonal_q))

    def label(self, model: Model) -> str:
        if model.params["arima"] == "auto":
            return "ARIMA(auto)"
        parts = [model.params["arima"], _seasonal(model)] if self.needs_a_season(model) else [model.params["arima"]]
        label = "ARIMA" + "".join(f"({','.join(map(str, part))})" for part in parts)
        return f"{label} + drift" if model.params.get("drift") else label

    def needs_a_season(self, model: Model) -> bool:
        return any(_seasonal(model))

    def searches(self, model: Model) -> bool:
        return bool(model.params["arima"] == "auto")

    def likelihood_kind(self, model: Model, weighted: bool) -> str:
        """That of an automatic search is known only from its fit."""
        return arima.kind_of(0 if model.params["arima"] == "auto" else model.params["arima"][1], _seasonal(model)[1])

    def effort(self, model: Model) -> float:
        return 300 if self.searches(model) else 30


def _seasonal(model: Model) -> list[int]:
    return list(model.params.get("seasonal", (0, 0, 0)))


class EtsEngine(SeriesEngine):
    name = "ets"

    def define(self, definition: Definition) -> Model:
        model = super().define(definition)
        if model.family == "lognormal" and "M" in model.params["ets"]:
            raise SpecError("`family: lognormal` already makes every part multiplicative. Write A in place of M.")
        return model

    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        error, trend, seasonal = ets.parts_of(model.params["ets"])
        if model.family == "lognormal":  # proportions of a logarithm would depend on the units
            error = "A"
        return ets.estimate(values, context.season, error + trend + seasonal)

    def label(self, model: Model) -> str:
        code = model.params["ets"]
        return f"ETS({code if code == 'auto' else ','.join(ets.parts_of(code))})"

    def needs_a_season(self, model: Model) -> bool:
        return ets.parts_of(model.params["ets"])[2] in "AM"

    def searches(self, model: Model) -> bool:
        return "Z" in ets.parts_of(model.params["ets"])

    def likelihood_kind(self, model: Model, weighted: bool) -> str:
        return ets.KIND

    def effort(self, model: Model) -> float:
        return 300 if self.searches(model) else 60


class ThetaEngine(SeriesEngine):
    name = "theta"

    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        return theta.estimate(values, context.season, may_multiply=model.family != "lognormal")

    def label(self, model: Model) -> str:
        return "Theta"

    def effort(self, model: Model) -> float:
        return 20


class StructuralEngine(SeriesEngine):
    name = "structural"
    state_type = structural.Structural
    finds_special_days = True

    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        return structural.estimate(values, regressors, context.season, context.calendar, model.family != "lognormal")

    def label(self, model: Model) -> str:
        return "Structural"

    def effort(self, model: Model) -> float:
        return 20


class PretrainedEngine(SeriesEngine):
    name = "pretrained"
    state_type = pretrained.Pretrained
    has_size = False

    def define(self, definition: Definition) -> Model:
        if not pretrained.is_installed():
            raise SpecError(pretrained.NOT_INSTALLED)
        return super().define(definition)

    def restore(self, model: Model, design: Design, stored: Stored) -> SeriesFit:
        if not pretrained.is_installed():
            raise DataError(f"{model.name} cannot be loaded, since {pretrained.NOT_INSTALLED}")
        return super().restore(model, design, stored)

    def estimate(self, model: Model, values: Floats, regressors: Floats, context: ForecastContext) -> SeriesEstimate:
        network, revision = model.params["pretrained"], model.params.get("revision")
        return pretrained.estimate(values, network, revision, context.horizon, context.season)

    def label(self, model: Model) -> str:
        return str(model.params["pretrained"])

    def effort(self, model: Model) -> float:
        return 1_000
