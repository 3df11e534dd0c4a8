"""The pooled regression as a model of one series: the shared coefficients, and that series' own past."""

import io
from dataclasses import dataclass, field, replace
from typing import Any
from zipfile import BadZipFile

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Number
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.forecasting import special_days
from prefect_parsimony.engines.forecasting.special_days import SpecialDays
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pooled.features import Cycles, features
from prefect_parsimony.engines.pooled.regression import Coefficients, PooledFits, design, fit_at_origins, powers_of
from prefect_parsimony.engines.protocols import FitsSeries, LearnsAcrossSeries
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.errors import DataError, SpecError

_PAST = "past.npz"
_LEAST_SPREAD = 0.1


@dataclass(eq=False)
class PooledFit(Fitted):
    design: Design
    coefficients: Coefficients
    cycles: Cycles
    horizon: int
    origin: int
    """The step of the last response."""
    past: Floats
    """The clock and the response of each step up to the origin, both NaN at a gap. Special days are taken out."""
    special: SpecialDays | None
    stays_positive: bool
    is_fresh: bool = False
    """It has all its rows, and so can predict them too."""
    _known: dict[bytes, tuple[Floats, Floats]] = field(default_factory=dict, init=False)
    """The moments of the rows that it last predicted, since each fold is asked for several times."""

    has_memory = True

    def predict(self, sample: Sample) -> Prediction:
        last = len(self.past) - 1
        places, (mean, sd) = np.asarray(sample.step) - self.origin + last, np.full((2, len(sample)), np.nan)
        if (rows := places > (0 if self.is_fresh else last)).any():
            clock = np.asarray(sample.clock)[rows]
            key = places[rows].tobytes() + clock.tobytes()
            mean[rows], sd[rows] = moments = self._known.get(key) or self._moments(places[rows], clock)
            self._known = {key: moments}

        def log_density() -> Floats:
            return np.asarray(-(((sample.y - mean) / sd) ** 2) / 2 - np.log(np.sqrt(2 * np.pi) * sd))

        return Prediction(mean, log_density, lambda probability: mean + special.ndtri(probability) * sd)

    def after(self, rows: Sample) -> "PooledFit":
        if not len(rows := rows.take(np.asarray(rows.step) > self.origin)):
            return self
        past = np.vstack([self.past, _on_steps(rows, rows.y - self._effects(np.asarray(rows.clock)), self.origin + 1)])
        origin, stays_positive = int(np.asarray(rows.step)[-1]), self.stays_positive and not (rows.y < 0).any()
        return replace(self, origin=origin, past=past, stays_positive=stays_positive, is_fresh=False)

    def store(self) -> Stored:
        np.savez_compressed(file := io.BytesIO(), past=self.past[-self.cycles.reach :])
        kept: dict[str, Any] = {"origin": self.origin, "horizon": self.horizon, "cycles": self.cycles._asdict()}
        kept |= {"special": self.special and vars(self.special), "stays_positive": self.stays_positive}
        return Stored({"pooled": kept | {"coefficients": self.coefficients._asdict()}}, {_PAST: file.getvalue()})

    def pearson_residuals(self, sample: Sample) -> Floats:
        return np.nan_to_num(sample.y - self.predict(sample).mean)

    def _effects(self, clock: Floats) -> Floats:
        return self.special.on(clock) if self.special else np.zeros(len(clock))

    def _moments(self, places: Ints, clock: Floats) -> tuple[Floats, Floats]:
        """A row within the past is forecast from the step before it."""
        days, values = np.full(max(len(self.past), places.max() + 1), np.nan), self.past[:, 1:]
        days[: len(self.past)], days[places] = self.past[:, 0], clock
        origins = np.minimum(places - 1, len(self.past) - 1)
        found = features(values, days, self.cycles, np.zeros_like(places), origins, places)
        powers = powers_of(places - origins, self.horizon)
        mean = found.level + design(found.matrix, powers) @ self.coefficients.mean + self._effects(clock)
        sd = np.maximum(powers @ self.coefficients.spread, _LEAST_SPREAD) * found.scale
        sd *= np.sqrt(np.maximum((places - origins) / self.horizon, 1))
        return np.maximum(mean, 0) if self.stays_positive else mean, np.maximum(sd, 1e-12)


class PooledEngine(LearnsAcrossSeries, FitsSeries):
    name = "pooled"
    predicts_from = frozenset({"time"})
    has_size = False

    def learn_across(self, panel: SeriesPanel) -> PooledFits:
        return fit_at_origins(panel)

    def fit_series(self, model: Model, sample: Sample) -> PooledFit:
        assert sample.step is not None and sample.clock is not None and sample.context
        if (fits := sample.context.across.get(self.name)) is None:
            raise SpecError("The pooled regression needs series whose times lie on the same steps.")
        steps, days = int(sample.step[-1] - sample.step[0]), float(sample.clock[-1] - sample.clock[0])
        y, calendar = sample.y, sample.context.calendar
        learned = special_days.learn(y, sample.clock, calendar, False) if calendar else None
        if learned and calendar:
            y = y - learned.effects - (learned.shocks if sample.context.season * calendar.step <= 7 else 0)
        fitted = PooledFit(
            Design.learn(model.blocks, model.intercept, sample)[0],
            fits.known_at(sample.clock[-1]),
            Cycles.of(sample.context.season, days / steps if fits.is_dated and steps else None),
            fits.horizon,
            int(sample.step[-1]),
            _on_steps(sample, y, int(sample.step[0])),
            learned.days if learned else None,
            bool(sample.y.min() >= 0),
            is_fresh=True,
        )
        fitted.stamp = sample.stamp()
        return fitted

    def restore(self, model: Model, design: Design, stored: Stored) -> PooledFit:
        kept = stored.state["pooled"]
        try:
            with np.load(io.BytesIO(stored.files[_PAST]), allow_pickle=False) as arrays:
                past = arrays["past"]
        except (BadZipFile, EOFError, KeyError, ValueError):
            raise DataError("The stored series is damaged. Run its spec again with `parsimony run`.") from None
        coefficients, cycles = Coefficients(**kept["coefficients"]), Cycles(**kept["cycles"])
        special = kept["special"] and SpecialDays(**kept["special"])
        return PooledFit(
            design, coefficients, cycles, kept["horizon"], kept["origin"], past, special, kept["stays_positive"]
        )

    def define(self, definition: Definition) -> Model:
        spec = definition.spec
        if not (spec.by and spec.horizon):
            raise SpecError("the pooled regression forecasts several series, so it needs `by` and `horizon`.")
        if not isinstance(definition.target, Number):
            raise SpecError(f"the pooled regression forecasts a number, and {spec.response} is none.")
        return replace(super().define(definition), name=definition.entry.name or "pooled regression")

    def right_side(self, model: Model) -> str:
        return "pooled regression"


def _on_steps(rows: Sample, y: Floats, first: int) -> Floats:
    places = np.asarray(rows.step) - first
    past = np.full((places[-1] + 1, 2), np.nan)
    past[places] = np.column_stack([np.asarray(rows.clock), y])
    return past
