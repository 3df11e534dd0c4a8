"""One GLM fitted to one set of rows, the plain way."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Basis, Conditioned, Scaling
from prefect_parsimony.data.formulas.coded import Coded
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.levelled import LevelBasis, LevelColumns
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.examination import Checklist, Examination, calibration_curve
from prefect_parsimony.engines.glm import diagnostics
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.intervals import intervals
from prefect_parsimony.engines.glm.irls import Solution, information_of, leverage_of, working_regression
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.glm.separation import estimate
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.likelihood import DENSITY, PROBABILITY, Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding


@dataclass(eq=False)
class GlmFit(LinearPredictor):
    """A GLM as it was just fitted, with the row-sized arrays that its diagnostics need."""

    sample: Sample
    basis: Basis
    solution: Solution

    def __post_init__(self) -> None:
        self.stamp, self.df = self.sample.stamp(), self.rank + self.family.extra_parameters
        self.separated, self.drifts = self.solution.separated, self.family.discrete and self.solution.drifting

    @property
    def rank(self) -> float:
        """The degrees of freedom of the mean."""
        return self.basis.rank

    def leverage(self) -> Floats:
        columns = self.basis.columns
        if self.family.least_squares and self.sample.weights is None and not isinstance(columns, LevelColumns):
            return self.basis.leverage
        return leverage_of(columns, working_regression(self.family, self.sample, self.solution)[0])

    def standard_errors(self) -> Floats | None:
        """As R's summary gives them, with Pearson's dispersion where the family has one."""
        if self.separated:
            return None
        weights, _ = working_regression(self.family, self.sample, self.solution)
        inverse = np.linalg.pinv(information_of(self.basis.columns, weights), hermitian=True)
        to_raw = self.scaling.to_raw()[np.ix_(self.kept, self.kept)] @ self.basis.transform
        pearson = self.pearson_residuals(self.sample)
        dispersion = 1.0 if self.family.discrete else pearson @ pearson / max(len(pearson) - self.rank, 1)
        return np.asarray(np.sqrt(dispersion * ((to_raw @ inverse) * to_raw).sum(axis=1)))

    def column_variances(self) -> Floats:
        return diagnostics.column_variances(self.basis)

    @cached_property
    def likelihood(self) -> Likelihood | None:  # type: ignore[override]
        """Only on demand, since the fit to a fold never needs it."""
        basis = basis_of(self.family, self.sample)
        return basis and Likelihood(loglik_of(self.family, self.sample, self.solution), basis)

    def pearson_residuals(self, sample: Sample) -> Floats:
        return pearson_residuals(self.family, sample, self.solution)

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        sample, family, solution, checks = self.sample, self.family, self.solution, Checklist()
        dispersion, pearson = dispersion_of(family, solution), self.pearson_residuals(sample)
        standardised = pearson if family.discrete else pearson / np.sqrt(np.mean(pearson**2))
        means, leverage = family.response_mean(solution.mean, self.log_variance), self.leverage()
        curve = sample.target.paired(sample, means) if family.least_squares else calibration_curve(model, sample, folds)
        checks.calibration(means, standardised, curve, test=not sample.context)
        checks.collinearity(self.design, self.basis)
        checks.influence(sample, diagnostics.cook_distances(standardised, leverage, self.rank))
        if not isinstance(sample.target, Event):
            checks.shape(diagnostics.quantile_residuals(family, sample, solution.mean, dispersion, seed))
            if not family.discrete:
                checks.spread(means, standardised)
        if family.discrete:
            checks.events(diagnostics.events(family, sample), self.rank - model.intercept)
        if self.likelihood and not self.separated:
            k = self.rank + family.extra_parameters
            penalty = diagnostics.takeuchi_penalty(family, sample, solution.mean, dispersion, pearson, leverage)
            found = [finding("warning", "misspecified", penalty=penalty, k=k)] if penalty > max(1.5 * k, k + 2) else []
            checks.note("misspecified", found, takeuchi=penalty)
        coefficients = self.reported(self.column_variances())
        return checks.examination(coefficients=coefficients, dispersion=dispersion if family.extra_parameters else None)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return intervals(self, held, unit)


class Prepared(NamedTuple):
    design: Design
    scaling: Scaling
    basis: Basis

    @classmethod
    def of(cls, design: Design, matrix: Floats) -> "Prepared":
        conditioned = Conditioned(matrix, design.intercept)
        return cls(design, conditioned.scaling, conditioned.basis())

    @classmethod
    def learn(cls, model: Model, sample: Sample, *, sort: bool = False) -> "Prepared":
        design = Design.with_levels(model.blocks, model.intercept, sample, sort=sort)
        if (coded := Coded.of(design, sample)) and coded.codes.min() >= 0:
            means = coded.means()
            if found := LevelBasis.of(coded.others, coded.codes, coded.span):
                return cls(replace(design, means=means), found[1], found[0])
        return cls.of(*design.with_means(sample))


def solve(family: Family, prepared: Prepared, sample: Sample) -> GlmFit:
    design, scaling, basis = prepared
    solution = estimate(family, basis, sample)
    if not (solution.converged or (family.discrete and solution.drifting)):
        raise Failure("not-converged")
    return GlmFit(
        family=family,
        design=design,
        scaling=scaling,
        kept=basis.kept,
        coefficients=basis.of_the_design(solution.coefficients),
        log_variance=family.log_variance(sample, solution.mean).item(),
        dispersion=dispersion_of(family, solution),
        sample=sample,
        basis=basis,
        solution=solution,
    )


def likelihood_kind(family: Family, weighted: bool) -> str | None:
    if not family.has_likelihood(weighted):
        return None
    return PROBABILITY if family.discrete else DENSITY


def basis_of(family: Family, sample: Sample) -> LikelihoodBasis | None:
    kind = likelihood_kind(family, sample.weights is not None)
    return LikelihoodBasis(kind, len(sample)) if kind else None


def dispersion_of(family: Family, solution: Solution) -> float:
    return solution.alpha if family.discrete else solution.deviance / len(solution.mean)


def loglik_of(family: Family, sample: Sample, solution: Solution) -> float:
    lacking = family.rounded_off(family.modelled(sample), sample.prior_weights, solution.eta, solution.mean)
    return float(family.logliks(sample, solution.mean, dispersion_of(family, solution)).sum() + lacking)


def pearson_residuals(family: Family, sample: Sample, solution: Solution) -> Floats:
    """(y - mean) / sqrt(V(mean) / w)."""
    spread = np.sqrt(family.variance(solution.mean, solution.alpha) / sample.prior_weights)
    return (family.modelled(sample) - solution.mean) / spread


def fixed_variance(family: Family, sample: Sample) -> Literal["poisson", "binomial"] | None:
    """One trial cannot be overdispersed, and weights have no scale of their own."""
    if not family.discrete or family.has_alpha or sample.weights is not None:
        return None
    if family.largest_mean > 1:
        return "poisson"
    return "binomial" if sample.trials is not None and (sample.trials > 1).any() else None
