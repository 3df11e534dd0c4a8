"""A discrete response whose linear predictor is normal, with a centre and a variance for each row."""

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.glm.families import Family

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(25)
_LARGEST_COUNT = 2.0**52


def _grid(reach: float, step: float) -> tuple[Floats, Floats]:
    """Even nodes for a standard normal. They suit a step-like integrand better than Gauss and Hermite's do."""
    nodes = np.linspace(-reach, reach, 2 * int(np.ceil(reach / step)) + 1)
    weights = np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()


def nodes_for(sd: float) -> tuple[Floats, Floats]:
    """With their weights, for a mean over effects of at most this standard deviation."""
    return _grid(6, max(0.5 / max(sd, 1), 0.02))


def mean(family: Family, eta: Floats, variance: Floats) -> Floats:
    if family.link_name == "log":
        return family.link.mean(eta + variance / 2)
    means, varies = family.link.mean(eta), variance > 0
    if varies.any():
        centre, sd = eta[varies], np.sqrt(variance[varies])
        nodes, weights = nodes_for(sd.max())
        means[varies] = sum(w * family.link.mean(centre + node * sd) for node, w in zip(nodes, weights, strict=True))
    return means


def log_density(family: Family, sample: Sample, eta: Floats, variance: Floats, alpha: float) -> Floats:
    """By Gauss-Hermite quadrature about the mode of each row's integrand (Liu and Pierce, 1994)."""
    if isinstance(sample.target, Event) and family.largest_mean == 1:
        return family.logliks(sample, mean(family, eta, variance), alpha)
    sd, mode = np.sqrt(variance), np.zeros(len(eta))
    for _ in range(100):
        at = eta + sd * mode
        weights, scores = family.fisher_terms(sample.observed, sample.prior_weights, at, family.link.mean(at), alpha)
        curvature = 1 + variance * weights
        step = (sd * scores - mode) / curvature
        mode += step / np.maximum(np.abs(sd * step), 1)
        if not (np.abs(step) * np.sqrt(curvature) > 1e-3).any():
            break
    nodes = mode + _NODES[:, None] / np.sqrt(curvature)
    terms = family.logliks(sample, family.link.mean(eta + sd * nodes), alpha) + (_NODES[:, None] ** 2 - nodes**2) / 2
    return np.asarray(special.logsumexp(terms, axis=0, b=_WEIGHTS[:, None]) - np.log(2 * np.pi * curvature) / 2)


def quantile(family: Family, sample: Sample, eta: Floats, variance: Floats, alpha: float, probability: float) -> Floats:
    """By bisection on the mixture's distribution function."""
    nodes, weights = _grid(4, 0.2)
    means, rows = family.link.mean(eta + np.sqrt(variance) * nodes[:, None]), sample.only(())
    low, high = np.full(len(eta), -1.0), np.full(len(eta), np.inf)
    trial = np.ceil(np.fmin(means[len(nodes) // 2] * (1 if sample.trials is None else sample.trials), _LARGEST_COUNT))
    while len(left := np.flatnonzero((high - low > 1) & (low < _LARGEST_COUNT))):
        enough = weights @ family.distribution(rows.take(left), means[:, left], alpha).cdf(trial[left]) >= probability
        high[left[enough]], low[left[~enough]] = trial[left[enough]], trial[left[~enough]]
        trial = np.where(np.isinf(high), 2 * low + 1, np.floor((low + high) / 2))
    return high
