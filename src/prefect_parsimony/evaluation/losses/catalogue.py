"""The built-in losses of a predicted mean."""

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses import baseline
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.censored import CensoredBrier
from prefect_parsimony.evaluation.resampling.folds import Folds


class SquaredError(Loss):
    name, squared = "squared_error", True

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return (y - predicted) ** 2


class AbsoluteError(Loss):
    """Its best constant is the median."""

    name = "absolute_error"

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return np.abs(y - predicted)

    def baseline(self, train: Sample, test: Sample) -> Floats:
        return baseline.median_for(train, test)

    def baseline_out_of_fold(self, sample: Sample, folds: Folds) -> Floats:
        return baseline.medians_out_of_fold(sample, folds)


class PoissonDeviance(Loss):
    name, safer = "poisson_deviance", "squared_error"

    @classmethod
    def suited(cls, sample: Sample) -> Loss | None:
        return super().suited(sample) if (sample.observed >= 0).all() else None

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        """2 (y ln(y / mean) - y + mean)."""
        return np.asarray(2 * special.kl_div(y, predicted))


class GammaDeviance(Loss):
    name, safer = "gamma_deviance", "squared_error"

    @classmethod
    def suited(cls, sample: Sample) -> Loss | None:
        return super().suited(sample) if (sample.observed > 0).all() else None

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return 2 * ((y - predicted) / predicted - np.log(y / predicted))


class LogLoss(Loss):
    name, scores, safer = "log_loss", ("probability",), "brier"

    @classmethod
    def suited(cls, sample: Sample) -> Loss | None:
        return super().suited(sample) or _ClassLogLoss.suited(sample)

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        if np.all((y == 0) | (y == 1)):  # one logarithm a row, and NumPy's, which is several times as fast
            losses = -np.log(np.abs(1 - y - predicted))
        else:
            losses = -special.xlogy(y, predicted) - special.xlog1py(1 - y, -predicted)
        return np.where((predicted >= 0) & (predicted <= 1), losses, np.nan)


class _ClassLogLoss(Loss):
    name, scores, safer = "log_loss", ("probabilities",), "brier"

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return -np.log(predicted[..., np.arange(len(y)), y.astype(int)])


class Brier(SquaredError):
    name, scores = "brier", ("probability",)

    @classmethod
    def suited(cls, sample: Sample) -> Loss | None:
        return super().suited(sample) or _ClassBrier.suited(sample) or CensoredBrier.suited(sample)


class _ClassBrier(Loss):
    """The squared errors of all the probabilities are summed, as Brier (1950) did."""

    name, scores = "brier", ("probabilities",)

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return np.asarray(((np.eye(predicted.shape[-1])[y.astype(int)] - predicted) ** 2).sum(axis=-1))


class Auc(Loss):
    """1 - AUC: the share of pairs of an event and a non-event that are ranked wrongly (Mann and Whitney's U)."""

    name, scores, by_row, safer = "auc", ("probability",), False, "brier"

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        raise TypeError("A single row has no AUC.")

    def mean(self, sample: Sample, predicted: Floats) -> float:
        hits, misses = sample.prior_weights * sample.observed, sample.prior_weights * (1 - sample.observed)
        if not (hits.any() and misses.any() and np.isfinite(predicted).all()):
            return np.nan
        # scikit-learn's checks would cost more than the fits, fold by fold.
        # Rounding keeps predictions that are equal but for the last bits tied.
        ranks = np.unique(predicted.astype(np.float32), return_inverse=True)[1]
        hits, misses = np.bincount(ranks, hits).astype(float), np.bincount(ranks, misses).astype(float)
        return float(misses @ (hits.cumsum() - hits / 2) / (hits.sum() * misses.sum()))
