"""How a design's columns step as one of the table's columns rises, whatever the other columns are.

The column runs over a grid that reaches a million times the training range beyond each end, and that is refined
wherever a slope might cross zero between two points.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.formulas.terms import Block, columns_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import Call, Column, Constant, Expression, columns_of, key_of, walk

Directions = tuple[tuple[str, int], ...]
"""Names of columns, each with 1 if the prediction may only rise with it, and -1 if it may only fall."""

_QUANTILES, _EVEN = np.linspace(0, 1, 49), np.linspace(0, 1, 17)
_BEYOND = 4.0 ** np.arange(-3, 11)
_TOWARD_ZERO = 8.0 ** -np.arange(1, 6)
_PIECES = np.linspace(0, 1, 9)[1:-1]
_NARROWEST = 1e-8
_SPLITS, _WORTH_SPLITTING = 16, 10  # steps at a time, and how many times the rounding they may go back by
_MOST_POINTS, _MOST_CELLS = 4_000, 2**23


@dataclass(frozen=True, eq=False)
class _Group:
    """Terms of the swept column that share other columns, with every combination of those columns' values."""

    design: Design
    places: Ints
    """Of its columns in the whole design."""
    settings: dict[Column, Values]
    count: int

    def along(self, column: Column, grid: Floats) -> Floats:
        """Its columns, by combination and point. NaN where a function has no value."""
        setting, point = np.indices((self.count, len(grid))).reshape(2, -1)
        columns = {other: values[setting] for other, values in self.settings.items()} | {column: grid[point]}
        design, source = self.design, np.arange(len(point))
        with np.errstate(all="ignore"):
            matrix = design.matrix(Sample(point, np.zeros(len(point)), columns))
            for expression in _functions_of(column, design.blocks):
                values = Evaluator(columns, design.learned).factor(expression)
                if not any(gaps_in(columns[each]).any() for each in columns_of(expression)):
                    matrix[gaps_in(values).reshape(len(point), -1).any(axis=1)] = np.nan
                if isinstance(values, Labels) and not design.blocks[0].rare_labels:
                    # No row with a level that training lacked is predicted, so the sweep steps over it.
                    places = levels.positions(values, design.levels[key_of(expression)], design.strays(expression))
                    is_new = (places < 0) & (values.codes >= 0)
                    matrix[is_new], source[is_new & (point > 0)] = np.nan, 0
        matrix[~np.isfinite(matrix).all(axis=1)] = np.nan
        return matrix[np.maximum.accumulate(source)].reshape(self.count, len(grid), -1)


