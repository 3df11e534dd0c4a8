"""The series in the Tweedie density of an amount above zero (Dunn and Smyth, 2005).

An amount is the sum of a Poisson number j of gamma claims. With q = power - 1 and shape = (1 - q) / q, the series is
the sum over j of exp(j z) / (j! Gamma(j shape)), where z = shape ln(y / (q phi)) - ln(phi (1 - q)). Its terms are
largest at j = y^(1 - q) / (phi (1 - q)), in a bell of variance j q.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints

_TERMS_PER_GROUP = 6
_CELLS_AT_ONCE = 2**15
_MOST_CLAIMS = 1e13


class SeriesSum(NamedTuple):
    """Its logarithm, and the derivatives of that in ln phi and in the power."""

    value: Floats
    by_phi: Floats
    by_power: Floats
    by_phi_phi: Floats
    by_phi_power: Floats
    by_power_power: Floats


def stride_at(mode: Floats, q: Floats | float) -> Floats:
    """A smooth bell is summed to ten digits by terms one standard deviation apart, if it ends above j = 0."""
    return np.where(mode > 25 * q, np.maximum(np.floor(np.sqrt(mode * q) / 1.1), 1), 1)


def series(log_y: Floats, log_phi: Floats, power: Floats) -> SeriesSum:
    """`log_phi` has a row for each fit and a column for each amount, and `power` has one column."""
    q, rest = power - 1, 2 - power
    shape, slope, bend = rest / q, -1 / q**2, 2 / q**3
    scaled = log_y - np.log(q) - log_phi
    z = shape * scaled - log_phi - np.log(rest)
    mode = np.exp(rest * log_y - log_phi) / rest
    value, j, b, c, jj, jb, bb = _moments(z, mode, q)
    z_phi, z_power = -1 / q, slope * scaled - shape / q + 1 / rest
    z_power_power = bend * scaled - 2 * slope / q + shape / q**2 + 1 / rest**2
    with_j = z_power * jj - slope * jb
    return SeriesSum(
        value,
        z_phi * j,
        z_power * j - slope * b,
        z_phi**2 * jj,
        z_phi * with_j - slope * j,
        z_power_power * j - bend * b + slope**2 * (bb - c) + z_power * (with_j - slope * jb),
    )


def _moments(z: Floats, mode: Floats, q: Floats) -> Floats:
    """The log of the sum and, with the terms as weights, the means of j, b and c and the covariances of j and b.

    Here b = j digamma(j shape) and c = j^2 trigamma(j shape). Amounts that need as many terms are summed together.
    """
    is_beyond = ~(mode < _MOST_CLAIMS)
    mode = np.where(is_beyond, 1.0, mode)
    reach, stride = 6.3 * np.sqrt(mode * q), stride_at(mode, q)
    first = np.maximum(np.floor(mode - reach), 1)
    groups = np.ceil(((mode + reach + 13 * q + 1 - first) / stride + 1) / _TERMS_PER_GROUP).astype(int).ravel()
    shapes, found = ((1 - q) / q).ravel(), np.empty((7, z.size))
    for group in np.flatnonzero(np.bincount(groups)):
        steps, cells = np.arange(group * _TERMS_PER_GROUP)[:, None], np.flatnonzero(groups == group)
        for some in np.array_split(cells, len(cells) * len(steps) // _CELLS_AT_ONCE + 1):
            strides = stride.take(some)
            j = first.take(some) + steps * strides
            gammas, b, c = _special(j, shapes, some // z.shape[1])
            terms = j * z.take(some) - gammas
            top = terms.max(axis=0)
            terms -= top
            np.exp(np.maximum(terms, -100, out=terms), out=terms)
            total = terms.sum(axis=0)
            terms /= total
            means = [np.einsum("jr,jr->r", terms, each) for each in (j, b, c)]
            j -= means[0]
            b -= means[1]
            spreads = [np.einsum("jr,jr,jr->r", terms, *pair) for pair in ((j, j), (j, b), (b, b))]
            found[:, some] = top + np.log(total * strides), *means, *spreads
    found[:, is_beyond.ravel()] = np.nan
    return found.reshape(7, *z.shape)


def _special(j: Floats, shapes: Floats, fits: Ints) -> list[Floats]:
    """ln(j! Gamma(j shape)), b and c. They come from a table where that is the smaller work."""

    def at(j: Floats, shape: Floats) -> list[Floats]:
        total = j * shape
        return [
            special.gammaln(j + 1) + special.gammaln(total),
            j * special.digamma(total),
            j**2 * special.zeta(2, total),
        ]

    low, high, shapes, fits = j[0].min(), j[-1].max(), shapes[fits[0] : fits[-1] + 1], fits - fits[0]
    if (width := high - low + 1) * len(shapes) > j.size:
        return at(j, shapes[fits])
    places = (j + (fits * width - low)).astype(np.intp)
    return [table.take(places) for table in at(np.arange(low, high + 1), shapes[:, None])]
