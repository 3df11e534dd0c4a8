"""Functions that learn from the training rows: scale, poly, ns and bs, as R defines them."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.formulas import smooths
from prefect_parsimony.schema.formula.expressions import Call

Learned = dict[str, Any]  # plain numbers and lists, so that a stored model is JSON


def learn(call: Call, x: Floats) -> Learned:
    x = x[np.isfinite(x)]
    x = x if len(x) else np.zeros(1)
    if call.function == "scale":
        centre = float(x.mean()) if call.option("center", True) else 0.0
        spread = float(np.sqrt(((x - centre) ** 2).sum() / max(len(x) - 1, 1))) if call.option("scale", True) else 1.0
        return {"centre": centre, "spread": spread or 1.0}
    if call.function == "s":
        return smooths.learn(call, x)
    if call.function == "poly":
        return {} if call.option("raw") else _learn_polynomials(x, call.option("degree", 1))
    return _learn_knots(call, x)


def apply(call: Call, x: Floats, learned: Learned) -> Floats:
    if call.function == "s":
        return smooths.apply(call, x, learned)
    if call.function == "poly" and call.option("raw"):
        return x[:, None] ** np.arange(1, width(call) + 1)
    unit = (x - learned["centre"]) / learned["spread"]
    if call.function == "scale":
        return unit
    if call.function == "poly":
        return _polynomials(unit, learned["shifts"], learned["norms"])
    basis = _natural(unit, learned["knots"]) if call.function == "ns" else _plain(unit, learned["knots"], _degree(call))
    lacking = width(call) - basis.shape[1]
    return np.pad(basis, ((0, 0), (0, lacking))) if lacking else basis


def width(call: Call) -> int:
    if call.function == "s":
        return int(call.option("k")) - 1
    if call.function == "lags":
        return len(call.arguments)
    if call.function == "poly":
        return math.comb(int(call.option("degree", 1)) + len(call.arguments), len(call.arguments)) - 1
    return int(call.option("df") or len(call.option("knots", ())) + _degree(call))


def powers(call: Call) -> list[tuple[int, ...]]:
    """Per column of poly(), the degree in each variable. As in R, the first variable's changes fastest."""
    degree, found = call.option("degree", 1), [tuple[int, ...]()]
    for _ in call.arguments:
        found = [(*before, own) for own in range(degree + 1) for before in found if sum(before) + own <= degree]
    return found[1:]


def _degree(call: Call) -> int:
    """The columns that a spline has before any interior knot."""
    return 1 if call.function == "ns" else int(call.option("degree", 3))


def _learn_polynomials(x: Floats, degree: int) -> Learned:
    """The three-term recurrence of orthonormal polynomials. Degrees that x has too few values for stay zero."""
    centre, spread = float(x.mean()), float(x.std()) or 1.0
    unit = (x - centre) / spread
    shifts, norms = [], [float(np.sqrt(len(x)))]
    before, current = np.zeros(len(x)), np.full(len(x), 1 / norms[0])
    for _ in range(degree):
        shifts.append(float(unit @ current**2))
        following = (unit - shifts[-1]) * current - norms[-1] * before
        norm = float(np.linalg.norm(following))
        norms.append(norm if norm > 1e-8 and norms[-1] else 0.0)
        before, current = current, following / (norms[-1] or np.inf)
    return {"centre": centre, "spread": spread, "shifts": shifts, "norms": norms}


def _polynomials(unit: Floats, shifts: list[float], norms: list[float]) -> Floats:
    columns = [np.zeros(len(unit)), np.full(len(unit), 1 / norms[0])]
    for degree, shift in enumerate(shifts):
        columns.append(((unit - shift) * columns[-1] - norms[degree] * columns[-2]) / (norms[degree + 1] or np.inf))
    return np.column_stack(columns[2:])


def _learn_knots(call: Call, x: Floats) -> Learned:
    low, high = call.option("Boundary.knots") or (float(x.min()), float(x.max()))
    spread, inside = (high - low) or 1.0, x[(x >= low) & (x <= high)]
    x = inside if len(inside) else np.array([low, high])
    if given := call.option("knots"):
        knots = (np.array(given) - low) / spread
    else:
        knots = np.quantile((x - low) / spread, np.linspace(0, 1, width(call) - _degree(call) + 2)[1:-1])
        # With many ties a quantile falls on the boundary, and R moves it an eighth of the way to the next knot.
        if (knots > 0).any():
            knots[knots == 0] = knots[knots > 0].min() / 8
        if (knots < 1).any():
            knots[knots == 1] = 1 - (1 - knots[knots < 1].max()) / 8
    return {"centre": low, "spread": spread, "knots": knots[(knots > 0) & (knots < 1)].tolist()}


def _splines(knots: list[float], degree: int) -> "scipy.interpolate.BSpline":
    """The B-splines on [0, 1] but the first, which the intercept stands in for."""
    everywhere = np.array([0.0] * (degree + 1) + knots + [1.0] * (degree + 1))
    return scipy.interpolate.BSpline(everywhere, np.eye(len(knots) + degree + 1)[:, 1:], degree)


def _plain(unit: Floats, knots: list[float], degree: int) -> Floats:
    return np.asarray(_splines(knots, degree)(unit))


def _natural(unit: Floats, knots: list[float]) -> Floats:
    splines, inside = _straight_at_the_ends(tuple(knots)), np.clip(unit, 0, 1)
    basis = np.asarray(splines(inside))
    if len(beyond := np.flatnonzero(unit != inside)):
        basis[beyond] += (unit - inside)[beyond, None] * splines(inside[beyond], nu=1)
    return basis


@lru_cache(maxsize=256)
def _straight_at_the_ends(knots: tuple[float, ...]) -> "scipy.interpolate.BSpline":
    splines = _splines(list(knots), 3)
    combinations = np.linalg.qr(splines([0.0, 1.0], nu=2).T, mode="complete").Q[:, 2:]
    return scipy.interpolate.BSpline.construct_fast(splines.t, splines.c @ combinations, 3)
