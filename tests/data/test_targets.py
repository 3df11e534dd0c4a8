"""What every target must offer, and a few of its answers worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import CensoredTime, Classes, Event, Number, Successes, target_of
from prefect_parsimony.evaluation.losses.baseline import means_out_of_fold
from prefect_parsimony.evaluation.losses.registry import suitable_losses
from prefect_parsimony.evaluation.measures import measure
from prefect_parsimony.evaluation.resampling.splitting import choose_scheme, make_folds
from prefect_parsimony.evaluation.tested import Tested as OutOfFold
from prefect_parsimony.schema.record.explanation import Accuracy
from prefect_parsimony.schema.spec import CvSpec

ROWS = 90


def sample_of(target, y, **arrays):
    return Sample(np.arange(len(y)), np.asarray(y, dtype=float), {}, target, **arrays)


def drawn():
    generator = np.random.default_rng(0)
    sizes, weights = generator.integers(1, 9, ROWS).astype(float), generator.uniform(0.5, 2, ROWS)
    times = CensoredTime("y", "1", status="died", risk_at=(1.0, 2.0))
    return {
        "number": sample_of(Number("y"), generator.normal(5, 1, ROWS), weights=weights),
        "rate": sample_of(Number("y"), generator.poisson(sizes), exposure=sizes),
        "event": sample_of(Event("y", "yes"), generator.random(ROWS) < 0.3),
        "hazard": sample_of(Event("y", "yes"), generator.random(ROWS) < 0.3, exposure=sizes),
        "successes": sample_of(Successes("y"), generator.binomial(sizes.astype(int), 0.4), trials=sizes),
        "classes": sample_of(Classes("y", classes=("a", "b", "c")), generator.integers(0, 3, ROWS), weights=weights),
        "censored": sample_of(times, generator.exponential(2, ROWS), status=(sizes > 3).astype(float)),
    }


every_target = pytest.mark.parametrize("sample", drawn().values(), ids=drawn())


def folds_of(sample):
    cv = CvSpec(folds=5, repeats=1)
    return make_folds(choose_scheme(cv, "predict", sample), cv, sample)


@every_target
def test_a_record_gives_the_target_back(sample):
    assert target_of(sample.target.described(sample)) == sample.target


@every_target
def test_the_baseline_from_running_totals_is_that_of_each_folds_own_rows(sample):
    folds = folds_of(sample)
    predicted = means_out_of_fold(sample, folds)[0]
    assert predicted.shape == (ROWS, *sample.target.shape)
    for fold in range(folds.count):
        assert predicted[folds.testing(0, fold)] == approx(sample.target.baseline(*folds.split(sample, 0, fold)))


@every_target
def test_its_losses_and_measures_take_its_predictions(sample):
    target, folds, losses = sample.target, folds_of(sample), suitable_losses(sample)
    predicted = means_out_of_fold(sample, folds)[0]
    for name in (target.default_loss, target.deviances(target.default_loss, counted=False)[-1]):
        assert losses[name].mean(sample, predicted) > 0
    found = measure(replace(OutOfFold.of(sample, folds, predicted), adds_up=target.adds_up(sample, counted=True)))
    assert np.isfinite(target.headline(Accuracy(basis="own", rows=ROWS, **found)).value)
    assert target.columns(predicted).columns[0] == "prediction"
    assert target.predicted(target.columns(predicted)) == approx(predicted)


def test_a_class_that_training_lacks_counts_as_half_a_row():
    train = sample_of(Classes("y", classes=("a", "b", "c")), [0, 0, 0, 1], weights=np.full(4, 2.0))
    assert train.target.baseline(train, train)[0] == approx(np.array([6, 2, 1]) / 9)


def test_an_events_baseline_expects_as_many_events_as_there_were():
    sample = drawn()["hazard"]
    assert sample.target.baseline(sample, sample).sum() == approx(sample.y.sum())


def test_rows_differ_only_if_the_gap_matters_and_is_beyond_chance():
    few, many = (sample_of(Event("y"), np.arange(200) < events) for events in (4, 20))
    assert few.target.difference(few, many).means == (0.02, 0.1)
    assert few.target.difference(few, many).p_value < 0.01
    assert few.target.difference(many, replace(many, y=(np.arange(200) < 22) * 1.0)).p_value == 1
