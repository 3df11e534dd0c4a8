"""A fitted quasi-likelihood model: a GLM's means, without a distribution."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.glm.fitting import GlmFit, loglik_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.quasi.diagnostics import examine, over_dispersion
from prefect_parsimony.engines.quasi.dispersion import floored, pearson_dispersion
from prefect_parsimony.evaluation.likelihood import QUASI, Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.resampling.folds import Folds


@dataclass(eq=False)
class QuasiFit(GlmFit):
    @classmethod
    def of(cls, fit: GlmFit) -> "QuasiFit":
        """A GLM without a `dispersion` predicts a mean alone."""
        return replace(cls(**{field.name: getattr(fit, field.name) for field in fields(fit)}), dispersion=None)

    @cached_property
    def own_dispersion(self) -> float:
        return pearson_dispersion(self.pearson_residuals(self.sample), self.rank)

    @cached_property
    def likelihood(self) -> Likelihood | None:  # type: ignore[override]
        if len(self.sample) <= self.rank:
            return None
        dispersion = self.sample.dispersion or floored(self.own_dispersion, self.sample)
        loglik = loglik_of(self.family, self.sample, self.solution)
        return Likelihood(loglik / dispersion, LikelihoodBasis(QUASI, len(self.sample))) if dispersion else None

    def standard_errors(self) -> Floats | None:
        own = super().standard_errors()
        return None if own is None else own * self.own_dispersion**0.5

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        examined = examine(replace(self, sample=over_dispersion(self.sample, self.own_dispersion)), model, folds, seed)
        return examined.stating(dispersion=self.own_dispersion)
