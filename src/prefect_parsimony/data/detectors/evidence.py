"""A bounded, shuffled part of a table, in the form that the detectors read."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints, ranks_of
from prefect_parsimony.data.reading.cells import MISSING_WORDS

FEWEST_ROWS = 20
_MOST_ROWS, _MOST_CELLS, _ENOUGH_ROWS = 20_000, 1_000_000, 2_000
_MOST_CLASSES = 6
_MOST_LEVELS = 14
_MOST_FEATURES, _ROWS_PER_FEATURE = 80, 10
_TAIL = 0.05
_BLANKS = (*MISSING_WORDS, "none", "nil", "unknown", "not applicable", "0", "无")
_YEARS = (1900, 2100)


def rows_to_examine(rows: int, columns: int) -> Ints:
    """In random order, so that neighbours in the table are not neighbours here."""
    count = min(rows, int(np.clip(_MOST_CELLS // max(columns, 1), _ENOUGH_ROWS, _MOST_ROWS)))
    return np.random.default_rng(0).choice(rows, count, replace=False)


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    kind: Literal["number", "label", "date"]
    values: Floats
    """NaN in a gap. Dates count in days, and labels are their codes."""
    is_mostly_blank: bool = False
    """Its commonest label is a word for nothing."""

    @classmethod
    def of(cls, name: str, column: pd.Series) -> "Variable":
        if column.dtype.kind == "M":
            return cls(name, "date", np.asarray((column - column.min()) / pd.Timedelta(days=1), dtype=float))
        if column.dtype.kind in "fiub":
            values = column.to_numpy(dtype=float)
            return cls(name, "number", np.where(np.isfinite(values), values, np.nan))
        codes = pd.factorize(column)[0]
        return cls(name, "label", np.where(codes < 0, np.nan, codes), _has_blank(column, codes))

    @cached_property
    def known(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def _tally(self) -> tuple[Floats, Ints, Ints]:
        return np.unique(self.values, return_inverse=True, return_counts=True)

    @property
    def codes(self) -> Ints:
        """Positions among the sorted values, of which a gap is the last."""
        return self._tally[1]

    @property
    def sizes(self) -> Ints:
        """The rows of each code."""
        return self._tally[2]

    @cached_property
    def distinct(self) -> Floats:
        """The sorted values, without the gap."""
        return self._tally[0][~np.isnan(self._tally[0])]

    @cached_property
    def is_whole(self) -> bool:
        return self.kind == "number" and len(self.distinct) > 0 and not (self.distinct % 1).any()

    @cached_property
    def is_time(self) -> bool:
        """Dates, or numbers that could be years."""
        return self.kind == "date" or (self.is_whole and _YEARS[0] <= self.distinct[0] < self.distinct[-1] <= _YEARS[1])


@dataclass(frozen=True, eq=False)
class Evidence:
    variables: tuple[Variable, ...]
    response: Variable
    size: Floats | None = None
    share: float = 1.0
    """Of the table's rows."""
    predictors: frozenset[str] | None = None
    """The columns that a model may use; by default all."""

    @classmethod
    def of(
        cls, frame: pd.DataFrame, response: pd.Series, classes: bool = False, size: pd.Series | None = None
    ) -> "Evidence":
        usable = response.notna() & ~response.isin([np.inf, -np.inf]) & (True if size is None else size > 0)
        rows = np.flatnonzero(usable)[rows_to_examine(int(usable.sum()), frame.shape[1])]
        outcome = Variable.of("", response.take(rows))
        if outcome.kind == "label":  # in the order of the alphabet, where no comes before yes and alive before dead
            outcome = replace(outcome, values=ranks_of(response.take(rows).astype(str).str.lower().to_numpy(str)) * 1.0)
        if classes or (len(outcome.distinct) == 2 and size is None):
            outcome = replace(outcome, kind="label")
        variables = (Variable.of(str(name), column) for name, column in frame.take(rows).items())
        return cls(
            tuple(each for each in variables if len(each.sizes) > 1 and len(rows) >= FEWEST_ROWS),
            outcome,
            None if size is None else size.to_numpy(dtype=float)[rows],
            len(rows) / max(int(usable.sum()), 1),
        )

    def __len__(self) -> int:
        return len(self.response.values)

    def without(self, names: Collection[str]) -> "Evidence":
        return self.only({each.name for each in self.variables}.difference(names))

    def only(self, names: Collection[str]) -> "Evidence":
        kept = tuple(each for each in self.variables if each.name in names)
        return self if len(kept) == len(self.variables) else replace(self, variables=kept)

    @cached_property
    def classes(self) -> list[Flags]:
        """The rows of each of the commonest classes. A number has none."""
        commonest = np.argsort(-self.response.sizes, kind="stable")[:_MOST_CLASSES]
        return [self.response.codes == code for code in commonest] if self.response.kind == "label" else []

    @cached_property
    def outcomes(self) -> Floats:
        """The response about its mean and without wild values: one column, or one for each class."""
        if self.classes:
            return _centred(np.column_stack(self.classes).astype(float))
        y, size = self.response.values, np.ones(len(self)) if self.size is None else self.size
        return _centred(_tamed((y - size * y.sum() / size.sum()) / np.sqrt(size))[:, None])

    @cached_property
    def design(self) -> Floats:
        """The strongest of the parabolas in the numbers and the levels of small factors. Times take no part."""
        used = self if self.predictors is None else self.only(self.predictors)
        features = [feature for each in used.variables if not each.is_time for feature in _features(each)]
        design = _centred(np.array(features).reshape(len(features), len(self)).T)
        design /= np.maximum(np.linalg.norm(design, axis=0), np.finfo(float).tiny)
        strength = np.square(design.T @ self.outcomes).sum(axis=1)
        return design[:, np.argsort(-strength, kind="stable")[: min(len(self) // _ROWS_PER_FEATURE, _MOST_FEATURES)]]

    @cached_property
    def residuals(self) -> Floats:
        """What `design` leaves of `outcomes`."""
        design = self.design
        ridge = design.T @ design + 1e-8 * np.eye(design.shape[1])
        left = self.outcomes - design @ np.linalg.solve(ridge, design.T @ self.outcomes)
        return np.asarray(left * (left.var() > 1e-10 * self.outcomes.var()))  # an exact fit leaves only rounding

    @cached_property
    def winsorised(self) -> Floats:
        """The residuals without their tails, in which a few large units would drown what all the others share."""
        if self.response.kind == "label":
            return self.residuals
        tail = _TAIL * (1 - self.response.sizes.max() / len(self))  # where most are zero, the rest is no tail
        return _centred(np.clip(self.residuals, *np.quantile(self.residuals, [tail, 1 - tail], axis=0)))


def _has_blank(column: pd.Series, codes: Ints) -> bool:
    commonest = np.bincount(codes + 1).argmax() - 1 if len(codes) else -1
    return bool(commonest >= 0 and str(column.iloc[int(np.argmax(codes == commonest))]).lower() in _BLANKS)


def _features(variable: Variable) -> list[Floats]:
    if variable.kind == "label":
        levels = len(variable.sizes)
        common = np.flatnonzero(variable.sizes > len(variable.codes) / _MOST_LEVELS)
        return [(variable.codes == code) * 1.0 for code in (range(1, levels) if levels <= _MOST_LEVELS else common)]
    known, x = variable.known, np.zeros(len(variable.values))
    x[known] = _centred(_tamed(variable.values[known]))
    x /= np.abs(x).max() or 1.0
    return [x, *([x**2] if len(variable.distinct) > 2 else []), *([] if known.all() else [known * 1.0])]


def _tamed(values: Floats) -> Floats:
    place = len(values) // 200
    ordered = np.partition(values, [place, -1 - place])
    return np.clip(values, ordered[place], ordered[-1 - place])


def _centred(values: Floats) -> Floats:
    return np.asarray(values - values.mean(axis=0))
