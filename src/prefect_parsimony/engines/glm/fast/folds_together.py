"""Fisher scoring for many folds at once, warm-started from the fit to all rows."""

from collections.abc import Callable

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.conditioning import Basis
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.irls import Solution, information_of, weights_and_scores

_STEPS = 25
_NARROW = 12
_SHORT = 2**14


def maximise_folds(
    family: Family, basis: Basis, sample: Sample, training: Flags, start: Solution
) -> tuple[Floats, Flags]:
    """Refit on each row of `training`, with no safeguard.

    Returns the means of all rows under each refit, and which refits settled. The others need the plain fit.
    """
    columns, y, link = basis.columns, family.modelled(sample), family.link
    fold_weights, inform = training * sample.prior_weights, _informer(columns)
    coefficients = np.tile(start.coefficients, (len(training), 1))
    eta, means = start.eta[None], start.mean[None]
    counts = Counts(sample) if family.has_alpha else None
    alphas: float | Floats = np.full((len(training), 1), start.alpha) if start.alpha else 0.0
    # The step's length times the longest row bounds the change in any linear predictor. Under a canonical link the
    # error after a step is that step squared, so a larger last step will do.
    reach = np.sqrt(basis.leverage.max() * len(columns))
    enough = (1e-3 if family.canonical else 1e-6) * (1.0 if link.unitless else np.abs(eta).mean()) / reach
    regular = np.ones(len(training), dtype=bool)
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):
            weights, scores = weights_and_scores(family, y, fold_weights, eta, means, alphas)
            information = inform(weights)
            regular &= _well_posed(information)
            information[~regular] = np.eye(basis.rank)
            step = np.linalg.solve(information, (scores @ columns)[:, :, None])[:, :, 0]
            step[~regular] = 0
            coefficients += step
            eta = coefficients @ columns.T
            if sample.exposure is not None:
                eta += sample.offset
            means = link.mean(eta)
            small = family.least_squares | (np.linalg.norm(step, axis=1) <= enough)
            if counts and isinstance(alphas, np.ndarray):
                shift = counts.newton_steps(fold_weights, means, alphas)
                alphas = alphas * np.exp(shift)
                small &= np.abs(shift[:, 0]) < 1e-4
            if (small | ~regular).all():
                break
        settled = regular & small & (family.canonical or family.allows(means).all(axis=1))
        return means, settled & ~counts.overdispersed(fold_weights, means) if counts and not start.alpha else settled


def _informer(columns: Floats) -> Callable[[Floats], Floats]:
    """X'WX for each row of weights. A narrow design's column products are kept, to serve all folds at once."""
    rows, width = columns.shape
    if width > _NARROW or rows > _SHORT:
        return lambda weights: np.array([information_of(columns, row) for row in weights])
    products = np.concatenate([columns.T[first] * columns.T[first:] for first in range(width)])
    place = np.zeros((width, width), dtype=int)
    place[np.triu_indices(width)] = np.arange(len(products))
    return lambda weights: (weights @ products.T)[:, np.maximum(place, place.T)]


def _well_posed(informations: Floats) -> Flags:
    finite = np.isfinite(informations.sum(axis=(1, 2)))
    values = np.linalg.eigvalsh(np.where(finite[:, None, None], informations, 0))
    return np.asarray(values[:, 0] > 1e-7 * values[:, -1])
