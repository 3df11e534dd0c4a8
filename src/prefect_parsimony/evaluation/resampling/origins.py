"""Folds for a horizon: blocks at the end of the series, each forecast from all that lies before it."""

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import CvSpec

_USUAL_ORIGINS = 10
_ENOUGH_TESTED_STEPS = 30
_FEWEST_TRAINING_STEPS = 4


def blocks_ahead(cv: CvSpec, sample: Sample) -> Folds:
    """Raises `SpecError` for a series that is too short."""
    assert sample.step is not None and sample.context
    horizon, last = sample.context.horizon, int(sample.step[-1])
    span = last - int(sample.step[0]) + 1
    if span < _FEWEST_TRAINING_STEPS + 2 or span <= horizon:
        raise SpecError(
            f"horizon: the usable rows span {span:,} steps, too few to forecast {horizon:,}. Shorten the horizon or "
            "the lags, or give a longer series."
        )
    count, length = (cv.folds, horizon) if cv.folds else _layout(span, horizon, sample.context.season)
    if count * length + 2 > span:
        raise SpecError(
            f"cv.folds: {count} blocks of {horizon} steps leave nothing to train on, since the usable rows span "
            f"{span:,} steps. Lower `cv.folds`, or leave it out."
        )
    block = np.maximum(count - 1 - (last - sample.step) // length, -1)
    used = np.unique(block[block >= 0])  # a block may fall wholly into a gap
    if len(used) < 2:
        raise SpecError("horizon: the end of the series has too many gaps to test two blocks. Fill them in.")
    origins = last - (count - used) * length
    assignment = np.where(block < 0, -1, np.searchsorted(used, block))[None]
    return Folds.of("time", assignment, sample, np.searchsorted(sample.step, origins, side="right"), origins)


def _layout(span: int, horizon: int, season: int) -> tuple[int, int]:
    """The blocks and their length. They lie in the later half if two fit there, and shrink only if two fit nowhere."""
    seasons = 2 * season + 2 if season > 1 and span >= 3 * season else span // 2 if season > 1 else 0
    least = min(max(span // 3, seasons, _FEWEST_TRAINING_STEPS), span - 2)
    most = max(_USUAL_ORIGINS, _ENOUGH_TESTED_STEPS // horizon)
    count = int(np.clip((span - max(least, span // 2)) // horizon, 2, most))
    return count, min(horizon, (span - least) // 2)
