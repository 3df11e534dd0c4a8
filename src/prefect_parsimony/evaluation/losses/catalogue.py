"""The losses that `cv.loss` can name."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses import baseline
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.log_score import LogScore

if TYPE_CHECKING:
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

    def baseline_out_of_fold(self, sample: Sample, folds: "Folds") -> Floats:
        return baseline.medians_out_of_fold(sample, folds)


class PoissonDeviance(Loss):
    name, safer = "poisson_deviance", "squared_error"

    def suits(self, sample: Sample) -> bool:
        return not sample.classes and bool((sample.target >= 0).all())

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        """2 (y ln(y / mean) - y + mean)."""
        return np.asarray(2 * special.kl_div(y, predicted))


class GammaDeviance(Loss):
    name, safer = "gamma_deviance", "squared_error"

    def suits(self, sample: Sample) -> bool:
        return not sample.classes and bool((sample.target > 0).all())

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return 2 * ((y - predicted) / predicted - np.log(y / predicted))


class _OfShares(Loss):
    def suits(self, sample: Sample) -> bool:
        return sample.binary or sample.trials is not None


class LogLoss(_OfShares):
    name, safer = "log_loss", "brier"

    def suits(self, sample: Sample) -> bool:
        return bool(sample.classes) or super().suits(sample)

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        if not sample.classes:
            return super().rows(sample, predicted)
        with np.errstate(all="ignore"):
            return -np.log(predicted[..., np.arange(len(sample)), sample.y.astype(int)])

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        if np.all((y == 0) | (y == 1)):  # one logarithm a row, and NumPy's, which is several times as fast
            losses = -np.log(np.abs(1 - y - predicted))
        else:
            losses = -special.xlogy(y, predicted) - special.xlog1py(1 - y, -predicted)
        return np.where((predicted >= 0) & (predicted <= 1), losses, np.nan)


class Brier(_OfShares, SquaredError):
    """For classes, the squared errors of all their probabilities are summed, as Brier (1950) did."""

    name = "brier"

    def suits(self, sample: Sample) -> bool:
        return bool(sample.classes) or super().suits(sample)

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        if not sample.classes:
            return super().rows(sample, predicted)
        return np.asarray(((sample.indicators - predicted) ** 2).sum(axis=-1))


class Auc(_OfShares):
    """1 - AUC: the share of pairs of an event and a non-event that are ranked wrongly (Mann and Whitney's U)."""

    name, by_row, safer = "auc", False, "brier"

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        raise TypeError("A single row has no AUC.")

    def mean(self, sample: Sample, predicted: Floats) -> float:
        hits, misses = sample.prior_weights * sample.target, sample.prior_weights * (1 - sample.target)
        if not (hits.any() and misses.any() and np.isfinite(predicted).all()):
            return np.nan
        # scikit-learn's checks would cost more than the fits, fold by fold.
        # Rounding keeps predictions that are equal but for the last bits tied.
        ranks = np.unique(predicted.astype(np.float32), return_inverse=True)[1]
        hits, misses = np.bincount(ranks, hits).astype(float), np.bincount(ranks, misses).astype(float)
        return float(misses @ (hits.cumsum() - hits / 2) / (hits.sum() * misses.sum()))


LOSSES: dict[str, Loss] = {
    loss.name: loss
    for loss in (
        PoissonDeviance(),
        GammaDeviance(),
        LogLoss(),
        Brier(),
        Auc(),
        SquaredError(),
        AbsoluteError(),
        LogScore(),
    )
}
