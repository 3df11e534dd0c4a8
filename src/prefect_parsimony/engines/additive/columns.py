"""A design with smooths, rewritten as unpenalised columns followed by a ridge for each smooth."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Conditioned, Scaling
from prefect_parsimony.data.formulas import smooths
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import key_of

_FACTORS = 10.0 ** np.arange(-20, 21)


class SmoothColumns:
    """Each smooth is a straight line, which is free, and bends, whose penalty is the sum of their squared coefficients.

    Only free columns can be aliased. They are made orthogonal, and the bends orthogonal to them, which changes neither
    the fit nor the penalty. Any columns of a smooth's block past the spline's own are free too.
    """

    def __init__(self, design: Design, matrix: Floats) -> None:
        self.design = design
        self.smooths: dict[str, tuple[slice, smooths.Roughness]] = {}
        """By label, a spline's columns in the design. They stop short of those that too few values left zero."""
        is_free = np.ones(matrix.shape[1], dtype=bool)
        for block, span in zip(design.blocks, design.spans(), strict=True):
            if block.term.smoothed:
                call = block.term.factors[0].expression
                roughness = smooths.roughness(design.learned[key_of(call)])
                is_free[span.start + 1 : span.start + smooths.width(call)] = False
                self.smooths[block.term.label] = slice(span.start, span.start + len(roughness.line)), roughness
        places = np.flatnonzero(is_free)
        self.sizes = np.array([size for _, each in self.smooths.values() if (size := each.bends.shape[1])], dtype=int)
        """The bends of each smooth that has any."""

        plain = np.ones(len(places), dtype=bool)
        lines, bends = np.eye(len(is_free)), np.zeros((len(is_free), self.sizes.sum()))
        free, bent, first = matrix[:, places], np.empty((len(matrix), bends.shape[1]), order="F"), 0
        for at, roughness in self.smooths.values():
            own = slice(first, first := first + roughness.bends.shape[1])
            lines[at, at.start], bends[at, own] = roughness.line, roughness.bends
            place = places.searchsorted(at.start)
            free[:, place], plain[place] = matrix[:, at] @ roughness.line, False
            bent[:, own] = matrix[:, at] @ roughness.bends
        if not np.isfinite(bent).all():
            raise Failure("not-converged.overflow")
        conditioned = Conditioned(free, design.intercept)
        basis, scaling = conditioned.basis(), conditioned.scaling
        overlap = basis.columns.T @ bent / len(matrix)

        self.basis = replace(basis, kept=places[basis.kept])
        """Of the free columns. A smooth's line stands for its first column."""
        self.aliased = sorted({*places.tolist()} - {*self.basis.kept.tolist()})
        self.matrix = np.empty((len(matrix), basis.rank + bends.shape[1]), order="F")
        self.matrix[:, : basis.rank] = basis.columns
        np.subtract(bent, (overlap.T @ basis.columns.T).T, out=self.matrix[:, basis.rank :])
        self.basis = replace(self.basis, columns=self.matrix[:, : basis.rank])  # so that they are held only once
        self.scaling = Scaling(np.zeros(len(is_free)), np.ones(len(is_free)))
        """Of the design. A spline needs none."""
        self.scaling.centre[places[plain]] = scaling.centre[plain]
        self.scaling.spread[places[plain]] = scaling.spread[plain]
        lines = lines[:, places]
        lines[:, ~plain] /= scaling.spread[~plain]
        lines[0, ~plain] -= scaling.centre[~plain] / scaling.spread[~plain]
        from_free = lines[:, basis.kept] @ basis.transform
        self.transform = np.hstack([from_free, bends - from_free @ overlap])
        """From the coefficients of `matrix` to those of the scaled design."""

    def starting_penalties(self, matrix: Floats, weights: Floats) -> Floats:
        """mgcv's first guess, which shrinks the average coefficient to some two fifths.

        The criteria can have several minima, so to agree with mgcv the search must start where it does.
        """
        bent = [(at, roughness) for at, roughness in self.smooths.values() if roughness.bends.size]
        informations = [weights @ matrix[:, at] ** 2 for at, _ in bent]
        penalties = np.array(
            [own.mean() / each.diagonal.mean() for own, (_, each) in zip(informations, bent, strict=True)]
        )
        information = np.concatenate(informations)
        penalty = np.concatenate([size * each.diagonal for size, (_, each) in zip(penalties, bent, strict=True)])
        kept = (information / (information + _FACTORS[:, None] * penalty)).mean(axis=1)
        return np.asarray(penalties * _FACTORS[max((kept >= 0.4).sum() - 1, 0)])
