"""The engines and losses that a spec may name. They lie in later layers or other packages, and are found by name."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any, Literal

from prefect_parsimony.schema.errors import SpecError

Kind = Literal["engines", "losses"]
_BUILT_IN = {
    "engines": "prefect_parsimony.engines.registry:BUILT_IN",
    "losses": "prefect_parsimony.evaluation.losses.registry:BUILT_IN",
}


@cache
def registered(kind: Kind) -> dict[str, str]:
    """By name, where each is. Those under the entry point `prefect_parsimony.<kind>` come first."""
    others = {point.name: point.value for point in entry_points(group=f"prefect_parsimony.{kind}")}
    return others | dict(resolve_name(_BUILT_IN[kind]))


@cache
def load(kind: Kind, name: str) -> Any:
    if name not in registered(kind):
        raise SpecError(f"No installed package registers {name} among the {kind}.")
    try:
        return resolve_name(registered(kind)[name])
    except (ImportError, AttributeError) as error:
        raise SpecError(f"{name} is registered among the {kind}, but its package does not load: {error}.") from None
