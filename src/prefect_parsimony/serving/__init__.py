"""The model in force: storing it, predicting with it and replacing it."""

from prefect_parsimony.serving.stored import Predictions, StoredModel
from prefect_parsimony.serving.succession import Previous, Succession, review

__all__ = ["Predictions", "Previous", "StoredModel", "Succession", "review"]
