"""One model fitted to one set of rows, the plain way, and its predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prefect_parsimony.arrays import Floats, Ints
from prefect_parsimony.formulas.design import Design
from prefect_parsimony.models import estimators
from prefect_parsimony.models.conditioning import Basis, Conditioned, Scaling
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.irls import Solution, maximise
from prefect_parsimony.models.model import Model
from prefect_parsimony.sample import Sample

# Separated training rows push predictions to zero or one. They stop here, so that a miss costs much but not all.
SEPARATED_FLOOR = 1e-8


@dataclass(frozen=True, eq=False)
class FittedFormula:
    family: Family
    design: Design
    scaling: Scaling
    kept: Ints
    coefficients: Floats
    """Of the scaled design's kept columns."""
    log_variance: float = 0.0
    """For a lognormal model, the variance of ln y about its fit."""
    separated: bool = False

    def predict(self, sample: Sample) -> Floats:
        """The mean response; with trials, the probability of success."""
        matrix = self.scaling.apply_in_place(self.design.matrix(sample))
        with np.errstate(all="ignore"):
            mean = self.family.link.mean(matrix[:, self.kept] @ self.coefficients + sample.offset)
            if self.family.name == "lognormal":
                return np.exp(mean + self.log_variance / 2)
        if self.separated:
            return np.clip(mean, SEPARATED_FLOOR, 1 - SEPARATED_FLOOR if self.family.name == "binomial" else np.inf)
        return mean

    def named_coefficients(self) -> dict[str, float]:
        """In the columns' own units, without the aliased ones."""
        names = self.design.names()
        raw = self.scaling.to_raw()[np.ix_(self.kept, self.kept)] @ self.coefficients
        return {names[column]: float(value) for column, value in zip(self.kept, raw, strict=True)}


@dataclass(frozen=True, eq=False)
class FittedEstimator:
    design: Design
    scaling: Scaling
    estimator: Any
    keeps_rows: bool = False
    """It holds copies of training rows, as nearest neighbours and support vectors do."""

    def predict(self, sample: Sample) -> Floats:
        return estimators.predict(self.estimator, self.scaling.apply_in_place(self.design.matrix(sample)), sample)


Fitted = FittedFormula | FittedEstimator


@dataclass(frozen=True, eq=False)
class Workings:
    """A fitted formula together with the row-sized arrays behind it."""

    fitted: FittedFormula
    basis: Basis
    solution: Solution


def fit(model: Model, sample: Sample) -> Fitted:
    """Learn everything from these rows alone. Raises `Failure` if they give no predictions."""
    if model.family is None:
        return fit_estimator(model, sample)
    return solve(model.family, *Design.learn(model.blocks, model.intercept, sample), sample).fitted


def fit_estimator(model: Model, sample: Sample) -> FittedEstimator:
    """Every column is standardised on these rows, so that no penalty or distance depends on units."""
    design, matrix = Design.learn(model.blocks, model.intercept, sample)
    with np.errstate(all="ignore"):
        spread = matrix.std(axis=0)
    if not np.isfinite(spread).all():
        raise Failure("not-converged.overflow")
    scaling = Scaling(matrix.mean(axis=0), np.where(np.ptp(matrix, axis=0) > 0, spread, 1.0))
    estimator = estimators.fit(model, scaling.apply_in_place(matrix), sample)
    return FittedEstimator(design, scaling, estimator, estimators.keeps_rows(estimator, matrix))


def work_through(model: Model, sample: Sample) -> Workings:
    """`fit` for a model with a family, with the workings kept and the coefficients coded for people to read."""
    assert model.family
    return solve(model.family, *Design.learn(model.blocks, model.intercept, sample, sort=True), sample)


def solve(family: Family, design: Design, matrix: Floats, sample: Sample) -> Workings:
    conditioned = Conditioned(matrix, design.intercept)
    basis = conditioned.basis()
    solution = maximise(family, basis, sample)
    separated = family.discrete and solution.drifting
    if not (solution.converged or separated):
        raise Failure("not-converged")
    log_variance = float(np.mean((np.log(sample.y) - solution.mean) ** 2)) if family.name == "lognormal" else 0.0
    coefficients = basis.transform @ solution.coefficients
    fitted = FittedFormula(family, design, conditioned.scaling, basis.kept, coefficients, log_variance, separated)
    return Workings(fitted, basis, solution)


def dispersion_of(family: Family, solution: Solution) -> float:
    return solution.alpha if family.discrete else solution.deviance / len(solution.mean)


def loglik_of(family: Family, sample: Sample, solution: Solution) -> float:
    return float(family.logliks(sample, solution.mean, dispersion_of(family, solution)).sum())
