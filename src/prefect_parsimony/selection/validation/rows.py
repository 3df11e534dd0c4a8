"""The one set of rows that every candidate is fitted and scored on, and where the others went."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints, Labels, Values, is_missing
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.reading.cells import spell
from prefect_parsimony.data.responses import Responses
from prefect_parsimony.data.sample import ForecastContext, Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.data.times.cycles import calendar_of
from prefect_parsimony.data.times.steps import are_weekdays
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.engines.protocols import FitsSeries
from prefect_parsimony.engines.registry import engine_for
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.formula.expressions import Call, Column, columns_of, needed_columns
from prefect_parsimony.schema.formula.syntax import Factor
from prefect_parsimony.schema.record.data import LostRows
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.awaited import awaited_rows

Exclusion = tuple[str, Any, Flags]  # column, cause, rows
SET_ASIDE = ("not_started", "closed", "repeated_hour", "outlier", "incomplete")
FORGIVEN = ("future", "awaited", "lag_start", "zero_weight", *SET_ASIDE)


def values_of(column: pd.Series) -> Values:
    """Dates count in days, as in R."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Labels(column.cat.codes.to_numpy().astype(np.int32), tuple(column.cat.categories))
    if column.dtype.kind == "M":
        return np.asarray((column - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1), dtype=float)
    return np.asarray(column.to_numpy(), dtype=float)


def codes_of(frame: pd.DataFrame, name: str | None) -> Ints | None:
    return None if name is None else np.asarray(pd.factorize(frame[name])[0])


def timeline_of(spec: Spec, frame: pd.DataFrame) -> Timeline | None:
    """Of the times as they stand, with no row set aside."""
    if spec.data.time is None:
        return None
    timeline = Timeline(times := frame[spec.data.time], groups := codes_of(frame, spec.data.group), spec.data.frequency)
    skips_weekends = forecasts(spec) and not spec.data.frequency and are_weekdays(timeline)
    return Timeline(times, groups, "weekday") if skips_weekends else timeline


def forecasts(spec: Spec) -> bool:
    """Whether it has a horizon, or a model of the series, whose horizon is then one step."""
    return bool(spec.horizon) or any(isinstance(engine_for(entry), FitsSeries) for entry in spec.candidates)


def with_group_and_time(
    sample: Sample, frame: pd.DataFrame, group: str | None, time: str | None, timeline: Timeline | None
) -> Sample:
    """`sample` has a row for each of the frame's."""
    if group:
        codes, names = pd.factorize(frame[group])
        sample = replace(sample, group=np.asarray(codes), group_names=tuple(map(spell, names)))
    if time and timeline:
        sample = replace(sample, time=timeline.position, clock=np.asarray(values_of(frame[time])))
    return sample


def build_columns(
    wanted: Iterable[Column], frame: pd.DataFrame, timeline: Timeline | None, needed: Container[Column] = ()
) -> tuple[dict[Column, Values], list[Exclusion]]:
    """The columns with their lags; and the rows that start a series, or lack a usable value of a `needed` column."""
    columns: dict[Column, Values] = {}
    exclusions: list[Exclusion] = []
    lags: dict[int, tuple[Ints, Flags]] = {}
    for column in wanted:
        columns[column] = values_of(frame[column.name])
        if not column.lag:
            exclusions += _unusable(column.name, columns[column]) if column in needed else []
            continue
        assert timeline
        if column.lag not in lags:
            lags[column.lag] = timeline.earlier(column.lag)
        earlier, at_start = lags[column.lag]
        columns[column], absent = _shifted(columns[column], earlier), earlier < 0
        exclusions.append((column.name, "lag_start", at_start))
        if column in needed:
            exclusions.append((column.name, "lag_gap", absent & ~at_start & timeline.known))
            exclusions += [(name, why, rows & ~absent) for name, why, rows in _unusable(column.name, columns[column])]
    return columns, exclusions


