"""What evaluation asks of a model. The engines' models and fits offer all of it."""

from typing import Protocol

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.prediction import Need, Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold


class FittedLike(Protocol):
    has_memory: bool

    def predict(self, sample: Sample) -> Prediction: ...

    def after(self, rows: Sample) -> "FittedLike": ...


class ModelLike(Protocol):
    def fit(self, sample: Sample) -> FittedLike: ...

    def out_of_fold(self, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold: ...
