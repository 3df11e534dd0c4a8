"""The engine of Tweedie models, with a log link. Weights are precisions, so a weighted fit has a likelihood."""

from dataclasses import replace
from typing import Any

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.tweedie import results
from prefect_parsimony.engines.tweedie.fitting import TweedieFit
from prefect_parsimony.engines.tweedie.likelihood import TweedieLikelihood
from prefect_parsimony.engines.tweedie.sql import TweedieSql
from prefect_parsimony.engines.zero_mass.engine import MixtureEngine
from prefect_parsimony.evaluation.likelihood import MIXTURE


class TweedieEngine(TweedieSql, MixtureEngine):
    name = "tweedie"
    fit_type = TweedieFit

    def row_likelihood(self, model: Model, sample: Sample) -> TweedieLikelihood:
        return TweedieLikelihood(sample)

    def define(self, definition: Definition) -> Model:
        return replace(super().define(definition), link="log")

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return MIXTURE

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)

    def effort(self, model: Model) -> float:
        return 10
