"""How good predictions are, in the terms that their field uses. A target names the measures that suit it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.classes import indicators
from prefect_parsimony.data.targets.events import LEAST_PROBABILITY
from prefect_parsimony.evaluation import statistics, survival
from prefect_parsimony.evaluation.diagnostics.bins import binned, bins_of
from prefect_parsimony.evaluation.figures import Figure
from prefect_parsimony.evaluation.losses.catalogue import Auc
from prefect_parsimony.evaluation.losses.naive import last_seasons, last_values
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.evaluation.tested import Judged, Tested
from prefect_parsimony.schema.record.explanation import Band, Classification, Misfit, Ranking

_ROC_POINTS = 50


def misfit(tested: Tested) -> Misfit:
    y = tested.rows.observed
    own, constant = np.abs(y - tested.predicted), np.abs(y - tested.constant)
    rmse, constant_rmse = (_root_mean_square(tested, each) for each in (own, constant))
    baselines = {
        name: tested.mean(np.where(np.isnan(values[tested.where]), constant, np.abs(y - values[tested.where])))
        for name, values in _baselines(tested).items()
    }
    return Misfit(
        mae=tested.mean(own),
        rmse=rmse,
        r2=1 - (rmse / constant_rmse) ** 2 if constant_rmse else None,
        constant_mae=tested.mean(constant),
        constant_rmse=constant_rmse,
        median_relative=float(np.median(own / y)) if y.min() > 0 else None,
        **baselines,
    )


def _root_mean_square(tested: Tested, misses: Floats) -> float:
    unit = float(misses.max()) or 1.0  # so that no square overflows
    return unit * float(np.sqrt(tested.mean((misses / unit) ** 2)))


def _baselines(tested: Tested) -> dict[str, Floats]:
    sample, folds = tested.sample, tested.folds
    if folds.train_before is None:
        return {}
    found = {"last_value_mae": last_values(sample, folds)}
    if folds.origins is not None and sample.context and sample.context.season > 1:
        found["last_season_mae"] = last_seasons(sample, folds.origins[folds.assignment[0]])
    return found


def bands(tested: Tested, most: int | None = None) -> list[Band]:
    """By tenths of the predicted rate, or fifths where the rows are few."""
    rows = tested.rows
    exposure = np.ones(len(rows)) if rows.exposure is None else rows.exposure
    bins = bins_of(statistics.rates_of(tested), most or statistics.band_count(len(rows)))
    sizes, actual, expected, usual = (
        np.bincount(bins, rows.prior_weights * each)
        for each in (exposure, rows.observed, tested.predicted, rows.target.baseline(rows, rows))
    )
    lifts = np.divide(actual, usual, out=np.zeros(len(usual)), where=usual > 0)
    return [
        Band(rows=count, size=size, actual=seen, expected=due, lift=lift)
        for count, size, seen, due, lift in zip(np.bincount(bins), sizes, actual, expected, lifts, strict=True)
    ]


def auc_of(rows: Sample, predicted: Floats) -> float | None:
    """None unless both outcomes occur."""
    wrong_pairs = Auc().mean(rows, predicted)
    return 1 - wrong_pairs if np.isfinite(wrong_pairs) else None


def ranking(tested: Tested) -> Ranking | None:
    rows, y = tested.rows, tested.rows.observed
    if (auc := auc_of(rows, tested.predicted)) is None:
        return None
    ranks = ranks_of(-tested.predicted.astype(np.float32))  # type: ignore[arg-type]
    others, events = (np.append(0, np.bincount(ranks, rows.prior_weights * each).cumsum()) for each in (1 - y, y))
    others, events = others / others[-1], events / events[-1]
    along = np.linspace(0, 2, _ROC_POINTS + 1)
    return Ranking(
        auc=auc,
        gini=2 * auc - 1,
        constant_auc=0.5 if rows.exposure is None else auc_of(rows, rows.exposure),
        brier=tested.mean(rows.target.errors(rows, tested.predicted)),
        constant_brier=tested.mean(rows.target.errors(rows, tested.constant)),
        wrong=tested.mean(np.where(tested.flagged, 1 - y, y)),
        constant_wrong=tested.mean(np.where(rows.target.baseline(rows, rows) > tested.cutoff, 1 - y, y)),
        cutoff=tested.cutoff,
        roc=list(zip(*(np.interp(along, others + events, each).tolist() for each in (others, events)), strict=True)),
    )


def classification(tested: Tested) -> Classification:
    rows, count = tested.rows, len(tested.rows.target.classes)
    actual, likeliest, happened = rows.y.astype(int), tested.predicted.argmax(axis=1), indicators(rows).T
    log_loss = loss_named("log_loss", rows)
    return Classification(
        wrong=tested.mean(likeliest != actual),
        constant_wrong=1 - max(tested.mean(column) for column in happened),
        log_loss=log_loss.mean(rows, np.maximum(tested.predicted, LEAST_PROBABILITY)),
        constant_log_loss=log_loss.mean(rows, tested.constant),
        brier=tested.mean(rows.target.errors(rows, tested.predicted)),
        constant_brier=tested.mean(rows.target.errors(rows, tested.constant)),
        confusion=np.bincount(actual * count + likeliest, minlength=count**2).reshape(count, count).tolist(),
        calibration=[
            binned(probability, own, rows.prior_weights, 8)
            for probability, own in zip(tested.predicted.T, happened, strict=True)
        ],
    )


class Measure(NamedTuple):
    summary: Callable[[Tested], Any]
    """For a record's `Accuracy`."""
    figures: Callable[[Judged], dict[str, Figure]] = lambda _: {}
    """The single numbers, to which the holdout and `evaluate` add intervals."""


MEASURES = {
    "actual": Measure(lambda tested: tested.mean(tested.rows.observed)),
    "predicted": Measure(lambda tested: tested.mean(tested.predicted)),
    "calibration": Measure(
        lambda tested: binned(*tested.rows.target.paired(tested.rows, tested.predicted), 10), statistics.of_calibration
    ),
    "misfit": Measure(misfit, statistics.errors),
    "ranking": Measure(ranking, statistics.of_events),
    "classification": Measure(classification, statistics.of_classes),
    "survival": Measure(survival.summary, survival.figures),
}
"""By the field of `Accuracy` that each one fills."""


def measure(tested: Tested) -> dict[str, Any]:
    """The target's measures and, where its values add up, their totals by band."""
    found = {name: MEASURES[name].summary(tested) for name in tested.rows.target.measures}
    return found | ({"bands": bands(tested), "total": bands(tested, 1)[0]} if tested.adds_up else {})


def figures_of(judged: Judged) -> dict[str, Figure]:
    """The same measures as single numbers, which are NaN where the rows leave them undefined."""
    found = {name: each for key in judged.rows.target.measures for name, each in MEASURES[key].figures(judged).items()}
    return found | (statistics.of_totals(judged) if judged.adds_up else {})
