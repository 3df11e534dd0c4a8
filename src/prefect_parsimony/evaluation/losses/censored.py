"""The Brier score of the risks by several times, with inverse probability of censoring weights."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.censored import curve_of
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds


class CensoredBrier(Loss):
    """The weights come from the rows that are scored together, since other rows may have been followed for longer."""

    name, scores = "brier", ("risks",)

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        raise TypeError("A row's weight depends on the censoring of the others.")

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        return sample.target.errors(sample, predicted)

    def by_fold(self, folds: Folds, sample: Sample, predicted: Floats) -> Floats:
        outcomes = TestedOutcomes(folds, sample)
        totals = [
            np.bincount(own + 1, outcomes.losses(np.arange(len(sample)), risks))[1:]
            for own, risks in zip(folds.assignment, predicted, strict=True)
        ]
        return np.array(totals) / folds.sizes


class TestedOutcomes:
    """Of all the rows that some folds test. A single fold has too few to tell the chance of being censored."""

    def __init__(self, folds: Folds, sample: Sample) -> None:
        tested, times = folds.assignment[0] >= 0, np.array(sample.target.risk_at)
        self.happened, self.weights = np.zeros((2, len(sample), len(times)))
        self.happened[tested], self.weights[tested] = curve_of(sample.only(()).take(tested)).outcomes(times)
        self.weights /= len(times)

    def losses(self, rows: np.ndarray, risks: Floats) -> Floats:
        """Per row, for the risks of one model or of several."""
        return np.asarray(np.einsum("...rt,rt->...r", (self.happened[rows] - risks) ** 2, self.weights[rows]))