@dataclass(frozen=True, eq=False)
class AllRows:
    """Every row of the source, complete or not."""

    sample: Sample
    exclusions: list[Exclusion]

    @classmethod
    def of(
        cls,
        spec: Spec,
        frame: pd.DataFrame,
        target: Target,
        y: Floats,
        factors: Iterable[Factor],
        timeline: Timeline | None,
        status: Floats | None = None,
    ) -> "AllRows":
        """Raises `SpecError` for an expression that does not suit its columns."""
        factors = list(dict.fromkeys(factors))
        wanted = dict.fromkeys(column for factor in factors for column in columns_of(factor.expression))
        lags = sum(column.lag > 0 for column in wanted)
        if lags >= limits.DESIGN_COLUMNS or lags * len(frame) > limits.DESIGN_CELLS / 2:
            raise SpecError(
                f"{lags:,} lagged columns of {len(frame):,} rows are past the limits on a design. Use fewer."
            )
        fills = spec.data.incomplete == "fill"
        needed = () if fills else {column for factor in factors for column in needed_columns(factor.expression)}
        columns, exclusions = build_columns(wanted, frame, timeline, needed)
        sizes = {key: spec.roles.get(key) for key in ("weights", "trials", "exposure")}
        arrays: dict[str, Any] = {key: frame[name].to_numpy() for key, name in sizes.items() if name}
        sample = Sample(
            np.arange(len(frame)), y, columns, target, fold=codes_of(frame, spec.cv.column), status=status, **arrays
        )
        sample = with_group_and_time(sample, frame, spec.data.group, spec.data.time, timeline)
        if timeline and forecasts(spec):
            season = timeline.season_given(spec.data.season)
            responses = Responses.of(sample.series, timeline.whole_steps, np.where(timeline.known, y, np.nan))
            calendar = calendar_of(timeline, spec.data.holidays)
            context = ForecastContext(
                spec.response,
                spec.horizon or 1,
                season,
                sets_folds=bool(spec.horizon),
                responses=responses,
                calendar=calendar,
            )
            sample = replace(sample, step=timeline.whole_steps, context=context)
        exclusions = _with_future(spec, sample, [*_role_exclusions(spec, sample), *exclusions])
        exclusions = _with_awaited(spec, sample, exclusions)
        exclusions = _with_set_aside(spec, sample, timeline, exclusions) if timeline else exclusions
        return cls(sample, [*exclusions, *_expression_exclusions(factors, sample, exclusions, fills)])

    def complete(self) -> Sample:
        """In order of time, if there is one."""
        sample, usable = self.sample, ~_any(self.exclusions, len(self.sample))
        if sample.time is None:
            return sample if usable.all() else sample.take(usable)
        rows = np.flatnonzero(usable)
        return sample.take(rows[np.argsort(sample.time[rows], kind="stable")])

    def lost_with_a_response(self, spec: Spec) -> tuple[Sample, list[Exclusion]]:
        """The rows that were not left out by design and whose response is usable, and what cost them."""
        own = {spec.response, self.sample.target.status, spec.weights, spec.trials, spec.exposure}
        count, roles = len(self.sample), _role_exclusions(spec, self.sample)
        unfit = _any((each for each in roles if each[0] in own), count)
        unfit |= _any((each for each in self.exclusions if each[1] in FORGIVEN), count)
        causes = [each for each in self.exclusions if (each[2] & ~unfit).any()]
        return self.sample.only(()).take(_any(self.exclusions, count) & ~unfit), causes

    def account(self) -> list[LostRows]:
        merged: dict[tuple[str, Any], Flags] = {}
        for column, cause, rows in sorted(self.exclusions, key=lambda exclusion: exclusion[1] not in FORGIVEN):
            if rows.any():
                merged[column, cause] = rows | merged.get((column, cause), False)
        counted, lost = np.zeros(len(self.sample), dtype=bool), []
        for (column, cause), rows in merged.items():
            lost.append(LostRows(column=column, cause=cause, count=int(rows.sum()), first=int((rows & ~counted).sum())))
            counted |= rows
        return lost


def _with_future(spec: Spec, sample: Sample, exclusions: list[Exclusion]) -> list[Exclusion]:
    """Rows after the last response hold the predictors' future values. They count as nothing else."""
    if sample.step is None or not (known := np.isfinite(sample.y)).any():
        return exclusions
    future = sample.step > sample.step[known].max()
    return [(spec.response, "future", future), *((name, cause, rows & ~future) for name, cause, rows in exclusions)]