class Sweep:
    def __init__(self, design: Design, sample: Sample, column: Column, sign: int) -> None:
        """Raises `Failure` if the column's interactions have too many combinations."""
        self.column, self.sign, self._width = column, sign, design.spans()[-1].stop
        blocks = [block for block in design.blocks if column in block.term.columns]
        self._groups = [_group(design, own, sample, column) for own in _linked(blocks, column)]
        self._grid = _values(column, blocks, sample, is_swept=True)
        self._is_whole = len(self._grid) < 3 or _is_factor(column, blocks)
        self._range = float(np.ptp(_known(sample.columns[column]))) or 1.0
        self._most_points = _MOST_CELLS // sum(group.count * len(group.places) for group in self._groups)
        if len(self._grid) > self._most_points:
            raise Failure("not-monotone.intricate", {"column": column.name})
        self._values = [group.along(column, self._grid) for group in self._groups]

    @classmethod
    def each(cls, design: Design, sample: Sample, directions: Directions) -> list["Sweep"]:
        """One for each column of the design that has a direction. A column's lags each have its direction."""
        signs = dict(directions)
        return [cls(design, sample, own, signs[own.name]) for own in columns_in(design.blocks) if own.name in signs]

    @property
    def places(self) -> Ints:
        """The design's columns that move."""
        return np.concatenate([group.places for group in self._groups])

    def _moves(self, slopes: Floats, errors: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Per group, combination and step, the move with the direction, and how much of it may be rounding."""
        for group, values in zip(self._groups, self._values, strict=True):
            doubt = np.abs(values) @ errors[group.places]
            yield self.sign * np.diff(values @ slopes[group.places]), doubt[:, 1:] + doubt[:, :-1]

    def crossed(self, slopes: Floats, errors: Floats, floor: float) -> Floats:
        """The changes of the design in the steps that go back by more than `floor`, each for its worst combination.

        `errors` bound the rounding of the `slopes`.
        """
        moves = [np.nan_to_num(own + doubt, nan=np.inf) for own, doubt in self._moves(slopes, errors)]
        steps = np.flatnonzero(sum(own.min(axis=0) for own in moves) < -floor)
        rows = np.zeros((len(steps), self._width))
        for group, values, own in zip(self._groups, self._values, moves, strict=True):
            worst = own[:, steps].argmin(axis=0)
            rows[:, group.places] = self.sign * (values[worst, steps + 1] - values[worst, steps])
        return rows

    def refine(self, slopes: Floats, errors: Floats, floor: float) -> bool:
        """Split the steps inside which the sum is likeliest to go back. False if it can in none."""
        if self._is_whole or len(self._grid) + _SPLITS * len(_PIECES) > min(self._most_points, _MOST_POINTS):
            return False
        widths, (moves, doubts) = np.diff(self._grid), zip(*self._moves(slopes, errors), strict=True)
        least, doubt = [np.fmin.reduce(own) for own in moves], sum(np.fmin.reduce(own) for own in doubts)
        # Each combination has a curve of its own, since the lowest of them would hide the bends of the others.
        rates = np.concatenate([own - low + sum(least) for own, low in zip(moves, least, strict=True)]) / widths
        bends = np.nan_to_num(np.abs(np.diff(rates))) * 2 / (widths[1:] + widths[:-1])
        swing = (np.pad(bends, ((0, 0), (0, 1))) + np.pad(bends, ((0, 0), (1, 0)))) * widths**2
        risk = np.nan_to_num(np.fmax.reduce((swing - rates * widths) / (np.concatenate(doubts) + doubt + floor)))
        risk[widths < _NARROWEST * np.maximum(self._range, np.abs(self._grid[1:] - np.median(self._grid)))] = 0
        split = np.argsort(-risk, kind="stable")[: min(_SPLITS, (risk > _WORTH_SPLITTING).sum())]
        if len(points := np.setdiff1d(self._grid[split, None] + np.outer(widths[split], _PIECES), self._grid)):
            self._grid = np.union1d(self._grid, points)
            self._values = [group.along(self.column, self._grid) for group in self._groups]
        return bool(len(points))

    def signs(self) -> Iterator[tuple[int, bool, bool]]:
        """Each column of the design, and whether it ever moves with the direction, and ever against it."""
        for group, values in zip(self._groups, self._values, strict=True):
            steps = self.sign * np.diff(values, axis=1)
            for place, own in zip(group.places, steps.T, strict=True):
                yield int(place), bool((own > 0).any()), bool((own < 0).any())


def column_signs(design: Design, sample: Sample, directions: Directions) -> Ints:
    """Per column of the design, the direction that trees must keep in it, or 0. Raises `Failure` if none would do."""
    signs = np.zeros(len(design.names()), dtype=int)
    for sweep in Sweep.each(design, sample, directions):
        is_banded = any(
            sweep.column in block.term.columns and block.term.key in design.levels for block in design.blocks
        )
        if is_banded or sample.target.classes:  # trees put levels in an order of their own
            raise Failure("not-monotone.unknown", {"column": sweep.column.name})
        for place, follows, opposes in sweep.signs():
            sign = int(follows) - int(opposes)
            if (follows and opposes) or signs[place] * sign < 0:
                raise Failure("not-monotone.unknown", {"column": sweep.column.name})
            signs[place] = signs[place] or sign
    return signs


def _linked(blocks: Sequence[Block], column: Column) -> list[list[Block]]:
    """The worst case of each set does not depend on that of the others."""
    sets: list[list[Block]] = []
    for block in blocks:
        others = set(block.term.columns) - {column}
        joined = [own for own in sets if others & set(columns_in(own))]
        sets = [own for own in sets if own not in joined] + [[*(each for own in joined for each in own), block]]
    return sets


def _group(design: Design, blocks: list[Block], sample: Sample, column: Column) -> _Group:
    spans, others = dict(zip(design.blocks, design.spans(), strict=True)), dict[Column, Values]()
    for other in columns_in(blocks):
        if other == column:
            continue
        if isinstance(own := sample.columns[other], Labels):
            others[other] = Labels(np.unique(own.codes), own.names)
        else:
            gap = [np.nan] if np.isnan(own).any() and _has_call(other, blocks, "is.na", "factor", "cut") else []
            others[other] = np.append(_values(other, blocks, sample, is_swept=False), gap)
    sizes = [len(values.codes if isinstance(values, Labels) else values) for values in others.values()]
    if (count := math.prod(sizes)) > _MOST_CELLS // len(_QUANTILES):
        raise Failure("not-monotone.intricate", {"column": column.name})
    picks = np.indices(sizes).reshape(len(sizes), count)
    settings = {other: values[pick] for (other, values), pick in zip(others.items(), picks, strict=True)}
    alone = replace(design, blocks=tuple(blocks), intercept=False, means=None)
    return _Group(alone, np.concatenate([spans[block] for block in blocks]), settings, count)


def _values(column: Column, blocks: Sequence[Block], sample: Sample, *, is_swept: bool) -> Floats:
    """Those that a column of numbers may take: any, but for a factor, an indicator or a ratio's part."""
    known = _known(sample.columns[column])
    distinct, functions = np.unique(known), _functions_of(column, blocks)
    low, high, spread = distinct[0], distinct[-1], distinct[-1] - distinct[0] or 1.0
    if _is_factor(column, blocks) or (len(distinct) == 2 and not is_swept):
        return distinct
    below, above = low - spread * _BEYOND, high + spread * _BEYOND
    if not functions:  # a line is decided by its ends
        return np.array([low, low + spread] if is_swept else [below[-1], low, high, above[-1]])
    nodes = (node for function in functions for node in walk(function))
    marks = [node.value for node in nodes if isinstance(node, Constant) and isinstance(node.value, float)]
    nearest = np.abs(distinct[distinct != 0]).min(initial=spread) * _TOWARD_ZERO
    inside = np.quantile(known, _QUANTILES), np.quantile(distinct, _EVEN), low + spread * _EVEN
    grid = np.unique(np.concatenate([*inside, below, above, marks, [0], nearest, -nearest]))
    grid = grid[np.isfinite(grid) & ((grid >= 0) | (low < 0) | (not _is_in_a_ratio(functions)))]
    return grid[np.append(True, np.diff(grid) > _NARROWEST * spread * _TOWARD_ZERO[0])]


def _known(values: Values) -> Floats:
    assert not isinstance(values, Labels)
    return known if len(known := values[np.isfinite(values)]) else np.zeros(1)


def _functions_of(column: Column, blocks: Sequence[Block]) -> list[Expression]:
    factors = dict.fromkeys(factor.expression for block in blocks for factor in block.term.factors)
    return [each for each in factors if isinstance(each, Call) and column in columns_of(each)]


def _has_call(column: Column, blocks: Sequence[Block], *names: str) -> bool:
    nodes = (node for function in _functions_of(column, blocks) for node in walk(function))
    return any(isinstance(node, Call) and node.function in names and column in node.arguments for node in nodes)


def _is_factor(column: Column, blocks: Sequence[Block]) -> bool:
    return _has_call(column, blocks, "factor")


def _is_in_a_ratio(functions: Sequence[Expression]) -> bool:
    """Debt over income falls with income only while debt stays above zero, as it did in training."""
    nodes = (node for function in functions for node in walk(function))
    return any(isinstance(node, Call) and node.function == "/" and any(columns_of(node.arguments[1])) for node in nodes)
