"""Whether a series has ended, or is only late."""

import numpy as np
import pandas as pd

_STEPS_OF_GRACE = 2.5
_DAYS_OF_GRACE = pd.Timedelta(days=14)


def allowed_silence(times: pd.DatetimeIndex, step: pd.Timedelta, leniency: float = 1.0) -> pd.Timedelta:
    """How long a series with these sorted times may lack a row: two steps, two weeks, or its longest gap so far."""
    longest = pd.Timedelta(np.diff(times).max()) if len(times) > 1 else step
    return max(_STEPS_OF_GRACE * step, _DAYS_OF_GRACE, leniency * longest)
