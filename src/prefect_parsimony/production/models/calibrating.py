"""What a stored model learns about its errors. A mixed model misses a new group by far more than a known one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.groups import folds_for, likeliest_to_grow, whose_error
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.backtest import Backtest, steps_from_origin
from prefect_parsimony.evaluation.intervals.conformal import Calibration, calibrate
from prefect_parsimony.evaluation.intervals.forecasts import Spread, learn
from prefect_parsimony.evaluation.intervals.precision import WeightColumn
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.explanation.predictors import predictor_columns
from prefect_parsimony.selection.explanation.tested import own_means
from prefect_parsimony.selection.study import Study

_PARTS = 10


def has_own_spread(model: Model) -> bool:
    """Whether its quantiles allow for the steps ahead. Those of a regression are for known lags."""
    return all(map(has_own_spread, model.parts)) if model.parts else model.engine.models_a_series


def backtest(model: Model, sample: Sample, folds: Folds) -> Backtest:
    """Raises `Failure`."""
    flags = folds.assignment[0] >= 0
    rows, fold = sample.only(()).take(flags), folds.assignment[0, flags]
    if has_own_spread(model):  # its fits are remembered
        splits = (folds.split(sample.only(model.columns), 0, each) for each in range(folds.count))
        prediction = Prediction.joined([model.fit(train).forecast(test) for train, test in splits])
    else:
        prediction = Prediction(model.out_of_fold(sample, folds).predicted[0, flags])
    return Backtest(rows, prediction, steps_from_origin(rows, folds, fold), fold)


def calibration_of(study: Study, model: Model, optimism_ratio: float = 1.0) -> Calibration | None:
    """A mixed model misses a new group by far more than a known one, so each kind has its own folds."""
    # These come with the whole procedure, which a prediction skips.

    def calibrated(on: Study) -> Calibration | None:
        with suppress(Failure):
            return calibrate(own_means(on, model), study.sample.only(predictor_columns(model)), optimism_ratio)
        return None

    own = calibrated(study) if study.sample.target.has_intervals else None
    if own and (whose := whose_error(model, study.sample, study.folds)):
        other = None
        with suppress(SpecError):
            folds = folds_for("known" if whose == "new" else "new", model, study.sample, study.spec.cv.seed)
            other = calibrated(replace(study, folds=folds))
        known, new = (other, own) if whose == "new" else (own, other)
        own = known.model_copy(update={"new_groups": new}) if known else new
    if own and (own.by_weight or (own.new_groups and own.new_groups.by_weight)):
        return own.model_copy(update={"weights": WeightColumn.among(study.source.columns, study.spec.weights)})
    return own


def spread_of(study: Study, model: Model, found: Backtest) -> Spread:
    """From the forecasts that the folds `found`, and for new groups from forecasts of their own."""
    groups, training = likeliest_to_grow(model, study.sample), study.complete.y
    if groups is None or before_format(3):
        spread = learn(found, training)
    else:
        known, new = _in_known_groups(groups, study.folds), _tested_as_new(model, study.sample, study.folds, groups)
        spread = learn(found, training, known if known.any() else None)
        spread = spread.model_copy(update={"new_groups": new and learn(new, training)})
    if spread.by_weight or (spread.new_groups and spread.new_groups.by_weight):
        return spread.model_copy(update={"weights": WeightColumn.among(study.source.columns, study.spec.weights)})
    return spread


def _in_known_groups(groups: Ints, folds: Folds) -> Flags:
    """Per tested row, whether its fold's training rows have its group."""
    known = np.zeros(len(groups), dtype=bool)
    for fold in range(folds.count):
        known |= folds.testing(0, fold) & np.isin(groups, groups[folds.training(0, fold)])
    return known[folds.assignment[0] >= 0]


def _tested_as_new(model: Model, sample: Sample, folds: Folds, groups: Ints) -> Backtest | None:
    """Each part of the groups is forecast in one fold, by a fit that never saw them.

    The errors of one group are correlated, so its number stands in for the fold's.
    """
    if not (found := list(_forecasts(model, sample.only(model.columns), folds, groups % _PARTS))):
        return None
    places = np.concatenate([rows for rows, _ in found])
    rows, prediction = sample.only(()).take(places), Prediction(np.concatenate([each.mean for _, each in found]))
    return Backtest(
        rows, prediction, steps_from_origin(rows, folds, folds.assignment[0, places]), ranks_of(groups[places])
    )


def _forecasts(model: Model, sample: Sample, folds: Folds, parts: Ints) -> Iterator[tuple[Ints, Prediction]]:
    for part in np.unique(parts).tolist():
        fold = folds.count - 1 - part % folds.count
        training, testing = folds.training(0, fold), folds.testing(0, fold)
        (train, test), is_new = folds.split(sample, 0, fold), parts == part
        if is_new[testing].any() and not is_new[training].all():
            with suppress(Failure):
                prediction = model.fit(train.take(~is_new[training])).forecast(test.take(is_new[testing]))
                yield np.flatnonzero(testing & is_new), prediction
