"""How a design's columns step as one of the table's columns rises, whatever the other columns are.

The column runs over a grid that reaches a million times the training range beyond each end, and that is refined
wherever a slope might cross zero between two points.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.formulas.terms import Block, columns_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import Call, Column, Constant, Expression, columns_of, walk

Directions = tuple[tuple[str, int], ...]
"""Names of columns, each with 1 if the prediction may only rise with it, and -1 if it may only fall."""

_QUANTILES, _EVEN = np.linspace(0, 1, 49), np.linspace(0, 1, 17)
_BEYOND = 4.0 ** np.arange(-3, 11)
_TOWARD_ZERO = 8.0 ** -np.arange(1, 6)
_PIECES = np.linspace(0, 1, 9)[1:-1]
_NARROWEST = 1e-8
_MOST_CELLS = 2**24
ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class _Group:
    """Terms of the swept column that share other columns, with every combination of those columns' values."""

    design: Design
    places: Ints
    """Of its columns in the whole design."""
    settings: dict[Column, Values]
    count: int

    def steps(self, column: Column, grid: Floats) -> Floats:
        """By combination, step and column. NaN where a function has no value at either end."""
        if self.count * len(grid) * len(self.places) > _MOST_CELLS:
            raise Failure("not-monotone.intricate", {"column": column.name})
        setting, point = np.indices((self.count, len(grid))).reshape(2, -1)
        columns = {other: values[setting] for other, values in self.settings.items()} | {column: grid[point]}
        with np.errstate(all="ignore"):
            matrix = self.design.matrix(Sample(point, np.zeros(len(point)), columns))
            evaluator = Evaluator(columns, self.design.learned)
            for expression in _functions_of(column, self.design.blocks):
                if all(not gaps_in(columns[each]).any() for each in columns_of(expression)):
                    matrix[gaps_in(evaluator.factor(expression)).reshape(len(point), -1).any(axis=1)] = np.nan
            matrix[~np.isfinite(matrix).all(axis=1)] = np.nan
            return np.diff(matrix.reshape(self.count, len(grid), -1), axis=1)


class Sweep:
    def __init__(self, design: Design, sample: Sample, column: Column, sign: int) -> None:
        """Raises `Failure` if the column's interactions have too many combinations."""
        self.column, self.sign, self._width = column, sign, design.spans()[-1].stop
        blocks = [block for block in design.blocks if column in block.term.columns]
        self._groups = [_group(design, own, sample, column) for own in _linked(blocks, column)]
        self.grid = _values(column, blocks, sample, is_swept=True)
        self._is_whole = len(self.grid) < 3 or _is_factor(column, blocks)
        self._range = float(np.ptp(_known(sample.columns[column]))) or 1.0
        self._steps = self._stepped()

    @classmethod
    def each(cls, design: Design, sample: Sample, directions: Directions) -> list["Sweep"]:
        """One for each column of the design that has a direction. A column's lags each have its direction."""
        signs = dict(directions)
        return [cls(design, sample, own, signs[own.name]) for own in columns_in(design.blocks) if own.name in signs]

    @property
    def places(self) -> Ints:
        """The design's columns that move."""
        return np.concatenate([group.places for group in self._groups])

    def _stepped(self) -> list[Floats]:
        return [self.sign * group.steps(self.column, self.grid) for group in self._groups]

    def worst(self, slopes: Floats) -> Floats:
        """Per step, the change of the design that goes furthest against the direction. Zero where there is none."""
        rows = np.zeros((len(self.grid) - 1, self._width))
        for group, steps in zip(self._groups, self._steps, strict=True):
            moves = np.nan_to_num(steps @ slopes[group.places], nan=np.inf)
            rows[:, group.places] = steps[moves.argmin(axis=0), np.arange(len(rows))]
        rows[np.isnan(rows).any(axis=1)] = 0
        return rows

    def refine(self, slopes: Floats, tolerance: float) -> bool:
        """Split the steps inside which the sum might go back by more than the tolerance. False if there are none."""
        if self._is_whole:
            return False
        widths = np.diff(self.grid)
        moves = [steps @ slopes[group.places] for group, steps in zip(self._groups, self._steps, strict=True)]
        least = [np.fmin.reduce(own) for own in moves]
        # Each combination has a curve of its own, since the lowest of them would hide the bends of the others.
        rates = np.concatenate([own - low + sum(least) for own, low in zip(moves, least, strict=True)]) / widths
        changes = np.nan_to_num(np.abs(np.diff(rates))) * np.minimum(widths[1:], widths[:-1])
        swing = np.pad(changes, ((0, 0), (0, 1))) + np.pad(changes, ((0, 0), (1, 0)))
        reach = np.maximum(np.abs(self.grid[:-1] - np.median(self.grid)) / self._range, 1)
        doubtful = (swing - rates * widths > tolerance * reach).any(axis=0)
        doubtful &= widths > _NARROWEST * self._range * reach
        if doubtful.any():
            self.grid = np.union1d(self.grid, self.grid[:-1][doubtful, None] + np.outer(widths[doubtful], _PIECES))
            self._steps = self._stepped()
        return bool(doubtful.any())

    def signs(self) -> Iterator[tuple[int, bool, bool]]:
        """Each column of the design, and whether it ever moves with the direction, and ever against it."""
        for group, steps in zip(self._groups, self._steps, strict=True):
            yield from zip(group.places, (steps > 0).any(axis=(0, 1)), (steps < 0).any(axis=(0, 1)), strict=True)


