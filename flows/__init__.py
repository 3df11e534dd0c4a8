"""The Prefect flow. It loads on first use, so that the embedded server can start while the statistics are imported."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prefect_parsimony.flows.selection import select_model

__all__ = ["select_model"]


def __getattr__(name: str) -> Any:
    if name != "select_model":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from prefect_parsimony.flows.selection import select_model

    return select_model
