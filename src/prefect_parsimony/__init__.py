"""Choose among statistical models and document the choice.

Prefect imports this module whenever a server starts, so the public names load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from prefect_parsimony.schema.errors import DataError, ParsimonyError, Refused, SpecError

if TYPE_CHECKING:
    from prefect_parsimony.production.jobs import fit, select
    from prefect_parsimony.production.loading import load_model
    from prefect_parsimony.production.out_of_fold import out_of_fold
    from prefect_parsimony.schema.record import Record
    from prefect_parsimony.schema.spec import Spec
    from prefect_parsimony.selection.comparison import compare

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
    "out_of_fold",
    "select",
]

_HOMES = {
    "Record": "schema.record",
    "Spec": "schema.spec",
    "compare": "selection.comparison",
    "fit": "production.jobs",
    "load_model": "production.loading",
    "out_of_fold": "production.out_of_fold",
    "select": "production.jobs",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
