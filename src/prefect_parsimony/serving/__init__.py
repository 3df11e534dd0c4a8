"""The model in force: storing it, predicting with it and replacing it."""

from prefect_parsimony.serving.review import Previous, Review, review
from prefect_parsimony.serving.stored import Predictions, StoredModel

__all__ = ["Predictions", "Previous", "Review", "StoredModel", "review"]
