"""The theta method, which is simple exponential smoothing with a drift (Hyndman and Billah, 2003), as R's `thetaf`."""

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.forecasting import ets, seasons
from prefect_parsimony.engines.forecasting.smoothing import Smoothing
from prefect_parsimony.engines.forecasting.state import SeriesEstimate

_NORMAL_95 = 1.6448536


def estimate(values: Floats, season: int, may_multiply: bool = True) -> SeriesEstimate:
    """A series with a value of zero or less is adjusted by differences, and any other by factors. Raises `Failure`."""
    figure: Floats = np.zeros(1)
    multiplies = False
    if _is_seasonal(seasons.filled(values, season), season):
        multiplies = may_multiply and bool(np.nanmin(values) > 0)
        figure = seasons.pattern(values, season, multiplies)
    repeated = np.resize(figure, len(values))
    adjusted = values / repeated if multiplies else values - repeated
    simple, known = ets.estimate(adjusted, 1, "ANN"), np.flatnonzero(np.isfinite(values))
    alpha, drift = simple.parameters["alpha"], float(np.polyfit(known, adjusted[known], 1)[0] / 2)
    weights, level = [alpha, 0.0, 0.0, 1.0], float(simple.fitted.mean[0]) - drift
    fitted, last = Smoothing(simple.state.sigma, weights, level, drift, figure.tolist(), multiplies, False).run(values)
    form = "Theta" if len(figure) == 1 else f"Theta[{season}]"
    return SeriesEstimate(last, fitted, form, 3 + len(figure), {"alpha": alpha, "drift": drift})


def _is_seasonal(values: Floats, season: int) -> bool:
    """The autocorrelation at one season differs from zero at 10%, by Bartlett's standard error."""
    if season == 1 or len(values) <= 2 * season or not np.ptp(values):
        return False
    centred = (values - values.mean()) / np.ptp(values)
    correlations = scipy.signal.correlate(centred, centred)[len(values) :][:season] / (centred @ centred)
    return bool(abs(correlations[-1]) > _NORMAL_95 * np.sqrt((1 + 2 * np.sum(correlations[:-1] ** 2)) / len(values)))
