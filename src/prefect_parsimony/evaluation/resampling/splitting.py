"""How rows are split into folds, so that no group, no time and no copied row stands on both sides."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.origins import blocks_ahead
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record.choice import Scheme
from prefect_parsimony.schema.record.trust import Unit
from prefect_parsimony.schema.spec import CvSpec

DEFAULT_FOLDS = 10
LOO_BELOW = 50


def choose_scheme(cv: CvSpec, goal: str, sample: Sample) -> Scheme:
    if cv.scheme != "auto":
        return cv.scheme
    if sample.fold is not None:
        return "column"
    if sample.context:
        return "time"
    group = None if sample.groups_are_copies else sample.group
    if group is not None and (sample.time is None or (goal == "explain" and np.ptp(group))):
        return "group"
    if sample.time is not None:
        return "time"
    if len(sample) < LOO_BELOW and cv.loss != "auc":
        return "loo"
    return "kfold" if sample.target.stratum_sizes(sample) is None else "stratified"


def unit_of(folds: Folds, sample: Sample) -> Unit:
    """What must stay whole when these rows are resampled: `time`, `groups` or `rows`."""
    return "time" if folds.train_before is not None else "rows" if sample.group is None else "groups"


def make_folds(scheme: Scheme, cv: CvSpec, sample: Sample) -> Folds:
    """Raises `SpecError` where the rows cannot be split as asked."""
    rows = len(sample)
    if scheme == "column":
        return _ready_made(cv, sample)
    if scheme == "time":
        return blocks_ahead(cv, sample) if sample.context and sample.context.sets_folds else _rolling(cv, sample)
    if scheme != "group" and sample.original is not None:
        originals, places = sample.without_copies()
        return Folds.of(scheme, make_folds(scheme, cv, originals).assignment[:, places], sample)
    if scheme == "loo":
        if not 2 <= rows <= limits.LEAVE_ONE_OUT_ROWS:
            raise SpecError(f"cv.scheme: loo takes 2 to {limits.LEAVE_ONE_OUT_ROWS:,} rows, and there are {rows:,}.")
        return Folds.of(scheme, np.arange(rows)[None], sample)
    repeats, shuffles = cv.repeats, np.random.RandomState(cv.seed)
    if scheme == "group":
        assert sample.group is not None
        groups = pd.factorize(sample.group)[0]
        count = _count(cv, int(groups.max()) + 1, "groups")
        assignment = [_by_groups(groups, count, shuffles) for _ in range(1 if count == groups.max() + 1 else repeats)]
    elif scheme == "kfold":
        count = _count(cv, rows, "rows")
        assignment = [_by_rows(rows, count, shuffles) for _ in range(1 if count == rows else repeats)]
    elif (sizes := sample.target.stratum_sizes(sample)) is not None:
        classes, rarest = sample.target.strata(sample), int(sizes.min())
        if rarest < 2 or (cv.folds or 0) > rarest:
            return _deal_by_class(cv, sample, _count(cv, rows, "rows"))
        assignment = _by_classes(classes, _count(cv, rarest, "rows of the rarest class"), repeats, shuffles)
    else:
        count = _count(cv, rows, "rows")
        assignment = _by_classes(quantile_bins(sample, max(min(10, rows // count), 1)), count, repeats, shuffles)
    return Folds.of(scheme, np.array(assignment, dtype=np.int32), sample)


def _by_groups(groups: Ints, count: int, shuffles: np.random.RandomState) -> Ints:
    folds = np.empty(len(groups), dtype=int)
    for fold, (_, test) in enumerate(
        GroupKFold(count, shuffle=True, random_state=shuffles).split(groups, None, groups)
    ):
        folds[test] = fold
    return folds


def _by_rows(rows: int, count: int, shuffles: np.random.RandomState) -> Ints:
    """The folds of scikit-learn's KFold, without the checks and index lists that take it most of its time."""
    folds = np.empty(rows, dtype=int)
    folds[shuffles.permutation(rows)] = np.sort(np.arange(rows) % count)
    return folds


