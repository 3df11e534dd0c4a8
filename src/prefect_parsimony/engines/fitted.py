"""A fitted model: what every engine's `fit` and `restore` give."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample, Stamp
from prefect_parsimony.engines.examination import Checklist, Examination, calibration_curve
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.blocks import in_blocks
from prefect_parsimony.evaluation.likelihood import Likelihood
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding, statement


class Stored(NamedTuple):
    """What `restore` needs beside the model and its design. It holds no training row and no code."""

    state: dict[str, Any]
    """Plain values, which join the keys of model.json."""
    files: dict[str, bytes] = {}


class NamedEstimate(NamedTuple):
    key: frozenset[str]
    """What the coefficient's column is, whatever the model."""
    name: str
    value: float


class Fitted(ABC):
    """A subclass sets the first four attributes and gives `predict` and `store`. A restored one needs only `design`."""

    design: Design
    """Of the fixed terms."""
    stamp: Stamp | None = None
    """Of the rows and response values that the fit really used."""
    df: float | None = None
    """Its size, k."""
    likelihood: Likelihood | None = None
    separated: bool = False
    """Its rows are separated, so its estimates are not those of a maximum likelihood."""
    drifts: bool = False
    """Its likelihood levelled off while some predictions still ran toward certainty."""
    is_singular: bool = False
    """A variance component or a correlation lies on its boundary."""
    keeps_rows: bool = False
    """It holds copies of training rows, so it is never stored."""
    has_memory: bool = False
    """It forecasts from the last response that it has seen, and `after` shows it later ones."""

    @abstractmethod
    def predict(self, sample: Sample) -> Prediction:
        """Only a log density may look at the rows' responses. Raises `Failure` if it cannot predict."""

    @abstractmethod
    def store(self) -> Stored:
        """Raises `DataError` if it cannot be written."""

    def after(self, rows: Sample) -> "Fitted":
        """The same parameters, once the responses of these later rows are known too."""
        return self

    def forecast(self, rows: Sample) -> Prediction:
        """For rows that took no part in the fit. In a forecast, each block of them is predicted from its origin."""
        return in_blocks(self, rows) if rows.context else self.predict(rows)

    def in_new_groups(self, sample: Sample) -> Flags:
        """The rows of a group that a random term has no effect for."""
        return np.zeros(len(sample), dtype=bool)

    def forms(self, model: Model) -> dict[str, str]:
        """By the model's name, what an automatic search settled on, such as ARIMA(0,1,1)."""
        return {}

    def aliased(self) -> list[str]:
        """The columns that are combinations of the others, and were left out."""
        return []

    def estimates(self) -> list[NamedEstimate]:
        """The coefficients, in the columns' own units."""
        return []

    def standard_errors(self) -> Floats | None:
        """Of `estimates`, if the model is true and was not selected."""
        return None

    def pearson_residuals(self, sample: Sample) -> Floats:
        """On the rows that it was fitted to, up to a constant factor unless the engine fixes the variance."""
        mean = self.predict(sample).mean
        if sample.target.classes:  # those of the commonest class against the rest
            event = int(np.bincount(sample.y.astype(int)).argmax())
            return ((sample.y == event) - mean[:, event]) * np.sqrt(sample.prior_weights)
        predicted, observed, weights = sample.target.paired(sample, mean)
        return (observed - predicted) * np.sqrt(weights)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        """For the coefficients, from rows that took no part in the choice. Raises `Failure`."""
        return Intervals(caveat=statement("holdout.estimator"))

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        """A flexible model can fit its own rows exactly, so by default only out-of-fold predictions are used."""
        predicted, observed, weights = curve = calibration_curve(model, sample, folds)
        errors, checks = (observed - predicted) * np.sqrt(weights), Checklist()
        in_blocks = bool(sample.context and sample.context.horizon > 1)
        checks.calibration(predicted, errors / (np.sqrt(np.mean(errors**2)) or 1.0), curve, test=not in_blocks)
        checks.note("keeps-rows", [finding("warning", "keeps-rows", name=model.name)] if self.keeps_rows else [])
        return checks.examination()
