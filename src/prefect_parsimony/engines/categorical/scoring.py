"""The log-likelihood and k of candidates that share their rows, each fitted from the best one so far."""

from functools import cached_property

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.families import FAMILIES
from prefect_parsimony.engines.categorical.fitting import basis_of
from prefect_parsimony.engines.categorical.newton import ClassSolution, estimate, judged, on_basis
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.engines.working import WorkingFit
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure


class Scorer:
    def __init__(self, whole: Model, sample: Sample) -> None:
        self.whole, self.sample, self.family = whole, sample, FAMILIES[str(whole.family)]
        self.best: ClassSolution | None = None

    @cached_property
    def design(self) -> SharedDesign:
        return SharedDesign(self.whole, self.sample)

    def score(self, members: Flags) -> Fits:
        fits, likelihood_basis = Fits.empty(len(members)), basis_of(self.sample)
        fits.stamps[self.sample.stamp()] = 0
        for position, member in enumerate(members):
            try:
                basis, fits.aliased[position] = self.design.basis(member)
                family = on_basis(self.family, basis, self.sample)
                fits.k[position] = family.size
                solution = self._noted(judged(family, self.best, penalises=True))
                fits.separated[position] = solution.separated
            except Failure as failure:
                fits.failures.mark(position, failure)
            else:
                if likelihood_basis:
                    fits.loglik[position] = solution.loglik
        if likelihood_basis:
            fits.set_basis(slice(None), likelihood_basis)
        return fits

    def linearise(self, matrix: Floats) -> WorkingFit:
        family = on_basis(self.family, Conditioned(matrix, self.whole.intercept).basis(), self.sample)
        if too_few_rows(family.size, len(matrix)) or family.classes == 1:
            raise Failure("too-few-rows", {"rows": len(matrix)})
        solution = estimate(family, self.best)
        if not solution.converged:
            raise Failure("not-converged")
        return family.working_fit(self._noted(solution).point, solution.loglik)

    def _noted(self, solution: ClassSolution) -> ClassSolution:
        if not solution.separated and (self.best is None or solution.loglik > self.best.loglik):
            self.best = solution
        return solution
