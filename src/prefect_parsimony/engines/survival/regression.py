"""One design on one set of rows, and the fits of all its terms or of subsets of them."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.fast.decomposition import column_flags
from prefect_parsimony.engines.glm.fast.r_factors import widths_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.engines.survival.families import TimeDesign, TimeFamily, family_on
from prefect_parsimony.engines.survival.likelihoods import TimeLikelihood
from prefect_parsimony.engines.survival.newton import Subsets, TimeMaximum, maximum
from prefect_parsimony.engines.survival.predictors import RiskPredictor
from prefect_parsimony.engines.working import WorkingFit
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure

_EVENTS_PER_COLUMN = 3  # with fewer, the fit of all the terms says little of their subsets
_LEAST_WEIGHT = 1e-6
_CELLS_AT_ONCE = 2**17


class TimeSolution(NamedTuple):
    basis: Basis
    likelihood: TimeLikelihood
    """Of the basis's columns."""
    maximum: TimeMaximum

    @classmethod
    def of(cls, family: TimeFamily, conditioned: TimeDesign, columns: Ints | None = None) -> "TimeSolution":
        """Raises `Failure`."""
        basis = conditioned.basis(columns)
        family.require_events(basis.rank)
        likelihood = family.likelihood(basis.columns)
        return cls(basis, likelihood, maximum(likelihood, family.events))

    @property
    def transform(self) -> Floats:
        """From the likelihood's parameters to those for the scaled design's kept columns."""
        return np.asarray(
            linalg.block_diag(self.basis.transform, np.eye(len(self.likelihood.columns) - self.basis.rank))
        )

    @property
    def parameters(self) -> Floats:
        own, rank = self.maximum.parameters, self.basis.rank
        return np.append(self.basis.of_the_design(own[:rank]), own[rank:])


class TimeRegression:
    """Raises `Failure`."""

    def __init__(self, model: Model, sample: Sample, *, sort: bool = False) -> None:
        self.family = family_on(model, sample, sort=sort)
        self.stamp = self.family.sample.stamp()
        self.design, matrix = Design.learn(model.blocks, True, sample, sort=sort)
        self.conditioned, self.width = self.family.conditioned(matrix), matrix.shape[1]

    def predictor(self, kept: Ints, parameters: Floats) -> RiskPredictor:
        return self.family.predictor(self.design, self.conditioned.scaling, kept, parameters, self.conditioned.scaled)

    def _spread(self, solution: TimeSolution) -> Floats:
        """Its parameters, with a zero for each column that it lacks."""
        parameters = np.zeros(self.width + self.family.extra)
        parameters[np.append(solution.basis.kept, np.arange(self.width, len(parameters)))] = solution.parameters
        return parameters

    @cached_property
    def _subsets(self) -> Subsets:
        family, conditioned = self.family, self.conditioned
        likelihood = family.likelihood(conditioned.matrix)
        anchor = likelihood.start()
        if self.width * _EVENTS_PER_COLUMN < family.events:
            with suppress(Failure):
                anchor = self._spread(TimeSolution.of(family, conditioned))
        return Subsets(likelihood, anchor)

    @np.errstate(all="ignore")
    def maxima(self, members: Flags) -> tuple[Floats, Fits]:
        """Per subset of the terms, a parameter for every column, and its fit without the likelihood.

        The plain fit takes over any subset that is aliased, or does not settle.
        """
        family, fits = self.family, Fits.empty(len(members))
        asked = column_flags(members, widths_of(self.design.spans()), True)
        asked[:, 0] = family.has_intercept
        flags = asked & self.conditioned.varies()
        ranks, extra = flags.sum(axis=1), np.ones((len(members), family.extra), dtype=bool)
        parameters, settled = self._subsets.maxima(np.hstack([flags, extra]))
        for member in np.flatnonzero(~settled | (ranks >= family.events)):
            parameters[member] = 0
            try:
                solution = TimeSolution.of(family, self.conditioned, np.flatnonzero(flags[member]))
            except Failure as failure:
                fits.failures.mark(int(member), failure)
                continue
            ranks[member], fits.separated[member] = solution.basis.rank, solution.maximum.separated
            parameters[member] = self._spread(solution)
        fits.k[:], fits.aliased[:] = ranks + family.extra, ranks < asked.sum(axis=1)
        return parameters, fits

    def _pieces(self, count: int) -> list[slice]:
        step = max(_CELLS_AT_ONCE // len(self.family.sample), 1)
        return [slice(start, start + step) for start in range(0, count, step)]

    @np.errstate(all="ignore")
    def score(self, members: Flags) -> Fits:
        parameters, fits = self.maxima(members)
        for some in self._pieces(len(members)):
            fits.loglik[some] = self._subsets.likelihood.logliks(parameters[some])
        few = Failure("too-few-rows.events", {"events": self.family.events})
        fits.failures.mark(too_few_rows(fits.k, self.family.basis.rows), few)
        fits.loglik[fits.failures.any] = np.nan
        fits.set_basis(slice(None), self.family.basis)
        fits.stamps[self.stamp] = 0
        return fits

    @np.errstate(all="ignore")
    def forecasts(self, parameters: Floats, test: Sample) -> Floats:
        """Per row of `maxima`, test row and time."""
        kept, columns = np.arange(self.width), self.conditioned.scaling.apply_in_place(self.design.matrix(test)).T
        predictors = (self.predictor(kept, parameters[some]) for some in self._pieces(len(parameters)))
        return np.concatenate([each.risks(each.coefficients @ columns, test) for each in predictors])


def linearise(family: TimeFamily, matrix: Floats) -> WorkingFit:
    """The slopes are exact. The weights leave out how the rows depend on one another, and on the scale."""
    basis, likelihood, found = TimeSolution.of(family, family.conditioned(matrix))
    if too_few_rows(len(found.parameters), family.basis.rows):
        raise Failure("too-few-rows.events", {"events": family.events})
    slopes, weights = np.zeros((2, len(matrix)))
    with np.errstate(all="ignore"):
        slopes[family.order], weights[family.order] = likelihood.slopes(found.parameters)
    linear = matrix[:, basis.kept] @ basis.of_the_design(found.parameters[: basis.rank])
    residuals = slopes / (weights := np.maximum(weights, _LEAST_WEIGHT))
    rank = basis.rank + (not family.has_intercept)
    return WorkingFit(len(found.parameters), rank, found.loglik, weights, linear + residuals, residuals, False, False)