def column_signs(design: Design, sample: Sample, directions: Directions) -> Ints:
    """Per column of the design, the direction that trees must keep in it, or 0. Raises `Failure` if none would do."""
    signs = np.zeros(len(design.names()), dtype=int)
    for sweep in Sweep.each(design, sample, directions):
        for place, follows, opposes in sweep.signs():
            sign = int(follows) - int(opposes)
            if (follows and opposes) or signs[place] * sign < 0 or (sign and sample.target.classes):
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
    spans, others = dict(zip(design.blocks, design.spans(), strict=True)), {}
    for other in columns_in(blocks):
        if other == column:
            continue
        if isinstance(labels := sample.columns[other], Labels):
            others[other] = Labels(np.unique(labels.codes), labels.names)
        else:
            others[other] = _values(other, blocks, sample, is_swept=False)
            if np.isnan(labels).any() and _has_call(other, blocks, "is.na", "factor", "cut"):
                others[other] = np.append(others[other], np.nan)
    sizes = [len(values.codes if isinstance(values, Labels) else values) for values in others.values()]
    if (count := math.prod(sizes)) > _MOST_CELLS // len(_QUANTILES):
        raise Failure("not-monotone.intricate", {"column": column.name})
    picks = np.indices(sizes).reshape(len(sizes), count)
    settings = {other: values[pick] for (other, values), pick in zip(others.items(), picks, strict=True)}
    own = replace(design, blocks=tuple(blocks), intercept=False, means=None)
    return _Group(own, np.concatenate([spans[block] for block in blocks]), settings, count)


def _values(column: Column, blocks: Sequence[Block], sample: Sample, *, is_swept: bool) -> Floats:
    """Those that a column of numbers may take: any, but for a factor, an indicator or a ratio's part."""
    known = _known(sample.columns[column])
    distinct, functions = np.unique(known), _functions_of(column, blocks)
    low, high, spread = distinct[0], distinct[-1], distinct[-1] - distinct[0] or 1.0
    if _is_factor(column, blocks) or (len(distinct) == 2 and not is_swept):
        return distinct
    below, above = low - spread * _BEYOND, high + spread * _BEYOND
    if not functions:  # a line is decided by its ends
        return np.array([low, low + spread] if is_swept else [below[-1], above[-1]])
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
