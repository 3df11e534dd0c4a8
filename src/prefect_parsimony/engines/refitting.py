"""Scores and fold losses by plain fits. They are every engine's defaults, and what each fast path must match."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema.failure import Failure

if TYPE_CHECKING:
    from prefect_parsimony.engines.fitted import Fitted
    from prefect_parsimony.engines.model import Model
    from prefect_parsimony.engines.pool import Pool

_MOST_REMEMBERED_CELLS = 2**24
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Like `map`, which it may outdo by working ahead."""
FoldFitter = Callable[[Sample, Flags], "Fitted"]
"""An engine's quicker way to fit a fold, given its training rows and their places among all the rows."""


def too_few_rows(k: Floats | float, rows: int) -> Flags:
    """AICc needs n > k + 1."""
    return np.asarray(rows <= k + 1)


def score(pool: "Pool", sample: Sample, fit: Callable[["Model"], "Fitted"] | None = None) -> Fits:
    fits = Fits.empty(len(pool))
    for member in range(len(pool)):
        try:
            fitted = fit(pool.model(member)) if fit else pool.model(member).fit(sample)
        except Failure as failure:
            fits.failures.mark(member, failure)
            continue
        assert fitted.stamp, "A fit must say which rows it used."
        fits.stamps.setdefault(fitted.stamp, member)
        fits.k[member], fits.aliased[member] = np.nan if fitted.df is None else fitted.df, bool(fitted.aliased())
        fits.singular[member], fits.separated[member] = fitted.is_singular, fitted.separated
        if fitted.likelihood:
            fits.loglik[member], basis = fitted.likelihood
            fits.set_basis(member, basis)
            if too_few_rows(fits.k[member], basis.rows):
                fits.failures.mark(member, Failure("too-few-rows", {"rows": basis.rows}))
    return fits


def forecasts(pool: "Pool", train: Sample, test: Sample, need: Need) -> Floats:
    return np.array([pool.model(member).fit(train).forecast(test).values(need) for member in range(len(pool))])


def out_of_fold(
    model: "Model",
    sample: Sample,
    folds: Folds,
    need: Need = "mean",
    pending: Flags | None = None,
    predicted: Floats | None = None,
    each: Mapper = map,
    fit: FoldFitter | None = None,
) -> OutOfFold:
    """Refit in each `pending` fold, by default all, and fill in `predicted`. Raises `Failure` if a fold fails.

    This is the one loop that fits fold by fold, and it checks the stamp of every fit.
    """
    sample, separated, stray = sample.only(model.columns), False, None

    def refit(place: tuple[int, int]) -> OutOfFold:
        train, test = folds.split(sample, *place)
        try:
            fitted = fit(train, folds.training(*place)) if fit else model.fit(train)
        except Failure as failure:
            raise failure if failure.code == "cv-failed" else Failure("cv-failed.fold") from None
        assert fitted.stamp, "A fit must say which rows it used."
        is_stray = fitted.stamp != train.stamp()
        predicted = fitted.forecast(test).values(need)
        return OutOfFold(predicted, fitted.separated or fitted.drifts, fitted.stamp if is_stray else None)

    places = list(folds if pending is None else zip(*np.nonzero(pending), strict=True))
    for (repeat, fold), result in zip(places, each(refit, places), strict=True):
        if predicted is None:
            predicted = np.full((*folds.assignment.shape, *result.predicted.shape[1:]), np.nan)
        predicted[repeat, folds.testing(repeat, fold)] = result.predicted
        separated, stray = separated or result.separated, result.stamp or stray
    assert predicted is not None
    return OutOfFold(predicted, separated, stray or sample.stamp())


def remembering(model: "Model", sample: Sample, folds: Folds, need: Need, each: Mapper = map) -> OutOfFold:
    """`out_of_fold`, done once for a costly model however many stages ask. Fewer repeats are the first of more."""
    return remembered(folds, _key(model, sample, need), lambda: out_of_fold(model, sample, folds, need, each=each))


def remembering_any(model: "Model", sample: Sample, folds: Folds, need: Need) -> OutOfFold:
    """Likewise by the model's own path, which may be a fast one."""
    return remembered(folds, _key(model, sample, need), lambda: model.out_of_fold(sample, folds, need))


def _key(model: "Model", sample: Sample, need: Need) -> Hashable:
    return model.identity, model.seed, need, sample.stamp()


def remembered(folds: Folds, key: Hashable, predict: Callable[[], OutOfFold]) -> OutOfFold:
    if (known := folds.remembered.get(key)) and len(known.predicted) >= folds.repeats:
        return replace(known, predicted=known.predicted[: folds.repeats])
    result = predict()
    if len(folds.remembered) * result.predicted.size < _MOST_REMEMBERED_CELLS:
        folds.remembered[key] = result
    return result


def fold_losses(pool: "Pool", sample: Sample, folds: Folds, loss: Loss, predict: Callable[[int], OutOfFold]) -> Losses:
    """`predict` gives a member's out-of-fold predictions. If they do not say which rows they used, it is refitted."""
    losses = Losses.empty(len(pool), folds.sizes.shape)
    for member in range(len(pool)):
        try:
            result = predict(member)
            if not result.stamp:
                result = remembering(pool.model(member), sample, folds, loss.needs)
            assert result.stamp
        except Failure as failure:
            losses.failures.mark(member, failure)
        else:
            losses.folds[member] = loss.by_fold(folds, sample, result.predicted)
            losses.separated[member] = result.separated
            losses.stamps.setdefault(result.stamp, member)
    return losses
