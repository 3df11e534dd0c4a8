"""What the chosen model's residuals say: their spread, their shape and its calibration.

Each finding needs a test at 1% and an effect large enough to matter, since with many rows any test rejects.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special, stats

from prefect_parsimony.arrays import Floats
from prefect_parsimony.assessment.summaries import bins_of
from prefect_parsimony.models.families import NORMAL, Family
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding
from prefect_parsimony.sample import Sample

_LEVEL = 0.01
_MOST_ROWS = 100_000
_QUANTILES = 40


def quantile_residuals(family: Family, sample: Sample, mean: Floats, dispersion: float, seed: int) -> Floats:
    """Standard normal under the model, for any family; counts are spread at random over their step."""
    some = slice(None, None, -(-len(sample) // _MOST_ROWS))
    sample, mean = sample.only(()).take(some), mean[some]
    if family.name in NORMAL:
        return (family.modelled(sample) - mean) * np.sqrt(sample.mass / dispersion)
    if not family.discrete:
        shape = sample.mass / dispersion
        gamma = family.name == "gamma"
        law = stats.gamma(shape, scale=mean / shape) if gamma else stats.invgauss(mean / shape, scale=shape)
        levels = law.cdf(sample.y)
    else:
        if family.name == "binomial":
            law = stats.binom(1 if sample.trials is None else np.round(sample.trials), mean)
        else:
            law = stats.nbinom(1 / dispersion, 1 / (1 + dispersion * mean)) if dispersion else stats.poisson(mean)
        counts = np.round(sample.y)
        levels = law.cdf(counts - 1) + np.random.default_rng([seed, 4]).random(len(sample)) * law.pmf(counts)
    return np.asarray(special.ndtri(np.clip(np.nan_to_num(levels, nan=0.5), 1e-12, 1 - 1e-12)))


def quantile_pairs(residuals: Floats) -> list[tuple[float, float]]:
    count = min(_QUANTILES, max(len(residuals) // 2, 2))
    normal = np.linspace(-1, 1, count) * min(float(special.ndtri(1 - 1 / (len(residuals) + 1))), 3.0)
    return list(zip(normal.tolist(), np.quantile(residuals, special.ndtr(normal)).tolist(), strict=True))


def shape(residuals: Floats) -> Iterator[Finding]:
    skew, kurtosis = float(stats.skew(residuals)), float(stats.kurtosis(residuals))
    if (abs(skew) > 0.75 or abs(kurtosis) > 1.5) and stats.jarque_bera(residuals).pvalue < _LEVEL:
        yield finding("warning", "residual-shape", skew=skew, kurtosis=kurtosis)


def spread(fitted: Floats, residuals: Floats) -> Iterator[Finding]:
    thirds = bins_of(fitted, 3)
    parts = [residuals[thirds == third] for third in range(thirds.max() + 1)]
    sds = [float(part.std()) for part in parts]
    if min(sds) > 0 and max(sds) > 1.5 * min(sds) and stats.levene(*parts).pvalue < _LEVEL:
        yield finding("warning", "residual-spread", ratio=max(sds) / min(sds))


def calibration(fitted: Floats, residuals: Floats) -> Iterator[Finding]:
    """Whether the residuals' mean depends on the prediction."""
    bins = bins_of(fitted, 10)
    sizes, overall = np.bincount(bins), float(np.mean(residuals**2))
    means = np.bincount(bins, residuals) / sizes
    variances = np.maximum(np.bincount(bins, residuals**2) / sizes - means**2, overall)
    share = float(sizes @ means**2 / sizes.sum() / overall) if overall else 0.0
    if share > 0.01 and stats.chi2.sf((sizes * means**2 / variances).sum(), len(sizes)) < _LEVEL:
        yield finding("warning", "miscalibrated", share=share)
