"""Folds for repeating work on a part of the rows: a few outer ones, and inner ones within them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.splitting import choose_scheme, make_folds, unit_of
from prefect_parsimony.evaluation.resampling.subsampling import rarest_outcome
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.study import Study

SPLIT_FOLDS = 5
_MANY_ROWS, _MANY_OUTCOMES, _MANY_GROUPS = 10_000, 1_000, 200
_MOST_SPREAD = 0.15  # the standard deviation of a fold's loss, as a share of the mean


def is_large(study: Study) -> bool:
    """Whether one of `SPLIT_FOLDS` folds tests so many rows, groups and rare outcomes that chance matters little."""
    sample = study.sample
    if before_format(3) or len(sample) < _MANY_ROWS or sample.context or study.folds.scheme in ("column", "loo"):
        return False
    weights = sample.prior_weights
    if sample.group is not None:
        weights = np.bincount(pd.factorize(sample.group)[0], weights).astype(float)
    effective = weights.sum() ** 2 / (weights**2).sum()
    return bool(effective >= _MANY_GROUPS and rarest_outcome(sample) >= _MANY_OUTCOMES)


def folds_agree(study: Study, mean: float, se: float) -> bool:
    """Whether a CV loss is much the same in each of those folds, unlike where a few rows or groups make most of it."""
    return bool(se * np.sqrt(min(study.folds.count, SPLIT_FOLDS)) <= _MOST_SPREAD * abs(mean))


def outer_folds(study: Study, count: int, shuffles: int = 1) -> Folds:
    """The first repeats of the study's folds, merged down to `count`, so they respect the same groups and times."""
    folds = study.folds.first(shuffles)
    if folds.origins is not None and folds.train_before is not None:  # merged blocks would outrun the horizon
        first = folds.count - count
        latest = np.maximum(folds.assignment - first, -1)
        return Folds.of(folds.scheme, latest, study.sample, folds.train_before[first:], folds.origins[first:])
    if folds.train_before is None:
        merged = np.random.default_rng([study.spec.cv.seed, 2]).permutation(folds.count) % count
        return Folds.of(folds.scheme, merged[folds.assignment], study.sample)
    merged = np.arange(folds.count) * count // folds.count
    before = folds.train_before[np.searchsorted(merged, np.arange(count))]
    return Folds.of(folds.scheme, np.append(merged, -1)[folds.assignment], study.sample, before)


def inner_folds(study: Study, sample: Sample, repeats: int, count: int | None = None) -> Folds | None:
    """The spec's folds where the fewer rows allow them, else the default ones of the same kind."""
    cv = study.spec.cv.model_copy(update={"repeats": repeats, "folds": count or study.spec.cv.folds})
    if cv.test_size:
        cv = cv.model_copy(update={"test_size": max(cv.test_size * len(sample) // len(study.sample), 1)})
    with suppress(SpecError):
        return make_folds(study.folds.scheme, cv, sample)
    plain, unfolded = cv.model_copy(update={"folds": None, "test_size": None}), replace(sample, fold=None)
    goal = "predict" if unit_of(study.folds, sample) == "time" else "explain"
    with suppress(SpecError):
        return make_folds(choose_scheme(plain, goal, unfolded), plain, unfolded)
    return None
