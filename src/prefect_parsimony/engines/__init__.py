"""The kinds of model, and the names in `public` with which a package adds one.

Every spec reads the registry and each engine's keys, so those names load on first use, and `EngineKeys` by itself.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prefect_parsimony.engines.public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if not name[:1].isupper():  # as when an import looks for a submodule
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "prefect_parsimony.schema.spec.engine_keys" if name == "EngineKeys" else f"{__name__}.public"
    return getattr(import_module(home), name)
