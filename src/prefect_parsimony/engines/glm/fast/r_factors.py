"""One pass over the rows reduces a least-squares problem to small R factors; after it, no score depends on n.

An R factor is the square root of the cross-products R'R. It carries the same information at half the loss of digits.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Scaling, independent, r_factor_of, rows_of
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import irregular
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds

_CELLS_AT_ONCE = 2**23


@dataclass(frozen=True, eq=False)
class RFactors:
    """Per fold, the R factors of the scaled design with the scaled response as its last column."""

    train: Floats
    test: Floats | None
    floors: Floats
    """Per fold and column, the remainder below which the column is aliased."""
    spans: list[range]
    intercept: bool
    unit: float
    """Turns a sum of squares back into the response's units."""

    @cached_property
    def widths(self) -> Ints:
        return widths_of(self.spans)

    @cached_property
    def column_squares(self) -> Floats:
        """In the first fold's training rows."""
        return np.asarray((self.train[0] ** 2).sum(axis=0))

    @cached_property
    def starts(self) -> Ints:
        return np.array([span.start for span in self.spans], dtype=int)


def widths_of(spans: list[range]) -> Ints:
    return np.array([len(span) for span in spans], dtype=int)


def irregular_folds(model: Model, sample: Sample, folds: Folds) -> Flags:
    """The folds for which the design of all rows does not serve, since training rows would teach it otherwise."""
    return irregular.irregular_folds(model.blocks, sample, folds)


class Reducer:
    def __init__(self, whole: Model, sample: Sample) -> None:
        self.whole, self.sample = whole, sample
        y = family_of(whole).modelled(sample) - sample.offset
        self.centre = float(y.mean()) if whole.intercept else 0.0
        self.size = float(np.abs(y - self.centre).max()) or 1.0
        self.y, self.unit = (y - self.centre) / self.size, self.size * self.size
        self.roots = None if sample.weights is None else np.sqrt(sample.weights)
        self.design, self.matrix = Design.learn(whole.blocks, whole.intercept, sample)
        self.spans = self.design.spans()
        self.scaling = Scaling.fit_in_place(self.matrix, whole.intercept)

    def all_rows(self) -> RFactors:
        train = self._reduce(self.matrix, np.ones(len(self.y), dtype=bool))
        floors = self.scaling.floors(train[:, :-1], self.sample.prior_weights.sum())
        return RFactors(train[None], None, floors[None], self.spans, self.whole.intercept, self.unit)

    def in_own_units(self, coefficients: Floats) -> Floats:
        """From rows of coefficients for the scaled response to those for the response."""
        return coefficients * self.size + self.centre * (np.arange(coefficients.shape[1]) == 0)

    def by_fold(self, folds: Folds) -> Iterator[RFactors]:
        """All folds in order, as many at a time as are alike in width and fit in memory."""
        for spans, alike in groupby(self._folds(folds), key=lambda fold: fold[0]):
            step = _CELLS_AT_ONCE // (1 + self.whole.intercept + sum(map(len, spans))) ** 2 + 1
            while some := [fold[1:] for fold in islice(alike, step)]:
                train, test, floors = map(np.array, zip(*some, strict=True))
                yield RFactors(train, test, floors, spans, self.whole.intercept, self.unit)

    def _folds(self, folds: Folds) -> Iterator[tuple[list[range], Floats, Floats, Floats]]:
        relearned = irregular_folds(self.whole, self.sample, folds)
        rows, width = self.matrix.shape
        # With many rows, a fold's training R factor comes from the other folds' test R factors.
        stack = folds.train_before is None and rows > 2 * folds.count * width and not relearned.all()
        for repeat in range(folds.repeats):
            tests = [self._reduce(self.matrix, folds.testing(repeat, fold)) for fold in range(folds.count) if stack]
            for fold in range(folds.count):
                training, testing = folds.training(repeat, fold), folds.testing(repeat, fold)
                weight = float(self.sample.prior_weights @ training)
                if not relearned[repeat, fold]:
                    if stack:
                        train, test = r_factor_of(np.vstack(tests[:fold] + tests[fold + 1 :])), tests[fold]
                    else:
                        train, test = self._reduce(self.matrix, training), self._reduce(self.matrix, testing)
                    floors = self.scaling.floors(train[:, :-1], weight)
                    if not self._medians_matter(train, floors):
                        yield self.spans, train, test, floors
                        continue
                spans, matrix, scaling = self._relearn(training)
                train = self._reduce(matrix, training)
                yield spans, train, self._reduce(matrix, testing), scaling.floors(train[:, :-1], weight)

    def _medians_matter(self, train: Floats, floors: Floats) -> bool:
        """A flag makes up for any filled value, unless the training rows alone leave it aliased."""
        return self._rank_with_flags is not None and len(independent(train[:, :-1], floors)) < self._rank_with_flags

    @cached_property
    def _rank_with_flags(self) -> int | None:
        if not any(map(self.design.flags, self.whole.blocks)):
            return None
        r_factors = self.all_rows()
        return len(independent(r_factors.train[0, :, :-1], r_factors.floors[0]))

    def _relearn(self, training: Flags) -> tuple[list[range], Floats, Scaling]:
        """The matrix of all rows as the training rows alone define it. Levels that they lack leave columns of zeros."""
        design, _ = Design.learn(self.whole.blocks, self.whole.intercept, self.sample.take(training))
        spans, matrix = design.spans(), design.matrix(self.sample)
        if spans != self.spans and all(len(own) <= len(span) for own, span in zip(spans, self.spans, strict=True)):
            narrow, matrix = matrix, np.zeros_like(self.matrix)
            matrix[:, : design.intercept] = 1
            for span, own in zip(self.spans, spans, strict=True):
                matrix[:, span[: len(own)]] = narrow[:, own]
            spans = self.spans
        scaling = Scaling.fit_in_place(matrix[training], design.intercept)
        return spans, scaling.apply_in_place(matrix), scaling

    def _reduce(self, matrix: Floats, flags: Flags) -> Floats:
        return self.reduce(matrix, self.y, flags)

    def reduce(self, matrix: Floats, y: Floats, flags: Flags) -> Floats:
        """The R factor of some weighted rows, a piece at a time."""
        rows, width = np.flatnonzero(flags), matrix.shape[1] + 1
        step = max(2**17 // width, 16 * width)
        pieces = []
        for start in range(0, len(rows), step):
            some = slice(start, start + step) if len(rows) == len(y) else rows[start : start + step]
            piece = np.vstack([matrix.T[:, some] if isinstance(some, slice) else rows_of(matrix, some).T, y[some]]).T
            if not np.isfinite(piece).all():
                return np.full((width, width), np.nan)
            pieces.append(r_factor_of(piece if self.roots is None else piece * self.roots[some, None]))
        return pieces[0] if len(pieces) == 1 else r_factor_of(np.vstack(pieces))
