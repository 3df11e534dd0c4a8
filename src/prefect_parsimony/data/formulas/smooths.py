"""The cubic regression spline behind `s(x)`, as mgcv builds it (Wood, Generalized Additive Models, 2017, 5.3.1).

A natural cubic spline is given by its values at k knots, which stand at even quantiles of the distinct x. Making it sum
to zero over the training rows leaves k - 1 columns. With fewer than k distinct values each is a knot, and the columns
left over are zero.

One departure from mgcv is on offer. In a long tail the last two knots lie far apart, where bending costs next to no
penalty. If the few rows there have no event, the curve then plunges. So x may be put on a log scale beyond two fences.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.formula.expressions import Call, Expression

_SMOOTHS_REMEMBERED = 128
_DIGITS = 12  # values that differ by less than this share of the range differ by rounding alone
_FAR_OUT = 7  # median distances from the median. For symmetric x that is Tukey's outer fence, 3 IQR past a quartile
_INSIDE = 0.9  # the least share of one side's rows that its fence encloses, so that only sparse rows lie beyond


class Roughness(NamedTuple):
    """The integrated squared second derivative, in the coefficients of the columns that are not zero."""

    line: Floats
    """The coefficients of a straight line, which has none."""
    bends: Floats
    """Columns of coefficients that span the rest. The roughness of `bends @ b` is the squared length of b."""
    diagonal: Floats
    """Of the penalty matrix."""


def width(call: Expression) -> int:
    assert isinstance(call, Call)
    return int(call.option("k")) - 1


def learn(call: Call, x: Floats) -> dict[str, Any]:
    low, spread = float(x.min()), float(np.ptp(x)) or 1.0
    unit = (x - low) / spread
    distinct = np.unique(unit.round(_DIGITS))
    places = np.linspace(0, len(distinct) - 1, min(width(call) + 1, len(distinct)))
    knots = np.interp(places, np.arange(len(distinct)), distinct)
    means = np.ones(1)
    if len(knots) > 1:
        totals = sum(np.bincount(place, weight, 2 * len(knots)) for place, weight in _cubic_weights(unit, knots))
        means = totals / len(x) @ _values_and_curvatures(tuple(knots.tolist()))
    return {"centre": low, "spread": spread, "knots": knots.tolist(), "means": means.tolist()}


def learn_with_log_tails(call: Call, x: Floats) -> dict[str, Any]:
    """Each side of the median has its own fence, which neither skew nor a heap of zeros pulls in."""
    median, tails = float(np.median(x)), []
    for side in (-1, 1):
        if len(distances := side * (x - median)[side * (x - median) > 0]):
            reach = max(_FAR_OUT * float(np.median(distances)), float(np.quantile(distances, _INSIDE)))
            tails.append({"fence": median + side * reach, "scale": side * reach / 4})
    return learn(call, _with_log_tails(x, tails)) | {"tails": tails}


def _with_log_tails(x: Floats, tails: list[dict[str, float]]) -> Floats:
    """Beyond a fence, fence + scale ln(1 + (x - fence) / scale), which joins x with a slope of 1."""
    for tail in tails:
        beyond = (x - tail["fence"]) / tail["scale"]
        x = np.where(beyond > 0, tail["fence"] + tail["scale"] * np.log1p(np.maximum(beyond, 0)), x)
    return x


def apply(call: Call, x: Floats, learned: dict[str, Any]) -> Floats:
    knots, x = np.array(learned["knots"]), _with_log_tails(x, learned.get("tails", []))
    if len(knots) < 2:
        return np.outer(x, np.zeros(width(call)))
    columns = _columns(tuple(learned["knots"]), tuple(learned["means"]), width(call))
    weights, rows = np.zeros((len(columns), len(x))), np.arange(len(x))
    for place, weight in _cubic_weights((x - learned["centre"]) / learned["spread"], knots):
        weights.ravel()[place * len(x) + rows] = weight
    return (columns.T @ weights).T


@lru_cache(maxsize=_SMOOTHS_REMEMBERED)
def _columns(knots: tuple[float, ...], means: tuple[float, ...], count: int) -> Floats:
    """Each column's values and second derivatives at the knots."""
    columns = np.zeros((2 * len(knots), count))
    columns[:, : len(knots) - 1] = _values_and_curvatures(knots) @ _centred(list(means))
    return columns


def roughness(learned: dict[str, Any]) -> Roughness:
    knots, means = np.array(learned["knots"]), np.array(learned["means"])
    if len(knots) < 2:
        return Roughness(np.zeros(0), np.zeros((0, 0)), np.zeros(0))
    centred, (differences, overlaps) = _centred(learned["means"]), _continuity(tuple(learned["knots"]))
    root = np.linalg.solve(np.linalg.cholesky(overlaps), differences) @ centred
    _, sizes, directions = np.linalg.svd(root, full_matrices=False)
    bends = directions.T / np.maximum(sizes, 1e-14 * sizes[:1])
    return Roughness((knots - means @ knots) @ centred, bends, (root**2).sum(axis=0))


@lru_cache(maxsize=_SMOOTHS_REMEMBERED)
def _continuity(knots: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Wood's D and B. The slope is continuous where D values = B second derivatives at the inner knots."""
    gaps = np.diff(knots)
    inner = np.arange(len(knots) - 2)
    differences, overlaps = np.zeros((len(inner), len(knots))), np.diag((gaps[:-1] + gaps[1:]) / 3)
    differences[inner, inner], differences[inner, inner + 2] = 1 / gaps[:-1], 1 / gaps[1:]
    differences[inner, inner + 1] = -1 / gaps[:-1] - 1 / gaps[1:]
    overlaps[inner[1:], inner[:-1]] = overlaps[inner[:-1], inner[1:]] = gaps[1:-1] / 6
    return differences, overlaps


@lru_cache(maxsize=_SMOOTHS_REMEMBERED)
def _values_and_curvatures(knots: tuple[float, ...]) -> Floats:
    """From the values at the knots to those values and then the second derivatives, which are zero at the ends."""
    differences, overlaps = _continuity(knots)
    both = np.eye(2 * len(knots), len(knots))
    both[len(knots) + 1 : -1] = np.linalg.solve(overlaps, differences)
    return both


def _cubic_weights(unit: Floats, knots: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Each row's four places among the values and second derivatives, with their weights.

    Beyond the knots the spline goes on straight.
    """
    left = np.searchsorted(knots[1:-1], unit)
    gap = (knots[1:] - knots[:-1])[left]
    along, area = (unit - knots[left]) / gap, gap * gap / 6
    for knot, share in ((left, 1 - along), (left + 1, along)):
        inside = np.minimum(np.maximum(share, 0), 1)
        yield knot, share
        yield knot + len(knots), area * (inside * inside * (3 * share - 2 * inside) - share)


def _centred(means: list[float]) -> Floats:
    """Orthonormal columns of knot values whose splines have a mean of zero, by a Householder reflection."""
    normal = np.array(means) / math.copysign(math.hypot(*means), means[0])
    normal[0] += 1
    return np.asarray(np.eye(len(means)) - np.outer(normal, normal / normal[0]))[:, 1:]
