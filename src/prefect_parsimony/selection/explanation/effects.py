"""Partial dependence (Friedman, 2001): the mean prediction as one predictor moves and the others stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.formulas.levels import MISSING
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.formula.expressions import Call, Column, columns_of, walk
from prefect_parsimony.schema.record.explanation import Bands, Effect, Shape
from prefect_parsimony.selection.explanation.bands import Refits, narrowed
from prefect_parsimony.selection.explanation.predictors import Predictor, blocks_in_use
from prefect_parsimony.selection.explanation.probing import Change, Probe
from prefect_parsimony.selection.study import Study

_POINTS, _TAIL_POINTS = 16, 4
_MOST_LEVELS = 12
_FEWEST_PER_LEVEL = 5
_USUAL_RANGE = (0.025, 0.975)
_ROWS, _COSTLY_ROWS, _ROWS_FOR_BANDS = 400, 90, 40
_TURN = 0.15
"""A curve turns if it goes back by this share of its range."""


@dataclass(frozen=True)
class _Grid:
    values: Values
    shares: Floats
    levels: Sequence[str] = ()
    other_levels: int = 0
    usual: tuple[int, int] | None = None


def effects_of(
    study: Study, model: Model, predictors: Sequence[Predictor], probes: list[Probe], generator: np.random.Generator
) -> tuple[dict[Predictor, Effect], Bands | None]:
    """A run of lags and a date have none, since no one value of theirs can be set. Raises `Failure`."""
    times = {column.name for column in study.source.columns if column.kind == "date"} | {study.spec.data.time}
    factors, grids = _used_as_factors(model), {}
    for predictor in predictors:
        if len(predictor.columns) == 1 and predictor.name not in times:
            grid = _grid(study.sample.columns[predictor.columns[0]], predictor.columns[0] in factors)
            if len(grid.shares) > 1:
                grids[predictor] = grid
    changes: list[Change] = [
        {predictor.columns[0]: grid.values[point : point + 1]}
        for predictor, grid in grids.items()
        for point in range(len(grid.shares))
    ]
    if not changes:
        return {}, None
    rows = (_ROWS if model.engine.has_size else _COSTLY_ROWS) // len(probes)
    drawn = [probe.drawn(min(rows, len(probe.rows)), generator) for probe in probes]
    means = np.mean([_means(probe, changes) for probe in drawn], axis=0)
    ends, refits = [], Refits.of(study, model, generator)
    if refits:
        probe = probes[0].drawn(_ROWS_FOR_BANDS, generator)
        others = np.array([_means(replace(probe, fitted=fitted), changes) for fitted in refits.fits])
        with np.errstate(all="ignore"):
            ends = list(refits.around(means, others))
    curves = np.array([means, *ends]).reshape(1 + len(ends), len(changes), -1).transpose(0, 2, 1)
    each = np.split(curves, np.cumsum([len(grid.shares) for grid in grids.values()])[:-1], axis=2)
    directions = (
        {}
        if study.sample.target.classes
        else {name: sign for part in (model, *model.parts) for name, sign in part.directions}
    )
    effects = {
        predictor: _effect(
            grid,
            own[0],
            _at_a_gap(study, predictor.columns[0], drawn),
            *narrowed(own[1:], directions.get(predictor.name, 0)),
        )
        for (predictor, grid), own in zip(grids.items(), each, strict=True)
        if np.isfinite(own[0]).all()
    }
    return effects, refits.described() if refits and any(each.low for each in effects.values()) else None


def _means(probe: Probe, changes: Sequence[Change]) -> Floats:
    rows = probe.rows
    if rows.exposure is None:
        return rows.target.shown(np.average(probe.means(changes), axis=1, weights=rows.prior_weights))
    per_unit = replace(probe, rows=replace(rows, exposure=np.ones(len(rows))))
    return np.average(per_unit.means(changes), axis=1, weights=rows.prior_weights * rows.exposure)


def _at_a_gap(study: Study, column: Column, probes: list[Probe]) -> Floats | None:
    """A mean for each curve, if the column is a number with gaps. Among labels a gap is a level."""
    values = study.sample.columns[column]
    if isinstance(values, Labels) or np.isnan(values).sum() < _FEWEST_PER_LEVEL:
        return None
    means = np.mean([_means(probe, [{column: np.array([np.nan])}]) for probe in probes], axis=0).ravel()
    return means if np.isfinite(means).all() else None


def _used_as_factors(model: Model) -> set[Column]:
    nodes = (node for block in blocks_in_use(model) for each in block.term.factors for node in walk(each.expression))
    calls = (node for node in nodes if isinstance(node, Call) and node.function == "factor")
    unbanded = (
        call for call in calls if not any(isinstance(each, Call) and each.function == "cut" for each in walk(call))
    )
    return {column for call in unbanded for column in columns_of(call)}


def _grid(values: Values, is_factor: bool) -> _Grid:
    if isinstance(values, Labels):
        codes, counts = np.unique(values.codes, return_counts=True)
        names = [(*values.names, MISSING)[code] for code in codes]
        shown = sorted(_commonest(counts), key=lambda place: names[place].casefold())
        levels = [names[place] for place in shown]
        return _Grid(Labels(codes[shown], values.names), counts[shown] / counts.sum(), levels, len(codes) - len(shown))
    values = values[np.isfinite(values)]
    distinct, counts = np.unique(values, return_counts=True)
    if is_factor or len(distinct) <= 2:
        shown = _commonest(counts)
        levels = [f"{value:.12g}" for value in distinct[shown]]
        return _Grid(distinct[shown], counts[shown] / counts.sum(), levels, len(distinct) - len(shown))
    low, high = np.quantile(values, _USUAL_RANGE)
    if low == high:
        low, high = distinct[[0, -1]]
    points = distinct[(distinct >= low) & (distinct <= high)]
    if not 1 < len(points) <= _POINTS or len(values) < _FEWEST_PER_LEVEL * len(distinct):
        points = np.linspace(low, high, _POINTS)
    below, above = (
        _tail(points[0], distinct[distinct < points[0]][::-1]),
        _tail(points[-1], distinct[distinct > points[-1]]),
    )
    usual, points = (len(below), len(below) + len(points) - 1), np.concatenate([below[::-1], points, above])
    nearest = np.searchsorted((points[1:] + points[:-1]) / 2, distinct)
    return _Grid(points, np.bincount(nearest, counts, minlength=len(points)) / len(values), usual=usual)


def _tail(edge: float, outward: Floats) -> Floats:
    """Values beyond the usual ones, out to the last. Some follow the rows, and some the distance that they cover."""
    if len(outward) <= _TAIL_POINTS:
        return outward
    shares = np.linspace(0, 1, _TAIL_POINTS + 1)[1:]
    by_rows = outward[np.ceil(shares * len(outward)).astype(int) - 1]
    by_distance = edge + shares[:-1] * (outward[-1] - edge)
    points = np.union1d(by_rows, by_distance)
    return points if outward[-1] > edge else points[::-1]


def _commonest(counts: Ints) -> list[int]:
    order = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
    return sorted(int(place) for place in order if counts[place] >= _FEWEST_PER_LEVEL)


def _effect(grid: _Grid, curves: Floats, gap: Floats | None, *ends: Floats) -> Effect:
    usual = curves[:, grid.usual[0] : grid.usual[1] + 1] if grid.usual else curves
    leading = int(np.ptp(usual, axis=1).argmax())
    return Effect(
        x=[] if grid.levels else np.asarray(grid.values).tolist(),
        usual=grid.usual,
        levels=list(grid.levels),
        shares=grid.shares.tolist(),
        means=curves.tolist(),
        low=ends[0].tolist() if ends else [],
        high=ends[1].tolist() if ends else [],
        leading=leading,
        shape="varies" if grid.levels else shape_of(usual[leading]),
        missing=None if gap is None else float(gap[leading]),
        other_levels=grid.other_levels,
    )


def shape_of(curve: Floats) -> Shape:
    def rises(part: Floats) -> bool:
        return bool((np.maximum.accumulate(part) - part).max() <= _TURN * np.ptp(curve))

    top, bottom = int(curve.argmax()), int(curve.argmin())
    shapes: dict[Shape, bool] = {
        "rises": rises(curve),
        "falls": rises(-curve),
        "peaks": rises(curve[: top + 1]) and rises(-curve[top:]),
        "dips": rises(-curve[: bottom + 1]) and rises(curve[bottom:]),
    }
    return next((shape for shape, fits in shapes.items() if fits and top != bottom), "varies")
