"""The series of a forecast under `by` taken together: the new ones, the totals, and what the summary draws."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.production.models.ahead import adjusted, summed, widened, with_newcomers
from prefect_parsimony.production.segments.hierarchy import Node, correlation, mint, nodes_of, reconciled_errors
from prefect_parsimony.production.segments.newcomers import newcomer
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.traces import TIME, Trace
from prefect_parsimony.production.segments.widths import pooled_widths
from prefect_parsimony.schema.record.forecast import Ahead, Observed
from prefect_parsimony.schema.record.planning import Hierarchy, Newcomer, Planning, SeriesOutlook, Total, Width
from prefect_parsimony.schema.record.trust import LEVEL
from prefect_parsimony.selection.validation.request import factors_of, names_in

ForecastTotals = Callable[[pd.DataFrame], Mapping[str, Trace]]
"""Runs the spec on each column of a frame that is indexed by time."""
_LABEL = "label"
_LARGEST = 6
_TIMES_SHOWN = (24, 200)
_MOST_MISSING = 0.02  # of a total's size, for it to count as known
_LEAST_TESTED = 0.8  # of the common tests, for a series to take part in MinT


def plan(
    split: Split,
    traces: Mapping[str, Trace],
    new: Collection[str],
    forecast_totals: ForecastTotals,
    previous: Planning | None = None,
) -> Planning | None:
    """`traces` are of the open series that have a model in force. None unless the job forecasts dates."""
    if split.standing is None:
        return None
    present, horizon = spell_time(split.standing.present), split.spec.horizon or 1
    if split.panel is None or not traces:
        return Planning(present=present, horizon=horizon, level=LEVEL)
    accounted = {*traces, *new, *split.standing.closed}
    planner = _Planner(split, split.panel, traces, split.standing.closed, new)
    hierarchy, newcomers = planner.hierarchy(forecast_totals), planner.newcomers()
    total, largest = planner.outlooks(hierarchy, newcomers, previous)
    return Planning(
        present=present,
        horizon=horizon,
        level=LEVEL,
        new=newcomers,
        unrenewed=planner.unrenewed,
        widths=planner.widths,
        hierarchy=hierarchy,
        total=total,
        largest=largest,
        left_out=[label for label in split.rows if label not in accounted],
    )


@dataclass(frozen=True, eq=False)
class _Planner:
    split: Split
    panel: SeriesPanel
    traces: Mapping[str, Trace]
    closed: Collection[str]
    new: Collection[str]

    @cached_property
    def widths(self) -> dict[str, Width]:
        return pooled_widths({label: each.spread for label, each in self.traces.items() if each.spread})

    @cached_property
    def unrenewed(self) -> list[str]:
        """None count as such if all are."""
        labels = [label for label, each in self.traces.items() if each.is_kept]
        return labels if self.new and len(labels) < len(self.traces) else []

    def newcomers(self) -> dict[str, Newcomer]:
        panel = self.panel
        others = self._filled[list(self.traces)].drop(columns=self.unrenewed).bfill().fillna(0).to_numpy()
        if not others.size:
            return {}
        return {each: newcomer(panel.frame[each].to_numpy(), others, panel.season, panel.horizon) for each in self.new}

    def hierarchy(self, forecast_totals: ForecastTotals) -> Hierarchy:
        parents = self.split.parents.loc[[label for label in self.split.rows if label not in self.closed]]
        nodes, (errors, folds) = nodes_of(parents), self._errors
        found = Hierarchy(totals=[])
        if len(parents.columns):
            found = Hierarchy(columns=list(parents), parents=parents.T.to_dict("list"), totals=[])
            found, errors = self._reconciled(found, nodes, forecast_totals)
        totals = [
            Total(values=values, correlation=correlation(errors.filter(items=members).to_numpy(), folds))
            for values, members, _ in nodes
        ]
        return found.model_copy(update={"totals": totals})

    def outlooks(
        self, hierarchy: Hierarchy, newcomers: Mapping[str, Newcomer], previous: Planning | None
    ) -> tuple[SeriesOutlook, list[SeriesOutlook]]:
        """Of the total, and of the largest series. Their numbers are those that `forecast` gives."""
        frame, agreement = self.panel.frame, hierarchy.totals[0].correlation
        table = pd.DataFrame(columns=[_LABEL, TIME, "prediction", "low", "high"])
        total, ahead = table, {label: trace.ahead for label, trace in self.traces.items()}
        if all(each is not None for each in ahead.values()):
            table = pd.concat(ahead, names=[_LABEL]).reset_index(_LABEL).reset_index(drop=True)
            table = widened(table, table[_LABEL], self.widths, LEVEL)
            table = adjusted(table, table[_LABEL], table[TIME], hierarchy)
            table = with_newcomers(table, _LABEL, TIME, newcomers, self.unrenewed, agreement, LEVEL)
            total = summed(table.drop_duplicates([_LABEL, TIME]), _LABEL, TIME, agreement)
        recent = frame.filter(items=[*self.traces, *newcomers])[-max(self.panel.season, self.panel.horizon) :]
        labels = recent.abs().mean().dropna().sort_values(ascending=False, kind="stable").index[:_LARGEST]
        earlier = {each.label: each for each in (previous.total, *previous.largest) if each} if previous else {}
        return self._outlook(None, self._sum_of(list(frame)), total, earlier.get(None)), [
            self._outlook(label, frame[label], table[table[_LABEL] == label], earlier.get(label)) for label in labels
        ]

    @cached_property
    def _filled(self) -> pd.DataFrame:
        """With each gap filled in, up to the present for an open series."""
        filled = self.panel.frame.interpolate(limit_area="inside")
        return filled.fillna(filled.drop(columns=list(self.closed)).ffill())

    def _sum_of(self, labels: list[str]) -> pd.Series:
        """NaN where much of it is missing, which would look like a fall."""
        filled, is_gap = self._filled[labels], self.panel.frame[labels].isna()
        is_known = filled.abs()[is_gap].sum(axis=1) <= _MOST_MISSING * filled.abs().sum(axis=1)
        return filled.sum(axis=1, min_count=1).where(is_known & self.panel.times.notna())

    @cached_property
    def _errors(self) -> tuple[pd.DataFrame, Ints]:
        """Of the series that were tested at the origins which most of them share, and each row's origin."""
        own = {label: trace.errors for label, trace in self.traces.items() if trace.errors is not None}
        if not own:
            return pd.DataFrame(), np.zeros(0, dtype=int)
        errors = pd.concat({label: each[~each.index.duplicated()] for label, each in own.items()}).unstack(0)
        errors = errors[errors.notna().mean(axis=1) > 0.5].sort_index()
        ahead = errors.index.get_level_values(1).to_numpy()
        folds = np.cumsum(np.diff(ahead, prepend=0) <= 0)
        return errors.loc[:, errors.notna().mean() >= _LEAST_TESTED].fillna(0.0), folds

    def _reconciled(
        self, found: Hierarchy, nodes: list[Node], forecast_totals: ForecastTotals
    ) -> tuple[Hierarchy, pd.DataFrame]:
        """With MinT if that tests better than summing, and the series' errors under the method that is taken.

        Only series with this run's models and the common origins take part, so no held data reach a forecast.
        """
        spec, (errors, folds) = self.split.spec, self._errors
        ahead = {label: each for label in errors if (each := self.traces[label].ahead) is not None}
        times = pd.Series([tuple(each[TIME]) for each in ahead.values()], list(ahead), dtype=object)
        has_predictors = spec.weights or set(names_in(factors_of(spec))) - {spec.response, spec.data.time}
        if has_predictors or len(times) < 2 or len(np.unique(folds)) < 2:
            return found, errors
        common = times.value_counts().index[0]
        labels = [label for label, own in times.items() if own == common]
        taking_part = set(labels)
        groups = dict.fromkeys(tuple(filter(taking_part.__contains__, node.members)) for node in nodes)
        totals = {str(number): list(group) for number, group in enumerate(groups) if len(group) > 1}
        if not totals or len(set(common)) < len(common):
            return found, errors
        sums = pd.DataFrame({name: self._sum_of(members) for name, members in totals.items()})
        of_totals = {
            name: (each.ahead["prediction"].to_numpy(), tested.fillna(0.0))
            for name, each in forecast_totals(sums.set_axis(self.panel.times)).items()
            if each.errors is not None and each.ahead is not None and tuple(each.ahead[TIME]) == common
            if (tested := each.errors.reindex(errors.index)).notna().mean() >= _LEAST_TESTED
        }
        if not of_totals:
            return found, errors
        summing = np.array([np.isin(labels, totals[name]) for name in of_totals], dtype=float)
        both = np.column_stack([*(tested for _, tested in of_totals.values()), errors[labels]])
        better = errors.copy()
        better[labels] = reconciled_errors(both, folds, summing)
        by_sum, by_mint = (_mean_miss(each, nodes) for each in (errors, better))
        found = found.model_copy(update={"sum_error": by_sum, "mint_error": by_mint})
        if not by_mint < by_sum:
            return found, errors
        own = np.column_stack([ahead[label]["prediction"] for label in labels])
        excess = np.column_stack([forecasts for forecasts, _ in of_totals.values()]) - own @ summing.T
        shifts = excess @ mint(both, folds, summing)
        shifts = np.where(self.panel.frame[labels].min() >= 0, np.maximum(shifts, -np.maximum(own, 0)), shifts)
        adjustments = dict(zip(labels, shifts.T.tolist(), strict=True))
        taken = {"method": "mint", "times": list(map(spell_time, common)), "adjustments": adjustments}
        return found.model_copy(update=taken), better

    def _outlook(
        self, label: str | None, past: pd.Series, ahead: pd.DataFrame, earlier: SeriesOutlook | None
    ) -> SeriesOutlook:
        panel, past = self.panel, past.dropna()
        shown = int(np.clip(max(4 * panel.horizon, 3 * panel.season), *_TIMES_SHOWN))
        known = [Observed(time=spell_time(panel.times[at]), step=at, value=y) for at, y in past[-shown:].items()]
        rows = ahead[[TIME, "prediction", "low", "high"]].itertuples(index=False)
        points = [
            Ahead(time=spell_time(time), step=step, value=mean, low=low, high=high)
            for step, (time, mean, low, high) in enumerate(rows, start=len(panel.frame))
        ]
        return SeriesOutlook(label=label, series=known, ahead=points, last=_outcomes(earlier, known) if earlier else [])


def _outcomes(earlier: SeriesOutlook, known: list[Observed]) -> list[Ahead]:
    """A run on data that reach no further than the last run's tells of the same forecasts as that did."""
    actual = {point.time: point for point in known}
    for forecasts in (earlier.ahead, earlier.last):
        pairs = [(each, actual[each.time]) for each in forecasts if each.time in actual]
        if points := [each.model_copy(update={"step": now.step, "actual": now.value}) for each, now in pairs]:
            return points
    return []


def _mean_miss(errors: pd.DataFrame, nodes: list[Node]) -> float:
    """The absolute errors of all totals and series, for each level and time."""
    totals = sum(errors.filter(items=node.members).sum(axis=1).abs().mean() for node in nodes)
    return float((totals + errors.abs().mean().sum()) / (nodes[-1].level + 2))
