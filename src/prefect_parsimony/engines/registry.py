"""Every kind of model, by name. A package adds one under the entry point `prefect_parsimony.engines`."""

from typing import TYPE_CHECKING

from prefect_parsimony.schema import plugins

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec import CandidateSpec

# An entry goes to the first that claims it, after those of other packages.
BUILT_IN = {
    "sklearn": "prefect_parsimony.engines.sklearn.keys:EstimatorKeys",
    "average": "prefect_parsimony.engines.average.keys:AverageKeys",
    "trees": "prefect_parsimony.engines.trees.keys:TreeKeys",
    "penalised_cox": "prefect_parsimony.engines.survival.keys:PenalisedCoxKeys",
    "penalised": "prefect_parsimony.engines.penalised.keys:PenalisedKeys",
    "arima": "prefect_parsimony.engines.forecasting.keys:ArimaKeys",
    "ets": "prefect_parsimony.engines.forecasting.keys:EtsKeys",
    "theta": "prefect_parsimony.engines.forecasting.keys:ThetaKeys",
    "structural": "prefect_parsimony.engines.forecasting.keys:StructuralKeys",
    "pretrained": "prefect_parsimony.engines.forecasting.keys:PretrainedKeys",
    "pooled": "prefect_parsimony.engines.pooled.keys:PooledKeys",
    "mixed": "prefect_parsimony.engines.mixed.keys:MixedKeys",
    "zero_inflated": "prefect_parsimony.engines.zero_inflated.keys:ZeroInflatedKeys",
    "cox": "prefect_parsimony.engines.survival.keys:CoxKeys",
    "accelerated": "prefect_parsimony.engines.survival.keys:AcceleratedKeys",
    "additive": "prefect_parsimony.engines.additive.keys:AdditiveKeys",
    "categorical": "prefect_parsimony.engines.categorical.keys:CategoricalKeys",
    "tweedie": "prefect_parsimony.engines.tweedie.keys:TweedieKeys",
    "beta": "prefect_parsimony.engines.beta.keys:BetaKeys",
    "quasi": "prefect_parsimony.engines.quasi.keys:QuasiKeys",
    "glm": "prefect_parsimony.engines.glm.keys:GlmKeys",
}


def engine_named(name: str) -> "Engine":
    return plugins.load("engines", name).engine()


def engine_for(entry: "CandidateSpec") -> "Engine":
    return entry.keys_type.engine()
