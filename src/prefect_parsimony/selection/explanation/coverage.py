"""How often prediction intervals hold, measured on rows that took no part in calibrating them."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.intervals.conformal import calibrate, interval
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.explanation import Coverage
from prefect_parsimony.selection.explanation.probing import some_of

LEVEL = 0.9
_PARTS = 5
_MOST_CALIBRATING_ROWS = 5_000
_MOST_ROWS = 20_000
_MOST_OPTIMISM = 3
_SHORTFALL = 0.05
_SIGNIFICANCE = 0.01


def ratio_of_misses(y: Floats, nested: Floats, own: Floats) -> float:
    """The nested predictions' mean miss over that of the model's own. It never narrows an interval."""
    known = np.isfinite(own)
    honest, optimistic = np.abs(y - nested)[known].sum(), np.abs(y - own)[known].sum()
    return float(np.clip(honest / optimistic, 1, _MOST_OPTIMISM)) if optimistic else 1.0


def measured(tested: Tested, own: Floats, sample: Sample, seed: int) -> tuple[Coverage | None, Floats]:
    """The coverage, and per tested row 1 if its interval held, 0 if not, and NaN if it had none.

    Each part's intervals are calibrated on the other parts' `own` predictions, as a stored model's are, and are put
    around the tested ones.
    """
    generator, places = np.random.default_rng([seed, 12]), np.flatnonzero(tested.where)
    folds = ranks_of(tested.folds.assignment[0][places])
    parts = folds * _PARTS // (folds.max() + 1)
    held, widths = np.full(len(places), np.nan), np.full(len(places), np.nan)
    some = some_of(len(places), _MOST_ROWS, generator)
    for part in np.unique(parts[some]):
        testing, others = some[parts[some] == part], np.isfinite(own)
        others[places[parts == part]] = False
        rest = np.flatnonzero(others)[some_of(int(others.sum()), _MOST_CALIBRATING_ROWS, generator)]
        other = some[parts[some] != part]
        optimism_ratio = ratio_of_misses(tested.rows.y[other], tested.predicted[other], own[places[other]])
        if calibration := calibrate(own[rest], sample.take(rest), optimism_ratio):
            rows = sample.take(places[testing])
            low, high = interval(calibration, tested.predicted[testing], LEVEL, rows)
            held[testing], widths[testing] = (low <= rows.y) & (rows.y <= high), high - low
    if not (known := np.isfinite(widths)).any():
        return None, held
    return Coverage(level=LEVEL, rows=known.sum(), share=held[known].mean(), width=np.median(widths[known])), held


def narrow_intervals(level: float, share: float, rows: int) -> Iterator[Finding]:
    """The shortfall must be large enough to matter, and beyond chance."""
    if share < level - _SHORTFALL and special.bdtr(round(share * rows), rows, level) < _SIGNIFICANCE:
        yield finding("warning", "narrow-intervals", level=level, share=share, rows=rows)
