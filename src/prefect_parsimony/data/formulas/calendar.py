"""Terms of time: a trend, Fourier waves, the month and the weekday. Dates arrive as days since 1970."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Labels
from prefect_parsimony.data.times.opening import Opening
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import Call
from prefect_parsimony.schema.formula.literals import CYCLES

IN_STEPS = ("trend", "fourier")
# Numbered, so that sorted levels stand in the calendar's order.
CALENDAR_LABELS = {
    "month": (
        *("01-Jan", "02-Feb", "03-Mar", "04-Apr", "05-May", "06-Jun"),
        *("07-Jul", "08-Aug", "09-Sep", "10-Oct", "11-Nov", "12-Dec"),
    ),
    "weekday": ("1-Mon", "2-Tue", "3-Wed", "4-Thu", "5-Fri", "6-Sat", "7-Sun"),
}
_UNITS_IN_A_DAY = {"second": 86_400, "weekday": 5 / 7, "month": 12 / 365.25}
_EPOCH = np.datetime64("1970-01-01")


def steps_in(cycle: str, size: float, unit: str) -> float:
    """Of a day, a week or a year."""
    if unit not in _UNITS_IN_A_DAY:
        raise SpecError(f'The period "{cycle}" needs dates. Give it as a number of steps.')
    return round(CYCLES[cycle] * _UNITS_IN_A_DAY[unit] / size, 9)


def labels(function: str, days: Floats) -> Labels:
    codes = _months(days) % 12 if function == "month" else (_dates(days).astype(int) + 3) % 7
    return Labels(np.where(np.isfinite(days), codes, -1), CALENDAR_LABELS[function])


def numbers(call: Call, times: Floats) -> Floats:
    """The steps since 1970, or their sines and cosines."""
    match call.option("unit"):
        case "month":
            clock = _months(times)
        case "weekday":
            clock = np.busday_count(_EPOCH, _dates(times))
        case "second" if times_open := call.option("open", None):
            size = call.option("size")
            seconds = np.round(np.where(np.isfinite(times), times, 0) * 86_400).astype("datetime64[s]")
            clock = size * Opening.parse(times_open, size / 60).clock(pd.DatetimeIndex(seconds))
        case unit:
            clock = np.round(times * 86_400, 3) if unit == "second" else times
    steps = np.where(np.isfinite(times), clock / call.option("size"), np.nan)
    if call.function == "trend":
        return steps
    angles = 2 * np.pi * (steps / call.option("period") % 1)
    return np.column_stack([(np.sin if wave[0] == "S" else np.cos)(int(wave[1:]) * angles) for wave in waves(call)])


def waves(call: Call) -> list[str]:
    """As in R's forecast package, without the sine of half the period, which is zero at every step."""
    orders = range(1, call.option("K", 1) + 1)
    return [f"{kind}{order}" for order in orders for kind in "SC" if kind == "C" or 2 * order != call.option("period")]


def _dates(days: Floats) -> np.ndarray:
    return _EPOCH + np.floor(np.where(np.isfinite(days), days + 1e-9, 0)).astype(int)


def _months(days: Floats) -> np.ndarray:
    return _dates(days).astype("datetime64[M]").astype(int)
