"""A fit of several linear predictors as one regression, which has each column once for each of them."""

from itertools import combinations_with_replacement

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.working import JointFit
from prefect_parsimony.selection.search.guided.columns import Columns


def layout(columns: Columns, fit: JointFit) -> Columns:
    """The terms' places in that regression, without any rows. A column's copies stand together."""
    count = len(fit.weights)
    return Columns(np.empty((0, columns.matrix.shape[1] * count)), columns.widths * count, columns.intercept)


def products(columns: Columns, fit: JointFit) -> tuple[Floats, float]:
    """Its cross-products beside any intercepts, as `Quadratic` holds them, and the fit's residual sum of squares.

    Only differences of that sum matter. One surprising row would make it huge, so it is set at twice its expectation.
    """
    count, rows = fit.weights.shape
    design = columns.design(np.ones(len(columns.widths), dtype=bool)).T
    blocks = np.empty((len(design), count, len(design), count))
    for one, other in combinations_with_replacement(range(count), 2):
        weights = fit.weights[one] * ((one == other) - fit.shares[other])
        blocks[:, one, :, other] = blocks[:, other, :, one] = (design * weights) @ design.T
    weighted = fit.weights * (fit.response - (fit.shares * fit.response).sum(axis=0)) + fit.residuals
    own, size = 2.0 * rows * count, len(design) * count
    found = np.zeros((size + 2, size + 2))
    found[:size, :size] = blocks.reshape(size, size)
    found[size, :size] = found[:size, size] = (design @ weighted.T).ravel()
    found[size, size] = own + ((weighted + fit.residuals) * fit.response).sum()
    if columns.intercept:
        across = found[:count, count:]
        found = found[count:, count:] - across.T @ np.linalg.solve(found[:count, :count], across)
    return found, own


def whitened(fit: JointFit) -> tuple[Floats, Floats]:
    """One weight for each row, and uncorrelated scores of that variance, taking the rows' matrices as proportional."""
    mean = (np.diag(fit.weights.sum(axis=1)) - fit.weights @ fit.shares.T) / fit.weights.shape[1]
    inverse = np.linalg.inv(mean)
    traces = inverse.diagonal() @ fit.weights - (fit.weights * (inverse @ fit.shares)).sum(axis=0)
    return np.maximum(traces, 0) / len(mean), np.linalg.cholesky(inverse).T @ fit.residuals
