"""One pass over the rows reduces a least-squares problem to small R factors; after it, no score depends on n.

An R factor is the square root of the cross-products R'R. It carries the same information at half the loss of digits.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.conditioning import Scaling, r_factor_of
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.formulas.design import Design, label_factors, levels_of
from prefect_parsimony.resampling.folds import Folds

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


def irregular_folds(model: Model, sample: Sample, folds: Folds) -> Flags:
    """The folds for which the design of all rows does not serve, since training rows would teach it otherwise."""
    irregular = np.full(folds.sizes.shape, any(block.learns_its_span for block in model.blocks))
    for labels in label_factors(model.blocks, sample.columns).values():
        irregular |= folds.unseen(labels)[0]
    return irregular


class Reducer:
    def __init__(self, whole: Model, sample: Sample) -> None:
        self.whole, self.sample = whole, sample
        self.spans = Design(whole.blocks, whole.intercept, {}, levels_of(whole.blocks, sample.columns)).spans()
        y = family_of(whole).modelled(sample) - sample.offset
        y = y - (y.mean() if whole.intercept else 0)
        size = float(np.abs(y).max()) or 1.0
        self.y, self.unit = y / size, size * size
        self.roots = None if sample.weights is None else np.sqrt(sample.weights)
        _, self.matrix = Design.learn(whole.blocks, whole.intercept, sample)
        self.scaling = Scaling.fit_in_place(self.matrix, whole.intercept)

    def all_rows(self) -> RFactors:
        train = self._reduce(self.matrix, np.ones(len(self.y), dtype=bool), whole=True)
        floors = self.scaling.floors(train[:, :-1], self.sample.prior_weights.sum())
        return RFactors(train[None], None, floors[None], self.spans, self.whole.intercept, self.unit)

    def by_fold(self, folds: Folds) -> Iterator[RFactors]:
        """All folds in order, as many at a time as fit in memory."""
        pending: list[tuple[Floats, Floats, Floats]] = []
        for position, r_factors in enumerate(self._folds(folds), start=1):
            pending.append(r_factors)
            if position == folds.sizes.size or len(pending) * r_factors[0].size > _CELLS_AT_ONCE:
                train, test, floors = map(np.array, zip(*pending, strict=True))
                yield RFactors(train, test, floors, self.spans, self.whole.intercept, self.unit)
                pending = []

    def _folds(self, folds: Folds) -> Iterator[tuple[Floats, Floats, Floats]]:
        irregular = irregular_folds(self.whole, self.sample, folds)
        rows, width = self.matrix.shape
        # With many rows, a fold's training R factor comes from the other folds' test R factors.
        stack = folds.train_before is None and rows > 2 * folds.count * width and not irregular.all()
        for repeat in range(folds.repeats):
            tests = [self._reduce(self.matrix, folds.testing(repeat, fold)) for fold in range(folds.count) if stack]
            for fold in range(folds.count):
                training, testing = folds.training(repeat, fold), folds.testing(repeat, fold)
                matrix, scaling = self._relearn(training) if irregular[repeat, fold] else (self.matrix, self.scaling)
                if stack and not irregular[repeat, fold]:
                    train, test = r_factor_of(np.vstack(tests[:fold] + tests[fold + 1 :])), tests[fold]
                else:
                    train, test = self._reduce(matrix, training), self._reduce(matrix, testing)
                yield train, test, scaling.floors(train[:, :-1], float(self.sample.prior_weights @ training))

    def _relearn(self, training: Flags) -> tuple[Floats, Scaling]:
        """The matrix of all rows as the training rows alone define it. Levels that they lack leave columns of zeros."""
        design, _ = Design.learn(self.whole.blocks, self.whole.intercept, self.sample.take(training))
        narrow, matrix = design.matrix(self.sample), np.zeros_like(self.matrix)
        matrix[:, : design.intercept] = 1
        for span, own in zip(self.spans, design.spans(), strict=True):
            matrix[:, span[: len(own)]] = narrow[:, own[: len(span)]]
        scaling = Scaling.fit_in_place(matrix[training], design.intercept)
        return scaling.apply_in_place(matrix), scaling

    def _reduce(self, matrix: Floats, flags: Flags, *, whole: bool = False) -> Floats:
        rows, width = np.flatnonzero(flags), matrix.shape[1] + 1
        step = max(2**17 // width, 8 * width)
        pieces = []
        for start in range(0, len(rows), step):
            some = slice(start, start + step) if whole else rows[start : start + step]
            piece = np.column_stack([matrix[some], self.y[some]])
            if not np.isfinite(piece).all():
                return np.full((width, width), np.nan)
            pieces.append(r_factor_of(piece if self.roots is None else piece * self.roots[some, None]))
        return pieces[0] if len(pieces) == 1 else r_factor_of(np.vstack(pieces))
