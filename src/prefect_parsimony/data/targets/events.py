"""Responses whose prediction is a probability: an event, and successes among trials."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.targets.base import MOST, Claims, Target
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.record.explanation import Accuracy, Quality

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample

LEAST_PROBABILITY = 1e-15
_LARGE_RATIO = 2.0  # of the odds of a rare event, whose gap is small beside its standard deviation


@dataclass(frozen=True)
class _Binomial(Target):
    predicts = "probability"

    def outcomes(self, sample: "Sample") -> Ints:
        return np.where(sample.observed == 1, MOST, super().outcomes(sample))

    def _differ_in_ratio(self, one: float, other: float) -> bool:
        low, high = sorted((one, other))
        return high * (1 - low) > _LARGE_RATIO * low * (1 - high)

    def adds_up(self, sample: "Sample", counted: bool) -> bool:
        return True

    def errors(self, sample: "Sample", predicted: Floats) -> Floats:
        """The Brier score of one trial."""
        return (sample.observed - predicted) ** 2 + sample.observed * (1 - sample.observed)

    def claims(self, sample: "Sample", predicted: Floats, counted: bool) -> Claims:
        variance = predicted * (1 - predicted) / (1.0 if sample.trials is None else sample.trials)
        return Claims(sample.observed, predicted, variance, np.ones(len(sample)))


@dataclass(frozen=True)
class Successes(_Binomial):
    kind = "successes"
    measures = ("actual", "predicted", "misfit", "ranking", "calibration")

    def headline(self, accuracy: Accuracy) -> Quality | None:
        return Quality(measure="points", value=100 * accuracy.misfit.mae) if accuracy.misfit else None


@dataclass(frozen=True)
class Event(_Binomial):
    """`y` is 1 for the event and 0 for its absence. With an exposure, it is the hazard that is proportional."""

    kind = "binary"
    measures = ("actual", "predicted", "ranking", "calibration")

    def stratum_sizes(self, sample: "Sample") -> Ints:
        return np.bincount(sample.y.astype(int), minlength=2)

    def sizes(self, sample: "Sample") -> None:
        return None

    def _p_value(self, some: "Sample", others: "Sample") -> float:
        return float(scipy.stats.fisher_exact([self.stratum_sizes(rows) for rows in (some, others)]).pvalue)

    def baseline(self, train: "Sample", test: "Sample") -> Floats:
        """With an exposure, at the hazard that expects as many events as the training rows have."""
        if train.exposure is None or test.exposure is None or before_format(3):
            return super().baseline(train, test)
        if train.y.min() == train.y.max():
            return np.full(len(test), train.y[0])
        weights, unit = train.prior_weights / train.prior_weights.sum(), train.exposure.mean()
        spared, relative = float(weights @ (1 - train.y)), train.exposure / unit
        survival = scipy.optimize.brentq(lambda each: weights @ each**relative - spared, 0, 1, xtol=1e-300, disp=False)
        return np.asarray(1 - survival ** (test.exposure / unit))

    def amounts(self, sample: "Sample") -> Floats | None:
        return super().amounts(sample) if sample.exposure is None or before_format(3) else None

    def _at_exposure(self, mean: Floats, relative: Floats) -> Floats:
        """This expects too few events where exposures differ, and serves only to repeat runs before format 3."""
        return np.asarray(1 - (1 - np.clip(mean, 0, 1)) ** relative)

    def rates(self, sample: "Sample", predicted: Floats) -> Floats:
        return super().rates(sample, -np.log(np.maximum(1 - predicted, LEAST_PROBABILITY)))

    def headline(self, accuracy: Accuracy) -> Quality | None:
        """An exposure alone ranks events, so only rates show what the predictors add."""
        if accuracy.bands and accuracy.has_exposure:
            return Quality(measure="lift", value=accuracy.bands[-1].lift)
        return Quality(measure="auc", value=accuracy.ranking.auc) if accuracy.ranking else None
