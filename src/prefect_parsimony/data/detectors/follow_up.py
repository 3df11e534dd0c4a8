"""What a table of follow-up looks like: a time beside a status, or several intervals for each subject."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats

_FEWEST_LINKS = 10
_LINKED = 0.9


def find_start(numbers: pd.DataFrame, time: Floats, status: Floats) -> str | None:
    """The column at which each row's interval starts, if the rows are (start, stop] as for predictors that vary.

    A later interval starts where a censored one stopped: in the row before it or, if the times are so many that they
    do not meet by chance, in any row.
    """
    stops, counts = np.unique(time[status == 0], return_counts=True)
    for name in numbers:
        start = numbers[name].to_numpy(dtype=float)
        if np.isnan(start).all() or (start > time).any():
            continue
        later = np.flatnonzero(start > np.nanmin(start))
        if len(later) < _FEWEST_LINKS:
            continue
        values, needed = np.unique(start[later], return_counts=True)
        shared = np.isin(values, stops)
        matched = np.minimum(needed[shared], counts[stops.searchsorted(values[shared])]).sum()
        are_rare = len(values) >= _FEWEST_LINKS and np.isin(values + np.diff(values).min(), stops).mean() < 0.5
        if np.mean(start[later] == time[later - 1]) > _LINKED or (are_rare and matched > _LINKED * len(later)):
            return str(name)
    return None
