"""All regular folds together, from one design and from the fit to all rows."""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.zero_mass.fitting import Maximum, may_separate
from prefect_parsimony.engines.zero_mass.newton import COARSE, MixtureOptima
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds

_CELLS_AT_ONCE = 2**14


def fill_in(whole: Maximum, folds: Folds, need: Need, pending: Flags, predicted: Floats) -> bool:
    """Predict the folds that are not `pending`, and flag there those that need a plain fit.

    Returns whether any fit drifts.
    """
    likelihood, sample, drifts = whole.likelihood, whole.sample, False
    places, step = np.argwhere(~pending), max(_CELLS_AT_ONCE // len(sample), 1)
    for some in np.split(places, range(step, len(places), step)):
        counts = np.array([folds.training(repeat, fold) for repeat, fold in some]) * likelihood.counts
        optima = _refitted(whole, counts)
        predictors, usable = whole.problem.predictors(optima.coefficients), optima.converged.copy()
        if len(doubtful := np.flatnonzero(~optima.interior)):
            usable[doubtful] &= _are_regular(whole, counts[doubtful] > 0)
        for at, (repeat, fold) in enumerate(some):
            if not usable[at]:
                pending[repeat, fold] = True
                continue
            own, testing = [each[at] for each in predictors], folds.testing(repeat, fold)
            estimate = likelihood.estimate(own, counts[at], bool(optima.interior[at]))
            tested = [each[testing] for each in own[: len(whole.bases)]]
            found = likelihood.distribution(tested, sample.prior_weights[testing], estimate.parameters)
            predicted[repeat, testing] = found.mean if need == "mean" else found.log_density(sample.y[testing])
            drifts |= estimate.drifts
    return drifts


def _refitted(whole: Maximum, counts: Floats) -> MixtureOptima:
    """A weak likelihood may have several maxima, and the test rows must have no say in which one a fold takes."""
    problem = whole.problem
    if not whole.optimum.firm[0]:
        return problem.maximise(counts, COARSE)
    optima = problem.maximise_from(whole.optimum.coefficients, counts, COARSE, whole.rows)
    if len(weak := np.flatnonzero(~optima.firm)):
        optima.put(weak, problem.maximise(counts[weak], COARSE), np.ones(len(weak), dtype=bool))
    return optima


def _are_regular(whole: Maximum, training: Flags) -> Flags:
    """Only a plain fit leaves out a column that is aliased on the training rows, or penalises one that separates."""
    columns, y = whole.problem.columns, whole.sample.y
    regular = [firth.keep_their_rank(each.T, training) for each in columns]
    if firth.is_used():
        regular.append(np.array([not may_separate(columns[0][rows], y[rows]) for rows in training]))
    return np.asarray(np.all(regular, axis=0))
