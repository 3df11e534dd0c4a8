"""The engine of quasi-Poisson and quasi-binomial models: a GLM's paths, with likelihoods over one dispersion."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.engine import FastGlm
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import Adopts, Settles
from prefect_parsimony.engines.quasi import results
from prefect_parsimony.engines.quasi.dispersion import floored, of_the_largest
from prefect_parsimony.engines.quasi.fitting import QuasiFit
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.engines.working import Lineariser, WorkingFit
from prefect_parsimony.evaluation.likelihood import QUASI, LikelihoodBasis
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure


class QuasiEngine(Settles, Adopts, FastGlm):
    name = "quasi"

    def _fit(self, model: Model, sample: Sample, *, sort: bool) -> QuasiFit:
        return QuasiFit.of(super()._fit(model, sample, sort=sort))

    def define(self, definition: Definition) -> Model:
        if {entry.family for entry in definition.spec.candidates} >= set(definition.entry.keys_type.links):
            raise SpecError("quasi_poisson and quasi_binomial cannot share one dispersion. Keep one of them.")
        return super().define(definition)

    def settle(self, models: Sequence[Model], sample: Sample) -> Sample:
        """Models are fitted from the widest down, until none that is left could be as large as one that gave it."""
        fits: list[tuple[float, float]] = []
        for width, model in sorted(((_width(model, sample), model) for model in models), key=lambda each: -each[0]):
            if fits and width < max(fits)[0]:
                break
            with suppress(Failure):
                fit = self._fit(model, sample.only(model.columns), sort=False)
                misses = sample.prior_weights @ (sample.observed - fit.solution.mean) ** 2
                if not too_few_rows(fit.rank + 1, len(sample)) and misses > judgement.perfect_below(fit.family, sample):
                    fits.append((fit.rank, floored(fit.own_dispersion, sample)))
        return replace(sample, dispersion=of_the_largest(fits))

    def _dispersion(self, model: Model, sample: Sample) -> float | None:
        """A model that is scored outside a set has its own."""
        return sample.dispersion or self.settle([model], sample).dispersion

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return QUASI

    def fixed_variance(self, model: Model, sample: Sample) -> Literal["poisson", "binomial"] | None:
        return None

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        undivided, dispersion = super().scorer(whole, sample), self._dispersion(whole, sample)

        def scorer(members: Flags) -> Fits:
            fits = undivided(members)
            if dispersion is None:
                fits.failures.mark(slice(None), Failure("too-few-rows.dispersion", {"rows": len(sample)}))
            else:
                fits.loglik[:] /= dispersion
            fits.bases.clear()
            fits.set_basis(slice(None), LikelihoodBasis(QUASI, len(sample)))
            return fits

        return scorer

    def lineariser(self, model: Model, sample: Sample) -> Lineariser:
        undivided, dispersion = super().lineariser(model, sample), self._dispersion(model, sample)

        def fit(matrix: Floats) -> WorkingFit:
            if dispersion is None:
                raise Failure("too-few-rows.dispersion", {"rows": len(sample)})
            found = undivided(matrix)
            return replace(found, loglik=found.loglik / dispersion, weights=found.weights / dispersion)

        return fit

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)


def _width(model: Model, sample: Sample) -> int:
    design = Design(model.blocks, model.intercept, {}, levels_of(model.blocks, sample.columns))
    return sum(map(len, design.spans())) + model.intercept
