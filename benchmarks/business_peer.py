"""statsforecast's side of business.py, which sends it a job as JSON. Each model is fitted once, on one core."""

import json
import sys
import time

import numpy as np
from statsforecast.models import MSTL, AutoARIMA, AutoETS, AutoTheta


def forecast(values: np.ndarray, season: int, horizon: int) -> list[list[float]]:
    """The average of ETS, ARIMA and theta. A long season takes MSTL, with the week too for hours."""
    if season <= 12:
        models = [kind(season_length=season) for kind in (AutoETS, AutoARIMA, AutoTheta)]
    else:
        models = [MSTL(season_length=season if season == 52 else [season, 7 * season])]
    found = [model.forecast(values, horizon, level=[80]) for model in models]
    return [np.mean([each[part] for each in found], axis=0).tolist() for part in ("mean", "lo-80", "hi-80")]


def main() -> None:
    job = json.load(sys.stdin)
    forecast(10 + np.random.default_rng(0).normal(size=24), 4, 2)  # so that no import is timed
    start = time.perf_counter()
    forecasts = [forecast(np.array(values), job["season"], job["horizon"]) for values in job["series"]]
    json.dump({"forecasts": forecasts, "seconds": time.perf_counter() - start}, sys.stdout)


if __name__ == "__main__":
    main()
