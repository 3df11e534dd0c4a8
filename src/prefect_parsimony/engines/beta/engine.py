"""The engine of beta regressions, with the logit link and one precision, as betareg has them."""

from dataclasses import replace
from typing import Any, Literal

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.beta.fitting import BetaFit
from prefect_parsimony.engines.beta.likelihood import BetaLikelihood
from prefect_parsimony.engines.beta.sql import BetaSql
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_mass.engine import MixtureEngine
from prefect_parsimony.evaluation.likelihood import DENSITY
from prefect_parsimony.schema.spec import CandidateSpec


class BetaEngine(BetaSql, MixtureEngine):
    name = "beta"
    honours = frozenset({"weights"})
    fit_type = BetaFit

    def row_likelihood(self, model: Model, sample: Sample) -> BetaLikelihood:
        return BetaLikelihood(sample)

    def define(self, definition: Definition) -> Model:
        return replace(super().define(definition), link="logit")

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return DENSITY

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        return "number"

    def default_loss(self, model: Model) -> str | None:
        return "squared_error"

    def adopt(self, name: str | None, result: Any) -> None:
        return None

    def effort(self, model: Model) -> float:
        return 5
