"""Whether the likelihood's assumptions hold well enough for the criteria to be valid."""

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import HasFamily, ModelsGroups
from prefect_parsimony.evaluation.diagnostics.residuals import overdispersion
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.selection.study import Study

_LEVEL = 0.01
_LAGS = 10


def doubts(best: Model, study: Study) -> list[Finding]:
    """Judged on the criterion's best model. Any finding means that the criteria are not valid."""
    sample, found = study.sample, []
    groups = None if isinstance(best.engine, ModelsGroups) and best.engine.allows_for_groups(best) else sample.group
    if sample.has_many_copies:
        found.append(finding("warning", "dependent-rows.copies", rows=len(np.unique(np.asarray(sample.original)))))
    elif groups is not None and sample.time is None and not sample.groups_are_copies:
        found.append(finding("warning", "dependent-rows.groups", groups=len(np.unique(groups))))
    law = HasFamily.of(best.engine).fixed_variance(best, sample)
    if sample.time is None and law is None:
        return found
    fitted = best.engine.final_fit(best, sample)
    residuals = fitted.pearson_residuals(sample)
    if sample.time is not None:
        series = sample.series
        tests = {
            "dependent-rows.serial": ljung_box(residuals, series),
            "dependent-rows.means": equal_means(residuals, series),
        }
        found += [finding("warning", key, name=best.name, p=p) for key, p in tests.items() if p < _LEVEL]
    if law:
        found += overdispersion(best.name, law, residuals, fitted.df or 0)
    return found


def overdispersion_of(chosen: Model, name: str, sample: Sample) -> list[Finding]:
    """Cross-validation scores only the mean, so it may choose a model whose spread is far too small."""
    if HasFamily.of(chosen.engine).fixed_variance(chosen, sample) is None:
        return []
    fitted = chosen.engine.final_fit(chosen, sample)
    return overdispersion(name, "chosen", fitted.pearson_residuals(sample), fitted.df or 0)


def ljung_box(residuals: Floats, groups: Ints) -> float:
    """The p-value for rows in order of time, pairing only rows of one group. With one group it is the usual test.

    Q = n (n + 2) sum of r_lag^2 / pairs, against chi-square (Ljung and Box, 1978).
    """
    order = np.argsort(groups, kind="stable")
    centred, groups, rows = residuals[order] - residuals.mean(), groups[order], len(residuals)
    parts = []
    for lag in range(1, min(_LAGS, rows - 1) + 1):
        together = groups[lag:] == groups[:-lag]
        if together.any():
            correlation = (centred[lag:] * centred[:-lag])[together].sum() / (centred @ centred)
            parts.append(rows * (rows + 2) * correlation**2 / together.sum())
    return float(scipy.stats.chi2.sf(sum(parts), len(parts))) if parts else 1.0


def equal_means(residuals: Floats, groups: Ints) -> float:
    """The p-value of the one-way F test."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    between, within = len(sizes) - 1, len(residuals) - len(sizes)
    if not (between and within):
        return 1.0
    means = (np.bincount(codes, residuals) / sizes)[codes]
    with np.errstate(divide="ignore"):
        return float(scipy.stats.f.sf(means.var() / between / ((residuals - means).var() / within), between, within))
