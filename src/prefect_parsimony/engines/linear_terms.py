"""A linear predictor, taken apart by column."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from string import ascii_lowercase

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block, Term
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import Contributions
from prefect_parsimony.schema.formula.expressions import Column, columns_of


@dataclass(frozen=True, eq=False)
class LinearTerms:
    """(design - centre) @ slopes."""

    design: Design
    centre: Floats
    slopes: Floats

    @classmethod
    def of(cls, design: Design, scaling: Scaling, kept: Ints, coefficients: Floats) -> "LinearTerms":
        """From the coefficients of the scaled design's kept columns."""
        slopes = np.zeros(len(scaling.centre))
        slopes[kept] = coefficients / scaling.spread[kept]
        return cls(design, scaling.centre, slopes)

    def contributions(self, sample: Sample, background: Sample, link: str) -> Contributions:
        """Each term counts from its training mean, and goes to its columns."""
        design, centre = self.design, self.centre
        if not centre.any():  # as without an intercept
            centre = np.nanmean(design.matrix(background), axis=0) * (np.arange(len(centre)) >= design.intercept)
        baseline = float((centre - self.centre) @ self.slopes + self.slopes[: design.intercept].sum())
        parts = {column: np.zeros(len(sample)) for block in design.blocks for column in block.term.columns}
        for block, span in zip(design.blocks, design.spans(), strict=True):
            if not (slopes := self.slopes[span]).any():
                continue
            centred, flags = self._matrix(block, sample) - centre[span], design.flags(block)
            width = len(span) - len(flags)
            for place, column in enumerate(flags, start=width):
                parts[column] += centred[:, place] * slopes[place]
            shares = self._by_factor(block, centred[:, :width] @ slopes[:width], slopes[:width], sample, background)
            for factor, share in zip(block.term.factors, shares, strict=True):
                for column in (own := set[Column](columns_of(factor.expression))):
                    parts[column] += share / len(own)
        return Contributions(link, np.full(len(sample), baseline), parts)

    def _matrix(self, block: Block, sample: Sample) -> Floats:
        return replace(self.design, blocks=(block,), intercept=False, means=None).matrix(sample)

    def _by_factor(self, block: Block, total: Floats, slopes: Floats, sample: Sample, background: Sample) -> Floats:
        """Shapley values against each factor's mean, so that no choice of origin or reference level moves them.

        A product is multilinear, so they are its gradient integrated along the line from the means (Owen, 1972).
        """
        if (count := len(block.term.factors)) == 1:
            return total[None]
        means, gaps = [], []
        for factor, margin in zip(block.term.factors, block.margins, strict=True):
            alone = replace(block, term=Term((factor,)), margins=(margin,))
            width = self.design.width(alone) - len(self.design.flags(alone))
            means.append(self._means(alone, background)[:width])
            gaps.append(self._matrix(alone, sample)[:, :width] - means[-1])
        axes, shares = ascii_lowercase[:count], np.zeros((count, len(sample)))
        product = f"{axes},{','.join(f'R{axis}' for axis in axes)}->R"
        slopes = slopes.reshape([len(mean) for mean in means])
        for node, weight in zip(*np.polynomial.legendre.leggauss((count + 1) // 2), strict=True):
            along = [mean + (node + 1) / 2 * gap for mean, gap in zip(means, gaps, strict=True)]
            for own in range(count):
                sides = [*along[:own], gaps[own], *along[own + 1 :]]
                shares[own] += weight / 2 * np.einsum(product, slopes, *sides, optimize=True)
        return np.asarray(shares + (total - shares.sum(axis=0)) / count)

    def _means(self, alone: Block, background: Sample) -> Floats:
        """Of a factor's columns. The centre has them exactly where the factor is a term of its own."""
        if self.centre.any() and alone in self.design.blocks:
            return self.centre[self.design.spans()[self.design.blocks.index(alone)]]
        matrix = self._matrix(alone, background)
        return np.asarray(matrix[np.isfinite(matrix).all(axis=1)].mean(axis=0))


class HasLinearTerms(ABC):
    """For a `Fitted` whose fixed terms act through one linear predictor."""

    @abstractmethod
    def linear_terms(self) -> LinearTerms | None:
        """Signed so that the prediction rises with them. None if they do not order the predictions."""
