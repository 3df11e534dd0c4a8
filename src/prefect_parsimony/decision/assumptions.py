"""Whether the likelihood's assumptions hold well enough for criteria to bind."""

import numpy as np
from scipy import stats

from prefect_parsimony.arrays import Floats, Ints
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.fitting import work_through
from prefect_parsimony.models.irls import Solution
from prefect_parsimony.models.model import Model
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding
from prefect_parsimony.sample import Sample

_LEVEL = 0.01
_LAGS = 10
_MOST_DISPERSION = 1.5


def may_overdisperse(family: Family | None, sample: Sample) -> bool:
    several_trials = sample.trials is not None and bool((sample.trials > 1).any())
    if family is None or sample.weights is not None:
        return False
    return family.name == "poisson" or (family.name == "binomial" and several_trials)


def doubts(best: Model, sample: Sample) -> list[Finding]:
    """Judged on the criterion's best model. Any finding means that criteria do not bind."""
    found = []
    if sample.group is not None and sample.time is None:
        found.append(finding("warning", "dependent-rows.groups", groups=len(np.unique(sample.group))))
    if sample.time is None and not may_overdisperse(best.family, sample):
        return found
    assert best.family
    workings = work_through(best, sample)
    residuals = pearson_residuals(best.family, sample, workings.solution)
    if sample.time is not None:
        groups = np.zeros(len(sample), dtype=int) if sample.group is None else sample.group
        tests = {
            "dependent-rows.serial": ljung_box(residuals, groups),
            "dependent-rows.means": equal_means(residuals, groups),
        }
        found += [finding("warning", key, name=best.name, p=p) for key, p in tests.items() if p < _LEVEL]
    if may_overdisperse(best.family, sample):
        found += overdispersion(
            best.name, best.family.name, float(residuals @ residuals), len(sample) - workings.basis.rank
        )
    return found


def overdispersion_of(chosen: Model, name: str, sample: Sample) -> list[Finding]:
    """Cross-validation scores only the mean, so it may choose a model whose spread is far too small."""
    if not (chosen.family and may_overdisperse(chosen.family, sample)):
        return []
    workings = work_through(chosen, sample)
    residuals = pearson_residuals(chosen.family, sample, workings.solution)
    return overdispersion(name, "chosen", float(residuals @ residuals), len(sample) - workings.basis.rank)


def overdispersion(name: str, family: str, chi_square: float, freedom: int) -> list[Finding]:
    if chi_square / freedom <= _MOST_DISPERSION or stats.chi2.sf(chi_square, freedom) >= _LEVEL:
        return []
    return [finding("warning", f"overdispersion.{family}", name=name, ratio=chi_square / freedom)]


def pearson_residuals(family: Family, sample: Sample, solution: Solution) -> Floats:
    spread = np.sqrt(family.variance(solution.mean, solution.alpha) / sample.mass)
    return (family.modelled(sample) - solution.mean) / spread


def ljung_box(residuals: Floats, groups: Ints) -> float:
    """The p-value for rows in order of time, pairing only rows of one group. With one group it is the usual test."""
    order = np.argsort(groups, kind="stable")
    centred, groups, rows = residuals[order] - residuals.mean(), groups[order], len(residuals)
    parts = []
    for lag in range(1, min(_LAGS, rows - 1) + 1):
        together = groups[lag:] == groups[:-lag]
        if together.any():
            correlation = (centred[lag:] * centred[:-lag])[together].sum() / (centred @ centred)
            parts.append(rows * (rows + 2) * correlation**2 / together.sum())
    return float(stats.chi2.sf(sum(parts), len(parts))) if parts else 1.0


def equal_means(residuals: Floats, groups: Ints) -> float:
    """The p-value of the one-way F test."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    between, within = len(sizes) - 1, len(residuals) - len(sizes)
    if not (between and within):
        return 1.0
    means = (np.bincount(codes, residuals) / sizes)[codes]
    with np.errstate(divide="ignore"):
        return float(stats.f.sf(means.var() / between / ((residuals - means).var() / within), between, within))
