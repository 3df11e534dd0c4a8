"""Every kind of model, by name. A package adds one under the entry point `prefect_parsimony.engines`."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from prefect_parsimony.schema.errors import SpecError

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.engine_keys import EngineKeys

ENTRY_POINTS = "prefect_parsimony.engines"
# An entry goes to the first that claims it, after those of other packages.
BUILT_IN = {
    "sklearn": "prefect_parsimony.engines.sklearn.keys:EstimatorKeys",
    "average": "prefect_parsimony.engines.average.keys:AverageKeys",
    "trees": "prefect_parsimony.engines.trees.keys:TreeKeys",
    "penalised": "prefect_parsimony.engines.penalised.keys:PenalisedKeys",
    "arima": "prefect_parsimony.engines.forecasting.keys:ArimaKeys",
    "ets": "prefect_parsimony.engines.forecasting.keys:EtsKeys",
    "theta": "prefect_parsimony.engines.forecasting.keys:ThetaKeys",
    "mixed": "prefect_parsimony.engines.mixed.keys:MixedKeys",
    "zero_inflated": "prefect_parsimony.engines.zero_inflated.keys:ZeroInflatedKeys",
    "additive": "prefect_parsimony.engines.additive.keys:AdditiveKeys",
    "categorical": "prefect_parsimony.engines.categorical.keys:CategoricalKeys",
    "tweedie": "prefect_parsimony.engines.tweedie.keys:TweedieKeys",
    "quasi": "prefect_parsimony.engines.quasi.keys:QuasiKeys",
    "glm": "prefect_parsimony.engines.glm.keys:GlmKeys",
}


@cache
def registered() -> dict[str, type["EngineKeys"]]:
    found = {}
    for name, target in ({point.name: point.value for point in entry_points(group=ENTRY_POINTS)} | BUILT_IN).items():
        try:
            found[name] = resolve_name(target)
        except (ImportError, AttributeError) as error:
            raise SpecError(f"The engine {name} is registered, but its package does not load: {error}.") from None
    return found


def engine_named(name: str) -> "Engine":
    if name not in registered():
        raise SpecError(f"No installed package registers the engine {name}.")
    return registered()[name].engine()
