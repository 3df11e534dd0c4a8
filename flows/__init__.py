"""The Prefect flows. Each loads on first use, so that the embedded server starts while the statistics are imported."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prefect_parsimony.flows.monitoring import monitor_model
    from prefect_parsimony.flows.review import review_model
    from prefect_parsimony.flows.scoring import score_model
    from prefect_parsimony.flows.selection import select_model

__all__ = ["monitor_model", "review_model", "score_model", "select_model"]
_MODULES = {
    "monitor_model": "monitoring",
    "review_model": "review",
    "score_model": "scoring",
    "select_model": "selection",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