def _by_classes(classes: Ints, count: int, repeats: int, shuffles: np.random.RandomState) -> list[Ints]:
    """Likewise those of its StratifiedKFold. Rows are dealt out class by class, and shuffled within each."""
    assignment, dealt = np.empty((repeats, len(classes)), dtype=int), 0
    shares = []
    for rows in (np.flatnonzero(classes == each) for each in pd.unique(classes)):
        shares.append((rows, np.sort(np.arange(dealt, dealt := dealt + len(rows)) % count)))
    for folds, (rows, share) in product(assignment, shares):
        folds[rows] = shuffles.permutation(share)
    return list(assignment)


def quantile_bins(sample: Sample, bins: int) -> Ints:
    return np.asarray(np.argsort(np.argsort(sample.observed, kind="stable")) * bins // len(sample))


def _deal_by_class(cv: CvSpec, sample: Sample, count: int) -> Folds:
    """With fewer rows of a class than folds, deal the shuffled rows out class by class, so that the few spread."""
    generator = np.random.default_rng(cv.seed)
    orders = [np.lexsort((generator.random(len(sample)), sample.target.strata(sample))) for _ in range(cv.repeats)]
    return Folds.of("stratified", np.argsort(orders, axis=1) % count, sample)


def _count(cv: CvSpec, available: int, what: str) -> int:
    if available < 2:
        raise SpecError(f"Cross-validation needs at least 2 {what}, and there are {available}.")
    if (cv.folds or 0) > available:
        raise SpecError(f"cv.folds: {cv.folds} folds need as many {what}, and there are {available}. Ask for fewer.")
    return cv.folds or min(DEFAULT_FOLDS, available)


def _rolling(cv: CvSpec, sample: Sample) -> Folds:
    """Split the distinct times, not the rows."""
    assert sample.time is not None
    position = np.unique(sample.time, return_inverse=True)[1]
    times = int(position[-1]) + 1
    if times < 3:
        raise SpecError(
            f"Folds in time need at least 3 distinct times, and there are {times}. Leave `data.time` out, "
            "or set `cv.scheme: group`."
        )
    later = times // 2
    count = cv.folds or min(DEFAULT_FOLDS, max(later // (cv.test_size or 1), 2))
    size = cv.test_size or max(later // count, 1)
    if count * size + cv.gap >= times:
        raise SpecError(
            f"cv: {count} folds of {size} times with a gap of {cv.gap} leave nothing to train on, since there are "
            f"{times} distinct times. Lower `folds`, `test_size` or `gap`."
        )
    fold_of_time, train_times = np.full(times, -1), []
    for fold, (train, test) in enumerate(TimeSeriesSplit(count, test_size=size, gap=cv.gap).split(fold_of_time)):
        fold_of_time[test] = fold
        train_times.append(len(train))
    return Folds.of("time", fold_of_time[position][None], sample, np.searchsorted(position, train_times))


def _ready_made(cv: CvSpec, sample: Sample) -> Folds:
    assert sample.fold is not None
    fold = pd.factorize(sample.fold)[0]
    count = int(fold.max()) + 1
    if not 2 <= count <= limits.LEAVE_ONE_OUT_ROWS:
        raise SpecError(f"cv.column: {cv.column} must hold 2 to {limits.LEAVE_ONE_OUT_ROWS:,} folds, not {count:,}.")

    def keeps_whole(units: Ints | None) -> bool:
        return units is not None and bool((pd.Series(fold).groupby(units).nunique() == 1).all())

    if sample.time is not None and keeps_whole(sample.time) and (np.diff(fold) >= 0).all():
        position = np.unique(sample.time, return_inverse=True)[1]
        starts = position[np.searchsorted(fold, np.arange(1, count))]
        if count < 3 or starts[0] <= cv.gap:
            raise SpecError(f"cv.column: the first block of {cv.column} only trains, so time needs 3 blocks or more.")
        return Folds.of("column", fold[None] - 1, sample, np.searchsorted(position, starts - cv.gap))
    if (sample.time is None and sample.group is None) or keeps_whole(sample.group):
        return Folds.of("column", fold[None], sample)
    demands = {"each group in one fold": sample.group, "each fold one unbroken stretch of time": sample.time}
    wanted = [demand for demand, declared in demands.items() if declared is not None]
    raise SpecError(f"cv.column: {cv.column} would leak. It must keep {' or '.join(wanted)}; or leave `column` out.")
