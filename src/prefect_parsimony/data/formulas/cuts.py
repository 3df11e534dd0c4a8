"""cut(), as R defines it."""

import math

import numpy as np

from prefect_parsimony.data.arrays import Floats, Labels, Values
from prefect_parsimony.data.formulas.bases import Learned
from prefect_parsimony.schema.formula.expressions import Call, Constant


def learn(call: Call, x: Floats) -> Learned:
    """Intervals of equal length over the range of x, whose ends move out by a thousandth of it."""
    x = x[np.isfinite(x)]
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 0.0)
    reach, count = ((high - low) or abs(low) or 1.0) / 1000, call.option("intervals") + 1
    inner = np.linspace(low, high, count) if high > low else np.linspace(low - reach, high + reach, count)
    return {"breaks": [low - reach, *inner[1:-1].tolist(), high + reach]}


def apply(call: Call, x: Floats, learned: Learned) -> Values:
    """A value outside the given breaks is missing. Outside learned ones, it joins the nearest interval."""
    given = [float(each.value) for each in call.arguments[1:] if isinstance(each, Constant)]
    breaks, right = given or learned["breaks"], call.option("right", True)
    codes, last = np.searchsorted(breaks, x, side="left" if right else "right") - 1, len(breaks) - 2
    if not given:
        codes = np.clip(codes, 0, last)
    elif call.option("include.lowest"):
        codes = np.where(x == breaks[0 if right else -1], 0 if right else last, codes)
    codes = np.where(np.isnan(x) | (codes > last), -1, codes)
    if (labels := call.option("labels")) is False:
        return np.where(codes < 0, np.nan, codes + 1.0)
    labels = labels or _intervals(call, breaks)
    names = tuple(dict.fromkeys(labels))
    return Labels(np.array([*map(names.index, labels), -1])[codes], names)


def _intervals(call: Call, breaks: list[float]) -> list[str]:
    """With the fewest digits, from `dig.lab`, that tell the breaks apart."""
    for digits in range(min(call.option("dig.lab", 3), 17), 18):
        ends = [f"{end + 0.0:.{digits}g}".replace("inf", "Inf") for end in breaks]
        if len(set(ends)) == len(ends):
            break
    right, last = call.option("right", True), len(breaks) - 2
    closed = (0 if right else last) if call.option("include.lowest") else math.nan
    opening, closing = ("(", "]") if right else ("[", ")")
    return [
        f"[{ends[at]},{ends[at + 1]}]" if at == closed else f"{opening}{ends[at]},{ends[at + 1]}{closing}"
        for at in range(last + 1)
    ]
