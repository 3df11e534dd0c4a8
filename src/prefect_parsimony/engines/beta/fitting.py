"""A fitted beta regression, and how well it meets its own assumptions."""

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.beta.likelihood import BetaLikelihood
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_mass.diagnostics import checklist, coefficients
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit
from prefect_parsimony.engines.zero_mass.intervals import intervals
from prefect_parsimony.evaluation.resampling.folds import Folds


class BetaFit(MixtureFit):
    law, link = BetaLikelihood, "logit"

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        checks = checklist(self, model, folds, seed)
        checks.spread(self.predict(sample).mean, self.pearson_residuals(sample))
        return checks.examination(coefficients=list(coefficients(self, sample)), parameters=self.parameters)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return intervals(self, held, unit)
