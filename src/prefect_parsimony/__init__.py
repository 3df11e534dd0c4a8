"""Choose among statistical models and document the choice.

Prefect imports this module whenever a server starts, so the public names load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from prefect_parsimony.errors import DataError, ParsimonyError, Refused, SpecError

if TYPE_CHECKING:
    from prefect_parsimony.comparison import compare
    from prefect_parsimony.history import load_model
    from prefect_parsimony.pipeline.select import fit, select
    from prefect_parsimony.record import Record
    from prefect_parsimony.spec import Spec

__all__ = [
    "DataError",
    "ParsimonyError",
    "Record",
    "Refused",
    "Spec",
    "SpecError",
    "compare",
    "fit",
    "load_model",
    "select",
]

_HOMES = {
    "Record": "record",
    "Spec": "spec",
    "compare": "comparison",
    "fit": "pipeline.select",
    "load_model": "history",
    "select": "pipeline.select",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
