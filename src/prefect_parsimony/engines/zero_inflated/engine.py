"""The engine of zero-inflated counts. A search varies the count part, and keeps the zero part as it is written."""

from dataclasses import replace
from typing import Any, Literal

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_inflated import results
from prefect_parsimony.engines.zero_inflated.fitting import ZeroInflatedFit
from prefect_parsimony.engines.zero_inflated.likelihood import ZeroInflatedLikelihood
from prefect_parsimony.engines.zero_inflated.sql import ZeroInflatedSql
from prefect_parsimony.engines.zero_mass.engine import MixtureEngine
from prefect_parsimony.evaluation.likelihood import PROBABILITY
from prefect_parsimony.schema.spec import CandidateSpec


class ZeroInflatedEngine(ZeroInflatedSql, MixtureEngine):
    name = "zero_inflated"
    fit_type = ZeroInflatedFit

    def row_likelihood(self, model: Model, sample: Sample) -> ZeroInflatedLikelihood:
        return ZeroInflatedLikelihood(sample, has_alpha=model.family == "negative_binomial")

    def further_parts(self, model: Model) -> list[Model]:
        intercept = not model.params["zero"].startswith("~ 0 + ")
        return [replace(model, blocks=model.other_blocks, other_blocks=(), intercept=intercept)]

    def define(self, definition: Definition) -> Model:
        """`zero` is kept with its terms written out."""
        model, entry = super().define(definition), definition.entry
        zero = super().right_side(replace(model, blocks=model.other_blocks, intercept=definition.formulas[1].intercept))
        name = model.name if entry.name or entry.search else f"{model.name} | {zero}"
        return replace(model, name=name, family=entry.family or "poisson", link="log", params={"zero": f"~ {zero}"})

    def constant(self, model: Model) -> Model:
        return replace(model, blocks=(), other_blocks=(), intercept=True, params={"zero": "~ 1"})

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return f"zero-inflated {model.family}"

    def right_side(self, model: Model) -> str:
        return f"{super().right_side(model)} | {model.params['zero'].removeprefix('~ ')}"

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return None if weighted else PROBABILITY

    def fixed_variance(self, model: Model, sample: Sample) -> Literal["poisson", "binomial"] | None:
        return "poisson" if model.family == "poisson" and sample.weights is None else None

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)

    def effort(self, model: Model) -> float:
        return 4 if model.family == "poisson" else 8
