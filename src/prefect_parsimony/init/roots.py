"""Long-tailed predictors that enter by their square roots."""

import numpy as np
import pandas as pd
from scipy import stats

_SKEWED = 2.0
_FEWEST_VALUES = 8
_CLEARLY = 20.0  # twice the gain in log-likelihood; so much that the look at the response leaves no optimism


def is_better_as_root(x: pd.Series, y: pd.Series) -> bool:
    """A line in such a column is set by its few largest values, and so are its interactions and its curve's penalty."""
    known = np.isfinite(x) & np.isfinite(y)
    own, response = x[known].to_numpy(), y[known].to_numpy()
    if len(np.unique(own)) < _FEWEST_VALUES or own.min() < 0 or not np.ptp(response) or not stats.skew(own) > _SKEWED:
        return False
    line, root = (1 - np.corrcoef(each, response)[0, 1] ** 2 for each in (own, np.sqrt(own)))
    return bool(line > root * np.exp(_CLEARLY / len(own)))
