"""The model in force: storing it, predicting with it and replacing it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from prefect_parsimony.production.models.stored import Predictions, StoredModel

if TYPE_CHECKING:
    from prefect_parsimony.production.review.reviewing import Previous, Review, review

__all__ = ["Predictions", "Previous", "Review", "StoredModel", "review"]


def __getattr__(name: str) -> Any:
    """A review needs the whole procedure, which a prediction should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.reviewing"), name)
