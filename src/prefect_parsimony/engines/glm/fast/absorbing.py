"""Least squares beside a factor of many levels, which stays a column of codes.

Taking each level's mean out of the response and the other columns leaves their coefficients and residuals as they are
beside its dummies (Frisch and Waugh, 1933; Lovell, 1963). The work then does not grow with the number of levels.
"""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints, is_missing
from prefect_parsimony.data.conditioning import MARGIN
from prefect_parsimony.data.formulas.design import label_factors
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.fast.r_factors import Reducer, RFactors, irregular_folds
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds

_MANY_LEVELS = 20


class Absorber:
    def __init__(self, whole: Model, sample: Sample, term: int, codes: Ints) -> None:
        self.term, self.sample = term, sample
        present = np.bincount(codes) > 0
        self.levels, self.codes = int(present.sum()), (present.cumsum() - 1)[codes]
        self.others = Reducer(whole.without(term), sample)
        self.floors = self.others.all_rows().floors[0]

    @classmethod
    def of(cls, whole: Model, sample: Sample) -> "Absorber | None":
        """For the main effect with the most levels, if they are many and each label is a level of its own."""
        labels = label_factors(whole.blocks, sample.columns) if whole.intercept else {}
        found = {
            term: labels[expression]
            for term, block in enumerate(whole.blocks if labels else ())
            if (expression := block.term.factors[0].expression) in labels
            and block.margins == (True,)
            and not (block.fills or block.rare_labels or is_missing(labels[expression]).any())
        }
        sizes = {term: np.count_nonzero(np.bincount(each.codes)) for term, each in found.items()}
        if not sizes or sizes[term := max(sizes, key=sizes.__getitem__)] < _MANY_LEVELS:
            return None
        return cls(whole, sample, term, found[term].codes)

    def all_rows(self) -> RFactors | None:
        """Of the other terms within the levels. None if a column may be aliased, since then their order matters."""
        everywhere = np.ones(len(self.codes), dtype=bool)
        return self._if_independent(self.others.reduce(*self._within(everywhere), everywhere)[None], None)

    def by_fold(self, folds: Folds) -> RFactors | None:
        """Likewise; and None if some fold would teach the other terms something else."""
        if irregular_folds(self.others.whole, self.sample, folds).any():
            return None
        pairs = []
        for repeat, fold in folds:
            within = self._within(training := folds.training(repeat, fold))
            pairs.append([self.others.reduce(*within, rows) for rows in (training, folds.testing(repeat, fold))])
        train, test = np.swapaxes(pairs, 0, 1)
        return self._if_independent(train, test)

    def _if_independent(self, train: Floats, test: Floats | None) -> RFactors | None:
        floors = np.tile(self.floors[1:], (len(train), 1))
        if not (np.abs(train.diagonal(axis1=1, axis2=2)[:, :-1]) > MARGIN * floors).all():
            return None
        spans = [range(span.start - 1, span.stop - 1) for span in self.others.spans]
        return RFactors(train, test, floors, spans, False, self.others.unit)

    def _within(self, training: Flags) -> tuple[Floats, Floats]:
        """The columns and the response, less their level's training mean.

        A level that training lacks takes the mean over the training rows, as its dummies would.
        """
        codes, weights = self.codes, training * self.sample.prior_weights
        totals = np.bincount(codes, weights, self.levels)
        rows = totals if self.sample.weights is None else np.bincount(codes, training, self.levels)
        within = np.empty((self.others.matrix.shape[1], len(codes)))
        for column, out in zip([*self.others.matrix.T[1:], self.others.y], within, strict=True):
            means = np.bincount(codes, weights * column, self.levels) / np.where(rows, totals, 1)
            np.subtract(column, np.where(rows, means, means @ rows / rows.sum()).take(codes), out=out)
        return within[:-1].T, within[-1]
