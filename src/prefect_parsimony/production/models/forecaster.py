"""A stored model with a horizon: its rows in time, and its predictions from the last response that is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Ints, Labels
from prefect_parsimony.data.responses import Responses, key_of
from prefect_parsimony.data.sample import ForecastContext, Sample
from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.steps import on_steps_from
from prefect_parsimony.data.times.timeline import Timeline, span_of, spell_time
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.evaluation.blocks import steps_ahead
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.inputs import Inputs
from prefect_parsimony.production.models.origin import ForecastOrigin, typed
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.selection.validation.rows import codes_of


class Piece(NamedTuple):
    positions: Ints
    """Among the sample's rows."""
    prediction: Prediction
    ahead: Ints
    carried: int = 0
    """The rows with a lag whose time has neither a response nor a forecast, so that an earlier value stands in."""


@dataclass(frozen=True, eq=False)
class Forecaster:
    document: Document
    inputs: Inputs
    origin: ForecastOrigin

    @property
    def keys(self) -> list[str]:
        """The group's column, if there is one, and the time's."""
        return [name for name in (self.document.reading.group, self.document.reading.time) if name]

    @property
    def last_time(self) -> pd.Timestamp | float:
        """The time of the last response, as a forecast's table would give it."""
        return zones.in_zone(self._times, self.inputs.zone).iloc[0]

    def sample_of(self, frame: pd.DataFrame) -> Sample:
        """Every row of a typed table. Its lags may reach back into the rows that the model keeps."""
        document, origin, response = self.document, self.origin, self.document.job.response
        kinds = {name: kind for name, kind in document.kinds.items() if name != response or name in frame}
        self.inputs.require(frame, kinds)
        own, recent = self._on_steps(frame).reindex(columns=list(document.kinds)), typed(origin.recent, document.kinds)
        repeated = _index(recent, self.keys).isin(_index(own, self.keys))
        if repeated.any():  # a row that comes again without its response keeps the stored one
            stored = recent[response].astype(object).set_axis(_index(recent, self.keys)).dropna()
            again = stored.reindex(_index(own, self.keys)).to_numpy()
            own[response] = own[response].astype(object).where(own[response].notna(), again)
        both = pd.concat([own.astype(object), recent[~repeated].astype(object)], ignore_index=True)
        both = typed(dict(both.items()), document.kinds)
        time = self.keys[-1]
        timeline = Timeline(
            self.inputs.open_times(both),
            codes_of(both, document.reading.group),
            document.reading.frequency,
            self.inputs.zone,
        )
        if timeline.has_repeats:
            raise DataError(f"{time} repeats within a series, so the series has no single order.")
        if not timeline.is_even:
            raise DataError(f"Some times in {time} lie between the steps that the model was fitted on.")
        shift = origin.step - round(timeline.steps[timeline.distinct.get_loc(self._times.iloc[0])])
        sample = self.inputs.sample_of(both, timeline, checked=len(frame))
        known, steps = both[response], timeline.whole_steps + shift
        y = known.to_numpy() if known.dtype.kind == "f" else np.where(known.isna(), np.nan, 0.0)
        responses = Responses.of(sample.series, steps, np.where(timeline.known, y, np.nan))
        context = ForecastContext(response, origin.horizon, origin.season, responses=responses)
        return replace(sample, y=y, step=steps, context=context).take(slice(len(frame)))

    def with_steps_between(self, frame: pd.DataFrame) -> pd.DataFrame:
        """After the frame's rows, the next times that it skips, if the model can forecast them from the time alone."""
        keys, time, times = self.keys, self.keys[-1], self._times[1:]
        if set(self.document.kinds) - {*keys, self.document.job.response} or not set(keys) <= set(frame):
            return frame
        self.inputs.require(frame, {key: self.document.kinds[key] for key in keys})
        if frame[time].isna().all():
            return frame
        frame = self._on_steps(frame)
        skipped = _every(frame, keys, times[times < frame[time].max()])
        listed = _index(frame.assign(**{time: _snapped(frame[time], self._times)}), keys)
        both = pd.concat([frame.astype(object), skipped[~skipped.isin(listed)].to_frame()], ignore_index=True)
        return typed({name: both[name] for name in self.document.kinds if name in both}, self.document.kinds)

    def pieces(self, fitted: Fitted, sample: Sample, block: int = 1) -> Iterator[Piece]:
        """The rows up to the origin; those with later responses, in blocks; and the rest, from the last of these."""
        origin, steps = self.origin.step, np.asarray(sample.step)
        known = np.isfinite(sample.y) & (np.asarray(sample.time) >= 0)
        last, usable = int(steps[known].max(initial=origin)), self.inputs.complete(sample)
        if len(rows := _in_order(usable & (steps <= origin), steps)):
            yield Piece(rows, fitted.predict(sample.take(rows)), np.ones(len(rows), dtype=int))
        if len(rows := _in_order(usable & (steps > origin) & (steps <= last), steps)):
            seen = sample.take(rows).seen_from(origin, block)
            yield Piece(rows, fitted.forecast(seen), steps_ahead(seen))
            fitted = fitted.after(seen.take(known[rows])) if known[rows].any() else fitted
        # Beyond a series' last response, that response stands for its lags until a forecast takes their place.
        assert sample.context and sample.context.responses
        latest, until = sample.context.responses.latest(sample.series, last)
        awaited = {
            column: np.where(steps - column.lag > until, latest, values)
            for column, values in sample.columns.items()
            if column.name == self.document.job.response and not isinstance(values, Labels)
        }
        sample = replace(sample, columns=sample.columns | awaited)
        if len(rows := _in_order(self.inputs.complete(sample) & (steps > last), steps)):
            ahead, series = steps[rows] - last, sample.series[rows]
            if ahead[-1] > 10 * limits.HORIZON:
                raise DataError(f"A row lies {ahead[-1]:,} steps after the last response. Check {self.keys[-1]}.")
            carried = np.zeros(len(rows), dtype=bool)
            for earlier in (steps[rows] - column.lag for column in awaited):
                carried |= (earlier > until[rows]) & ~np.isin(key_of(series, earlier), key_of(series, steps[rows]))
            # Labels cannot be fed back, so their lags must all be known.
            reach = int(ahead[-1]) if awaited or fitted.has_memory else 1
            yield Piece(rows, fitted.forecast(sample.take(rows).seen_from(last, reach)), ahead, int(carried.sum()))

    def next_rows(self, future: pd.DataFrame | None) -> pd.DataFrame:
        """The next times of each series, with the predictors from `future` or from the training table's last rows."""
        kinds, keys, time = self.document.kinds, self.keys, self.keys[-1]
        recent, times = typed(self.origin.recent, kinds), self._times
        origin, times = times.iloc[0], times[1:]
        if future is not None and time not in future and len(keys) == 1 and len(future) == len(times):
            future = future.assign(**{time: times.to_numpy()})
        if future is not None:
            self.inputs.require(future, {name: kind for name, kind in kinds.items() if name in keys or name in future})
            future = future.assign(**{time: _snapped(future[time], self._times)})
        given = pd.concat([each.astype(object) for each in (future, recent) if each is not None], ignore_index=True)
        if not len(times):
            times = typed({time: given[time]}, kinds)[time].drop_duplicates().sort_values()
            times = times[times > origin][: self.origin.horizon]
        if not len(times):
            raise DataError(f"The steps of {time} have no fixed length, so list the next times in `future`.")
        if future is not None and self._repeats(future[future[time] > origin]):
            raise DataError(f"{time} repeats within a series of the future values.")
        wanted = _every(given, keys, times)
        given = given.groupby(keys, as_index=False, sort=False).first()  # the first value that is not missing
        rows = given.drop(columns=keys).set_axis(_index(given, keys)).reindex(wanted).reset_index()
        rows[self.document.job.response] = np.nan
        rows = typed({name: rows[name] for name in kinds}, kinds)
        self._require_future(rows, times, future)
        return rows

    def warnings_of(self, pieces: Sequence[Piece], fitted: Fitted) -> Iterator[Finding]:
        horizon, furthest = self.origin.horizon, max((int(piece.ahead.max()) for piece in pieces), default=0)
        if furthest > horizon:
            yield finding("warning", "beyond-horizon", steps=furthest, horizon=horizon)
        if carried := sum(piece.carried for piece in pieces):
            yield finding("warning", "series-gaps.carried", count=carried)
        if self.origin.unused and fitted.has_memory:
            yield finding("warning", "series-gaps.unused", count=self.origin.unused)

    def moved_ahead(self, sample: Sample) -> Sample:
        """The sample's last rows, as if they were the next after the origin."""
        rows = sample.take(slice(-self.origin.horizon, None))
        return replace(rows, y=np.full(len(rows), np.nan), step=self.origin.step + 1 + np.arange(len(rows)))

    def on_the_clock(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of the next times in their zone. An hour that the clock repeats is there twice, with one forecast."""
        time, zone = self.keys[-1], self.inputs.zone
        both = (table.assign(**{time: zones.in_zone(table[time], zone, second=each)}) for each in (False, True))
        first, second = both
        size, unit = span_of(self.document.reading.frequency or "observed")
        if unit != "second" or size > 3_600 or first[time].equals(second[time]):
            return first
        table = pd.concat([first, second[second[time] != first[time]]]).sort_values(time, kind="stable")
        series = table.groupby(self.keys[:-1] or np.zeros(len(table)), sort=False, observed=True)
        return pd.concat([rows[: self.origin.horizon] for _, rows in series], ignore_index=True)

    def _on_steps(self, frame: pd.DataFrame) -> pd.DataFrame:
        time, (size, unit) = self.keys[-1], span_of(self.document.reading.frequency or "observed")
        if unit != "second" or frame[time].dtype.kind != "M":
            return frame
        return frame.assign(**{time: on_steps_from(self._times.iloc[0], pd.Timedelta(seconds=size), frame[time])})

    def _repeats(self, frame: pd.DataFrame) -> bool:
        reading = self.document.reading
        times, groups = self.inputs.open_times(frame), codes_of(frame, reading.group)
        return Timeline(times, groups, reading.frequency, self.inputs.zone).has_repeats

    def _require_future(self, rows: pd.DataFrame, times: pd.Series, future: pd.DataFrame | None) -> None:
        time, horizon = self.keys[-1], len(times)
        fills = any(block.fills for block in self.document.blocks())
        for name, lag in self.document.known_in_advance().items():
            needed = rows[time].isin(times[: max(horizon - lag, 0)])
            lacking = needed & rows[name].isna()
            if lacking.any() and not (
                fills and name != self.document.job.exposure and rows[name][needed].notna().any()
            ):
                spelled = listing(map(spell_time, rows[time][lacking].drop_duplicates()), 3)
                remedy = "Give them in `future`" if future is None else "Add them to `future`"
                raise DataError(
                    f"The model needs the values of {name} for {spelled}. {remedy}, or select again with "
                    f"lag({name}, {self.origin.horizon})."
                )

    @cached_property
    def _times(self) -> pd.Series:
        return typed({self.keys[-1]: self.origin.times}, self.document.kinds)[self.keys[-1]]


def _index(frame: pd.DataFrame, keys: list[str]) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(frame[keys].astype(object))


def _every(frame: pd.DataFrame, keys: list[str], times: pd.Series) -> pd.MultiIndex:
    """Each of the frame's series at each of the times."""
    series = [frame[key].dropna().astype(object).unique() for key in keys[:-1]]
    return pd.MultiIndex.from_product([*series, times], names=keys)


def _snapped(given: pd.Series, times: pd.Series) -> pd.Series:
    """Times that miss a step a little, as a rounded decimal year or the first working day of a month does, take it."""
    if len(times) < 2 or given.isna().all():
        return given
    nearest = pd.Index(times).get_indexer(given, method="nearest", tolerance=times.diff().min() / 5)
    return given.mask(nearest >= 0, times.to_numpy()[nearest])


def _in_order(rows: Flags, steps: Ints) -> Ints:
    return np.flatnonzero(rows)[np.argsort(steps[rows], kind="stable")]
