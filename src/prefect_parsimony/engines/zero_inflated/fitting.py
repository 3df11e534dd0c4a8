"""A fitted zero-inflated model."""

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_inflated.diagnostics import examine
from prefect_parsimony.engines.zero_inflated.likelihood import ZeroInflatedLikelihood
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit
from prefect_parsimony.engines.zero_mass.intervals import intervals
from prefect_parsimony.evaluation.resampling.folds import Folds


class ZeroInflatedFit(MixtureFit):
    law = ZeroInflatedLikelihood

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        return examine(self, model, folds, seed)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return intervals(self, held, unit)
