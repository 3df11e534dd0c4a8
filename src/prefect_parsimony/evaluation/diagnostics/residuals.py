"""What the chosen model's residuals say: their spread, their shape and its calibration.

Each finding needs a test at 1% and an effect large enough to matter, since with many rows any test rejects.
"""

from collections.abc import Iterator

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.evaluation.diagnostics.bins import bins_of
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding

_LEVEL = 0.01
_QUANTILES = 40
_MOST_DISPERSION = 1.5


def quantile_pairs(residuals: Floats) -> list[tuple[float, float]]:
    count = min(_QUANTILES, max(len(residuals) // 2, 2))
    normal = np.linspace(-1, 1, count) * min(float(special.ndtri(1 - 1 / (len(residuals) + 1))), 3.0)
    return list(zip(normal.tolist(), np.quantile(residuals, special.ndtr(normal)).tolist(), strict=True))


def shape(residuals: Floats) -> Iterator[Finding]:
    skew, kurtosis = float(scipy.stats.skew(residuals)), float(scipy.stats.kurtosis(residuals))
    if (abs(skew) > 0.75 or abs(kurtosis) > 1.5) and scipy.stats.jarque_bera(residuals).pvalue < _LEVEL:
        yield finding("warning", "residual-shape", skew=skew, kurtosis=kurtosis)


def spread(fitted: Floats, residuals: Floats) -> Iterator[Finding]:
    thirds = bins_of(fitted, 3)
    parts = [residuals[thirds == third] for third in range(thirds.max() + 1)]
    sds = [float(part.std()) for part in parts]
    if min(sds) > 0 and max(sds) > 1.5 * min(sds) and scipy.stats.levene(*parts).pvalue < _LEVEL:
        yield finding("warning", "residual-spread", ratio=max(sds) / min(sds))


def calibration(fitted: Floats, residuals: Floats) -> Iterator[Finding]:
    """Whether the residuals' mean depends on the prediction."""
    bins = bins_of(fitted, 10)
    sizes, overall = np.bincount(bins), float(np.mean(residuals**2))
    means = np.bincount(bins, residuals) / sizes
    variances = np.maximum(np.bincount(bins, residuals**2) / sizes - means**2, overall)
    share = float(sizes @ means**2 / sizes.sum() / overall) if overall else 0.0
    if share > 0.01 and scipy.stats.chi2.sf((sizes * means**2 / variances).sum(), len(sizes)) < _LEVEL:
        yield finding("warning", "miscalibrated", share=share)


def overdispersion(name: str, variant: str, pearson: Floats, df: float) -> list[Finding]:
    """By Pearson's chi-square over its degrees of freedom."""
    chi_square, freedom = float(pearson @ pearson), len(pearson) - df
    if chi_square / freedom <= _MOST_DISPERSION or scipy.stats.chi2.sf(chi_square, freedom) >= _LEVEL:
        return []
    return [finding("warning", f"overdispersion.{variant}", name=name, ratio=chi_square / freedom)]
