"""The tests of a version's outcomes against its promise."""

import numpy as np
import pytest

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.catalogue import SquaredError
from prefect_parsimony.production.monitoring import sequential
from prefect_parsimony.production.monitoring.performance import Outcomes, VersionPerformance
from prefect_parsimony.production.monitoring.promise import Promise
from prefect_parsimony.schema.record.basics import Score


def compared(errors, *, tested=5000, units=None, share=1.0, batches=None, raised=frozenset(), models=1, weights=None):
    """Against a promised squared error of 1."""
    rows = np.arange(len(errors))
    sample, units = Sample(rows, errors, {}, weights=weights), rows if units is None else units
    outcomes = Outcomes(sample, np.zeros(len(rows)), 0 * rows if batches is None else batches, units, share)
    promise = Promise(SquaredError(), Score(mean=1, se=(2 / tested) ** 0.5), tested, None)
    return VersionPerformance(outcomes, promise, 0.95, models).comparisons(raised)["loss"]


def is_worse(errors, **keys):
    return compared(errors, **keys).is_worse


def normal(rows, loss=1.0, seed=0):
    errors = np.random.default_rng(seed).normal(size=rows)
    return errors * np.sqrt(loss / np.mean(errors**2))


def test_the_evidence_has_a_mean_of_at_most_one_on_the_boundary():
    """Exactly, over every sequence of ten ratios that are 0 or 2, in five batches."""
    every = 2.0 * (np.arange(2**10)[:, None] >> np.arange(10) & 1)
    mean = np.mean([np.exp(sequential.evidence(ratios, np.arange(10) // 2, 0.02).log) for ratios in every])
    assert mean == pytest.approx(1 - 0.5 / np.sqrt(1.4))


def test_the_order_in_which_outcomes_came_does_not_matter():
    ratios, batches, order = normal(200) ** 2, np.arange(200) // 20, np.random.default_rng(1).permutation(200)
    evidence = sequential.evidence(ratios, batches, 0.02)
    assert sequential.evidence(ratios[order], batches[order], 0.02) == pytest.approx(evidence)


def test_a_loose_promise_is_not_held_against_the_model():
    assert is_worse(normal(20_000, 1.15)) and not is_worse(normal(20_000, 1.15), tested=200)


def test_one_wild_row_neither_raises_an_alarm_nor_hides_one():
    assert not any(is_worse(np.append(normal(rows), 1e9)) for rows in (1, 10, 3000))
    assert is_worse(np.append(normal(300, 2), 1e9))


def test_a_long_healthy_past_hides_no_change():
    errors = np.append(normal(30_000), normal(200, 3))
    found = compared(errors, batches=np.arange(len(errors)) // 100)
    assert found.is_worse and not is_worse(errors)
    assert (found.latest, found.found) == (200, pytest.approx(3))


def test_rows_that_err_together_are_one_observation():
    errors = np.repeat([1.9, 0.4, 1.2], 200)
    assert is_worse(errors) and not is_worse(errors, units=np.arange(600) // 200)


def test_light_rows_may_miss_by_more():
    weights = np.tile([1, 99.0], 1000)
    errors = normal(2000) * np.sqrt(weights.mean() / weights)
    assert is_worse(errors) and not is_worse(errors, weights=weights)


def test_forecasts_of_a_random_walk_are_seldom_flagged():
    walks = np.random.default_rng(0).normal(size=(200, 24)).cumsum(axis=1) / 12.5**0.5
    assert sum(is_worse(walk, share=3 / 24) for walk in walks) <= 4 < sum(is_worse(walk) for walk in walks)


def test_segments_share_the_allowance_and_an_alarm_stands_until_its_evidence_is_gone():
    errors = normal(400, 1.5)
    assert is_worse(errors) and not is_worse(errors, models=10_000)
    assert is_worse(normal(400, 1.3), raised={"loss"}) and not is_worse(normal(400, 1.3))
    assert not is_worse(normal(400), raised={"loss"})
