"""All regular folds together, from one design and from the fit to all rows."""

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.prediction import Need
from prefect_parsimony.engines.mixtures.fitting import Maximum
from prefect_parsimony.engines.mixtures.newton import COARSE, Peaks
from prefect_parsimony.resampling.folds import Folds

_CELLS_AT_ONCE = 2**14


def fill_in(whole: Maximum, folds: Folds, need: Need, pending: Flags, predicted: Floats) -> bool:
    """Predict the folds that are not `pending`, and flag there those that need a plain fit.

    Returns whether any fold was separated.
    """
    likelihood, sample, separated = whole.likelihood, whole.sample, False
    places, step = np.argwhere(~pending), max(_CELLS_AT_ONCE // len(sample), 1)
    for some in np.split(places, range(step, len(places), step)):
        counts = np.array([folds.training(repeat, fold) for repeat, fold in some]) * likelihood.counts
        peaks = _refitted(whole, counts)
        predictors, usable = whole.problem.predictors(peaks.coefficients), peaks.converged.copy()
        if len(doubtful := np.flatnonzero(~peaks.interior)):
            usable[doubtful] &= _keep_their_rank(whole, counts[doubtful])
        for at, (repeat, fold) in enumerate(some):
            if not usable[at]:
                pending[repeat, fold] = True
                continue
            own, testing = [each[at] for each in predictors], folds.testing(repeat, fold)
            estimate = likelihood.estimate(own, counts[at], bool(peaks.interior[at]))
            tested = [each[testing] for each in own[: len(whole.bases)]]
            found = likelihood.distribution(tested, sample.prior_weights[testing], estimate.parameters)
            predicted[repeat, testing] = found.mean if need == "mean" else found.log_density(sample.y[testing])
            separated |= estimate.separated
    return separated


def _refitted(whole: Maximum, counts: Floats) -> Peaks:
    """A weak likelihood may have several maxima, and the test rows must have no say in which one a fold takes."""
    problem = whole.problem
    if not whole.peak.firm[0]:
        return problem.maximise(counts, COARSE)
    peaks = problem.climb(whole.peak.coefficients, counts, COARSE, whole.rows)
    if len(weak := np.flatnonzero(~peaks.firm)):
        peaks.put(weak, problem.maximise(counts[weak], COARSE), np.ones(len(weak), dtype=bool))
    return peaks


def _keep_their_rank(whole: Maximum, counts: Floats) -> Flags:
    """Training rows on which a column is aliased leave it out, as only a plain fit does."""
    least = [np.linalg.eigvalsh((each.T * counts[:, None, :]) @ each)[:, 0] for each in whole.problem.columns]
    return np.asarray(np.min(least, axis=0) > 1e-9 * counts.sum(axis=1))
