"""How good predictions are, in the terms that each kind of response is usually judged by."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.diagnostics.bins import binned, bins_of
from prefect_parsimony.evaluation.losses.baseline import mean_for
from prefect_parsimony.evaluation.losses.catalogue import LOSSES
from prefect_parsimony.evaluation.losses.naive import last_seasons, last_values
from prefect_parsimony.schema.record.explanation import Band, Classification, Misfit, Ranking
from prefect_parsimony.selection.explanation.tested import Tested

_ROC_POINTS = 50
_ROWS_FOR_TENTHS = 400
_LEAST_PROBABILITY = 1e-15


def misfit(tested: Tested, sample: Sample) -> Misfit:
    y = tested.rows.target
    own, constant = np.abs(y - tested.predicted), np.abs(y - tested.constant)
    rmse, constant_rmse = (_root_mean_square(tested, each) for each in (own, constant))
    baselines = {
        name: tested.mean(np.where(np.isnan(values[tested.where]), constant, np.abs(y - values[tested.where])))
        for name, values in _baselines(tested, sample).items()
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


def _baselines(tested: Tested, sample: Sample) -> dict[str, Floats]:
    folds = tested.folds
    if folds.train_before is None:
        return {}
    found = {"last_value_mae": last_values(sample, folds)}
    if folds.origins is not None and sample.outlook and sample.outlook.season > 1:
        found["last_season_mae"] = last_seasons(sample, folds.origins[folds.assignment[0]])
    return found


def bands(tested: Tested, most: int | None = None) -> list[Band]:
    """By tenths of the predicted rate, or fifths where the rows are few."""
    rows = tested.rows
    exposure = np.ones(len(rows)) if rows.exposure is None else rows.exposure
    bins = bins_of(_rates(tested), most or (10 if len(rows) >= _ROWS_FOR_TENTHS else 5))
    sizes, actual, expected, usual = (
        np.bincount(bins, rows.prior_weights * each)
        for each in (exposure, rows.target, tested.predicted, mean_for(rows, rows))
    )
    lifts = np.divide(actual, usual, out=np.zeros(len(usual)), where=usual > 0)
    return [
        Band(rows=count, size=size, actual=seen, expected=due, lift=lift)
        for count, size, seen, due, lift in zip(np.bincount(bins), sizes, actual, expected, lifts, strict=True)
    ]


def _rates(tested: Tested) -> Floats:
    """The predictions per unit of exposure. For an event that is its hazard."""
    rows, predicted = tested.rows, tested.predicted
    if rows.exposure is None:
        return predicted
    amounts = -np.log(np.maximum(1 - predicted, _LEAST_PROBABILITY)) if rows.binary else predicted
    # Rounding keeps equal rates tied, where the last bits of the division would sort them by exposure.
    return (amounts / rows.exposure).astype(np.float32).astype(float)


def auc_of(rows: Sample, predicted: Floats) -> float | None:
    """None unless both outcomes occur."""
    wrong_pairs = LOSSES["auc"].mean(rows, predicted)
    return 1 - wrong_pairs if np.isfinite(wrong_pairs) else None


def brier_scores(rows: Sample, predicted: Floats) -> Floats:
    """Per row. With trials it is that of one trial."""
    squares = LOSSES["brier"].rows(rows, predicted)
    return squares if rows.classes else squares + rows.target * (1 - rows.target)


def ranking(tested: Tested) -> Ranking | None:
    rows, y = tested.rows, tested.rows.target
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
        brier=tested.mean(brier_scores(rows, tested.predicted)),
        constant_brier=tested.mean(brier_scores(rows, tested.constant)),
        wrong=tested.mean(np.where(tested.predicted > 0.5, 1 - y, y)),
        constant_wrong=tested.mean(np.where(mean_for(rows, rows) > 0.5, 1 - y, y)),
        roc=list(zip(*(np.interp(along, others + events, each).tolist() for each in (others, events)), strict=True)),
    )


def classification(tested: Tested) -> Classification:
    rows, count = tested.rows, len(tested.rows.classes)
    actual, likeliest, indicators = rows.y.astype(int), tested.predicted.argmax(axis=1), rows.indicators
    return Classification(
        wrong=tested.mean(likeliest != actual),
        constant_wrong=1 - max(tested.mean(column) for column in indicators.T),
        log_loss=LOSSES["log_loss"].mean(rows, np.maximum(tested.predicted, _LEAST_PROBABILITY)),
        constant_log_loss=LOSSES["log_loss"].mean(rows, tested.constant),
        brier=tested.mean(brier_scores(rows, tested.predicted)),
        constant_brier=tested.mean(brier_scores(rows, tested.constant)),
        confusion=np.bincount(actual * count + likeliest, minlength=count**2).reshape(count, count).tolist(),
        calibration=[
            binned(probability, happened, rows.prior_weights, 8)
            for probability, happened in zip(tested.predicted.T, indicators.T, strict=True)
        ],
    )
