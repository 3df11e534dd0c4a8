"""One model of a censored time fitted to one set of rows, with its checks and its intervals."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import Contributions, Explains
from prefect_parsimony.engines.examination import Checklist, Examination
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.intervals import Intervals, Sandwich, estimable_columns, t_intervals
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.survival import proportional_hazards
from prefect_parsimony.engines.survival.families import CoxFamily, TimeDesign, TimeFamily, family_on
from prefect_parsimony.engines.survival.predictors import AcceleratedPredictor, RiskPredictor
from prefect_parsimony.engines.survival.regression import TimeRegression, TimeSolution
from prefect_parsimony.evaluation.likelihood import Likelihood
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.trust import Coefficient


class RiskFit(Explains, HasLinearTerms, Fitted):
    """A predictor as it was just fitted, with the row-sized arrays that its checks need."""

    def __init__(self, predictor: RiskPredictor, family: TimeFamily, scaled: Floats) -> None:
        self.predictor, self.family, self.scaled = predictor, family, scaled
        self.design, self.stamp = predictor.design, family.sample.stamp()

    def predict(self, sample: Sample) -> Prediction:
        return self.predictor.predict(sample)

    def store(self) -> Stored:
        return self.predictor.store()

    def estimates(self) -> list[NamedEstimate]:
        return self.predictor.estimates()

    def linear_terms(self) -> LinearTerms | None:
        return self.predictor.linear_terms()

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        return self.predictor.contributions(sample, background)

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        checks, own = Checklist(super().examine(model, sample, folds, seed)), self.predictor
        if isinstance(self.family, CoxFamily) and len(own.kept) and not self.separated:
            likelihood = self.family.likelihood(self.family.sets.centred(self.scaled.T[own.kept]).T)
            proportional_hazards.check(checks, self.family, likelihood, own)
        sizes = own.coefficients * self.scaled[:, own.kept].std(axis=0)
        coefficients = [
            Coefficient(term=term, estimate=estimate, standardised=size if column else None)
            for (_, term, estimate), column, size in zip(self.estimates(), own.kept, sizes, strict=True)
        ]
        parameters = {"scale": float(own.scale)} if isinstance(own, AcceleratedPredictor) else {}
        return checks.examination(coefficients=coefficients, parameters=parameters)


@dataclass(frozen=True, eq=False)
class _Estimation:
    """How the coefficients, in the columns' own units, depend on the likelihood's parameters."""

    family: TimeFamily
    conditioned: TimeDesign
    solution: TimeSolution

    def solver(self) -> tuple[Floats, Floats]:
        """The matrix that turns a gradient into a change of those coefficients, and their variances."""
        (basis, likelihood, found), solution = self.solution, self.solution
        to_raw = self.conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)]
        jacobian = to_raw @ self.family.jacobian(solution.parameters) @ solution.transform
        solver = np.linalg.solve(likelihood.information(found.parameters), jacobian.T).T
        return solver, np.vecdot(solver, jacobian)


class LikelihoodFit(RiskFit):
    """Raises `Failure`."""

    def __init__(self, model: Model, sample: Sample, *, sort: bool = False) -> None:
        regression = TimeRegression(model, sample, sort=sort)
        family, conditioned = regression.family, regression.conditioned
        solution = TimeSolution.of(family, conditioned)
        super().__init__(regression.predictor(solution.basis.kept, solution.parameters), family, conditioned.scaled)
        self.estimation, found = _Estimation(family, conditioned, solution), solution.maximum
        self.df, self.separated = len(found.parameters), found.separated
        self.likelihood = Likelihood(found.loglik, family.basis)

    def aliased(self) -> list[str]:
        return self.predictor.aliased()

    def standard_errors(self) -> Floats | None:
        return None if self.separated else np.sqrt(self.estimation.solver()[1])

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        checks, basis = Checklist(super().examine(model, sample, folds, seed)), self.estimation.solution.basis
        checks.collinearity(self.design, basis)
        checks.events(self.family.events, basis.rank - self.family.has_intercept)
        return checks.examination()

    def intervals(self, held: Sample, unit: str) -> Intervals:
        """Refit with the columns that the training rows defined, under Lin and Wei's (1989) sandwich."""
        sandwich = Sandwich(held, unit)
        if refusal := sandwich.refusal():
            return refusal
        family, kept = family_on(self.family.model, held), self.predictor.kept
        conditioned = family.conditioned(self.design.matrix(held))
        basis, likelihood, found = solution = TimeSolution.of(family, conditioned, kept)
        if found.separated:
            raise Failure("separation")
        solver, own = _Estimation(family, conditioned, solution).solver()
        influences = np.zeros((basis.rank, len(held)))
        influences[:, family.order] = solver @ likelihood.scores(found.parameters) * len(held)
        variances, freedoms = sandwich.of_means(influences)
        # No variance is taken to be less than the model's own.
        ses = np.sqrt(np.maximum(variances, own) * estimable_columns(conditioned, basis, kept))
        refitted = family.predictor(
            self.design, conditioned.scaling, basis.kept, solution.parameters, conditioned.scaled
        )
        found_again = refitted.estimates()
        rows = t_intervals(
            [each.name for each in found_again], np.array([each.value for each in found_again]), ses, freedoms
        )
        return Intervals.of(sandwich.errors, rows, (each.name for each in self.estimates()))