def _with_awaited(spec: Spec, sample: Sample, exclusions: list[Exclusion]) -> list[Exclusion]:
    """The latest rows are those of the latest times or, where rows have ids and no time, the last of the table."""
    if sample.step is not None or (sample.time is None and not spec.data.id) or before_format(3):
        return exclusions
    awaited = awaited_rows(
        np.isnan(sample.y), sample.rows if sample.time is None else sample.time, spec.data.max_dropped
    )
    return [(spec.response, "awaited", awaited), *((name, cause, rows & ~awaited) for name, cause, rows in exclusions)]


def _with_set_aside(spec: Spec, sample: Sample, timeline: Timeline, exclusions: list[Exclusion]) -> list[Exclusion]:
    """Rows that were set aside count as nothing else. A late start is the start for the response's lags."""
    aside: list[Exclusion] = [
        (str(spec.data.time) if cause in ("closed", "repeated_hour") else spec.response, cause, rows)
        for cause, rows in timeline.aside.items()
        if rows.any()
    ]
    if (early := timeline.aside.get("not_started")) is not None and early.any():
        lags = (
            timeline.earlier(column.lag)[0] for column in sample.columns if column.lag and column.name == spec.response
        )
        reach_back = _any(((spec.response, None, (rows >= 0) & early[rows] & ~early) for rows in lags), len(sample))
        aside.append((spec.response, "lag_start", reach_back))
    gone = _any(aside, len(sample))
    return [*aside, *((name, cause, rows & ~gone) for name, cause, rows in exclusions)] if aside else exclusions


def _any(exclusions: Iterable[Exclusion], count: int) -> Flags:
    lost = np.zeros(count, dtype=bool)
    for _, _, rows in exclusions:
        lost |= rows
    return lost


def _shifted(values: Values, earlier: Ints) -> Values:
    if isinstance(values, Labels):
        return Labels(np.where(earlier < 0, -1, values.codes[earlier]), values.names)
    return np.where(earlier < 0, np.nan, values[earlier])


def _unusable(name: str, values: Values) -> list[Exclusion]:
    found = [(name, "missing", is_missing(values))]
    found += [] if isinstance(values, Labels) else [(name, "not_finite", np.isinf(values))]
    return [exclusion for exclusion in found if exclusion[2].any()]


def _role_exclusions(spec: Spec, sample: Sample) -> Iterator[Exclusion]:
    yield from _unusable(spec.response, sample.y)
    if sample.status is not None:
        yield from _unusable(spec.roles["status"], sample.status)
    for key, codes in {"data.group": sample.group, "data.time": sample.time, "cv.column": sample.fold}.items():
        if codes is not None:
            yield spec.roles[key], "missing", codes < 0
    for key, sizes in {"weights": sample.weights, "trials": sample.trials, "exposure": sample.exposure}.items():
        if sizes is not None:
            yield from _unusable(spec.roles[key], sizes)
            # No exposure, or no trial, is no observation; with events all the same, it is a faulty row.
            empty = (sizes == 0) & ((sample.y == 0) | (key == "weights"))
            yield spec.roles[key], "zero_weight", empty
            yield spec.roles[key], "not_finite", (sizes <= 0) & ~empty


def _expression_exclusions(
    factors: list[Factor], sample: Sample, exclusions: list[Exclusion], fills: bool
) -> Iterator[Exclusion]:
    """Further rows on which a function has no finite value: the log of zero, or an ifelse() that takes a gap."""
    calls = [factor for factor in factors if isinstance(factor.expression, Call)]
    rows = np.flatnonzero(~_any(exclusions, len(sample)))
    if not calls or not len(rows):
        return
    evaluator = Evaluator((sample if len(rows) == len(sample) else sample.take(rows)).columns, {}, strict=True)
    for factor in calls:
        try:
            values = evaluator.factor(factor.expression)
        except SpecError as error:
            raise SpecError(f"In the term {factor.label}: {error}") from None
        unusable, lacking = np.zeros((2, len(sample)), dtype=bool)
        unusable[rows] = gaps_in(values).reshape(len(rows), -1).any(axis=1)
        if not unusable.any() or (fills and isinstance(values, Labels)):
            continue
        for column in columns_of(factor.expression):
            lacking |= (gaps_in if fills else is_missing)(sample.columns[column])
        if not fills:
            yield factor.label, "missing", unusable & lacking
        yield factor.label, "not_finite", unusable & ~lacking
