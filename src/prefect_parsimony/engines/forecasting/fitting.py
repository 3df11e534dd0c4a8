"""A fitted model of one series: its state at the last response that it has seen, and its forecasts from there."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.forecasting.special_days import SpecialDays
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate, State
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.diagnostics import residuals
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record.trust import ChosenModel, Coefficient, Diagnostics

_FEWEST_TO_CHECK = 20
_DAYS_SHOWN = 12


def on_steps(values: Floats, places: Ints) -> Floats:
    """With a row for every step from place 0 on, which is NaN where there is none."""
    spread = np.full((places[-1] + 1, *values.shape[1:]), np.nan)
    spread[places] = values
    return spread


@dataclass(eq=False)
class SeriesFit(Fitted):
    design: Design
    state: State
    origin: int
    """The step that the state has reached."""
    effects: list[float]
    """Of the design's columns after any intercept."""
    in_logs: bool
    stays_positive: bool
    """No response that it has seen was below zero, and so no forecast is."""
    estimate: SeriesEstimate | None = None
    """Only a fresh fit has it."""
    special_days: SpecialDays | None = None

    has_memory = True

    def predict(self, sample: Sample) -> Prediction:
        ahead, (mean, sd) = np.asarray(sample.step) - self.origin, np.full((2, len(sample)), np.nan)
        if (later := ahead > 0).any():
            with np.errstate(all="ignore"):
                mean[later], sd[later] = np.array(self.state.ahead(int(ahead.max())))[:, ahead[later] - 1]
            mean += self._explained(sample)
        if self.estimate:
            own = ~later & (ahead > -len(self.estimate.fitted.mean))
            mean[own], sd[own] = np.array(self.estimate.fitted)[:, ahead[own] - 1]
        return self._prediction(ForecastMoments(mean, sd), sample.y)

    def after(self, rows: Sample) -> "SeriesFit":
        if not len(rows := rows.take(np.asarray(rows.step) > self.origin)):
            return self
        with np.errstate(all="ignore"):
            return self._moved(rows, self.state.after(self._laid_out(rows)))

    def forecast(self, rows: Sample) -> Prediction:
        """One step ahead, a stretch without gaps is a single pass of the filter."""
        steps = np.asarray(rows.step)
        is_plain = np.isfinite(self._modelled(rows)).all() and steps[0] > self.origin
        if not (rows.context and rows.context.horizon == 1 and is_plain):
            return super().forecast(rows)
        fitted, predictions = self, []
        for stretch in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(steps) > 1) + 1):
            first = rows.take(stretch[:1])
            predictions.append(fitted.predict(first))
            fitted = fitted.after(first)
            if len(rest := rows.take(stretch[1:])):
                moments, later = fitted._run(rest)
                predictions.append(fitted._prediction(moments, rest.y))
                fitted = later
        return Prediction.joined(predictions)

    def store(self) -> Stored:
        kept = {"origin": self.origin, "effects": self.effects, "stays_positive": self.stays_positive}
        days = {"special_days": vars(self.special_days)} if self.special_days else {}
        return Stored({"series": kept | {"state": vars(self.state)} | days})

    def forms(self, model: Model) -> dict[str, str]:
        return {model.name: self.estimate.form} if self.estimate else {}

    def aliased(self) -> list[str]:
        effects = self.estimate.effects if self.estimate else self.effects
        names = self.design.names()[self.design.intercept :]
        return [name for name, effect in zip(names, effects, strict=True) if np.isnan(effect)]

    def estimates(self) -> list[NamedEstimate]:
        first, aliased = self.design.intercept, self.aliased()
        every = map(NamedEstimate, self.design.keys()[first:], self.design.names()[first:], self.effects)
        return [each for each in every if each.name not in aliased]

    def pearson_residuals(self, sample: Sample) -> Floats:
        """The standardised one-step innovations, and zero for the rows that only start the model."""
        return np.nan_to_num(self._innovations(sample))

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return Intervals(caveat=statement("holdout.series"))

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        assert self.estimate
        innovations, means = self._innovations(sample), self.predict(sample).mean
        known = np.isfinite(innovations + means)
        innovations, means = innovations[known], means[known]
        plots, found, checked = Diagnostics(), [], set()
        if len(means) >= _FEWEST_TO_CHECK and innovations.std() > 0.1:  # less is the rounding of an exact fit
            plots = Diagnostics(
                residuals=binned(means, innovations),
                quantiles=residuals.quantile_pairs(innovations),
                calibration=binned(means, sample.y[known], np.ones(len(means)), 10),
            )
            found = [*residuals.shape(innovations), *residuals.spread(means, innovations)]
            checked = {"residual-shape", "residual-spread"}
        sds = dict(zip(self.design.names(), self.design.matrix(sample).std(axis=0), strict=True))
        coefficients = [
            Coefficient(term=name, estimate=value, standardised=value * sds[name])
            for _, name, value in self.estimates()
        ]
        parameters = self.estimate.parameters | ({"sigma": self.state.sigma} if len(means) else {})
        days = self.special_days.effects.items() if self.special_days else ()
        parameters |= {name: effect for name, effect in islice(days, _DAYS_SHOWN) if effect}
        return Examination(
            ChosenModel(coefficients=coefficients, parameters=parameters, diagnostics=plots), found, checked
        )

    def _modelled(self, rows: Sample) -> Floats:
        """A response that has no logarithm counts as a gap."""
        return np.log(np.where(rows.y > 0, rows.y, np.nan)) if self.in_logs else rows.y

    def _explained(self, rows: Sample) -> Floats:
        explained = self.special_days.on(np.asarray(rows.clock)) if self.special_days else np.zeros(len(rows))
        if self.effects:
            explained = explained + self.design.matrix(rows)[:, self.design.intercept :] @ self.effects
        return explained

    def _innovations(self, sample: Sample) -> Floats:
        assert self.estimate
        mean, sd = np.array(self.estimate.fitted)[:, np.asarray(sample.step) - self.origin - 1]
        return np.asarray((self._modelled(sample) - mean) / sd)

    def _run(self, rows: Sample) -> tuple[ForecastMoments, "SeriesFit"]:
        """For rows after the origin."""
        places = np.asarray(rows.step) - self.origin - 1
        with np.errstate(all="ignore"):
            (mean, sd), state = self.state.run(self._laid_out(rows))
        return ForecastMoments(mean[places] + self._explained(rows), sd[places]), self._moved(rows, state)

    def _laid_out(self, rows: Sample) -> Floats:
        """What the state sees of rows after the origin."""
        return on_steps(self._modelled(rows) - self._explained(rows), np.asarray(rows.step) - self.origin - 1)

    def _moved(self, rows: Sample, state: State) -> "SeriesFit":
        origin, stays_positive = int(np.asarray(rows.step)[-1]), self.stays_positive and not (rows.y < 0).any()
        return replace(self, state=state, origin=origin, stays_positive=stays_positive, estimate=None)

    def _prediction(self, moments: ForecastMoments, y: Floats) -> Prediction:
        centre, sd = moments
        if self.stays_positive and not self.in_logs:
            centre = np.maximum(centre, 0)

        def log_density() -> Floats:
            with np.errstate(all="ignore"):
                values = np.log(y) if self.in_logs else y
                normal = -(((values - centre) / sd) ** 2) / 2 - np.log(np.sqrt(2 * np.pi) * sd)
                return np.where(y > 0, normal - values, -np.inf) if self.in_logs else normal

        def quantile(probability: float) -> Floats:
            values = centre + special.ndtri(probability) * sd
            return np.asarray(np.exp(values) if self.in_logs else values)

        with np.errstate(over="ignore"):
            mean = np.exp(centre + sd**2 / 2) if self.in_logs else centre
        if np.isinf(mean).any():
            raise Failure("cv-failed.prediction")
        return Prediction(mean, log_density, quantile)
