"""The full measures against other libraries, and their influences against refitting without each row."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from jobs import run, table
from pytest import approx
from scipy import special, stats
from sklearn import metrics

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event, Number, Successes
from prefect_parsimony.evaluation import measures
from prefect_parsimony.evaluation.appraisal import appraise
from prefect_parsimony.evaluation.figures import Figure
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.schema.spec.costs import CostsSpec

FRAME = table(300)
CHANCE = special.expit(0.8 * FRAME.x - 0.7).to_numpy()
SIZES = FRAME["size"].to_numpy()
COSTS = CostsSpec(false_positive=1, false_negative=3)


def judged(target, y, predicted, adds_up=False, costs=None, **columns):
    rows = Sample(np.arange(len(y)), np.asarray(y, dtype=float), {}, target, **columns)
    return Judged(rows, np.asarray(predicted), target.baseline(rows, rows), costs, adds_up)


def found(own, unit="rows"):
    return {each.name: each for each in appraise(own, unit, {})}


def estimates(own):
    return {name: each.estimate for name, each in found(own).items()}


def test_the_measures_of_weighted_events():
    y, weighted, flagged = FRAME.hit.to_numpy(), {"sample_weight": SIZES}, CHANCE > 0.25
    own = estimates(judged(Event(), y, CHANCE, True, COSTS, weights=SIZES))
    false_alarms, caught, _ = metrics.roc_curve(y, CHANCE, **weighted)
    binomial = {"family": sm.families.Binomial(), "var_weights": SIZES}
    expected = {
        "auc": metrics.roc_auc_score(y, CHANCE, **weighted),
        "gini": 2 * metrics.roc_auc_score(y, CHANCE, **weighted) - 1,
        "ks": (caught - false_alarms).max(),
        "brier": metrics.brier_score_loss(y, CHANCE, **weighted),
        "log_loss": metrics.log_loss(y, CHANCE, **weighted),
        "wrong": 1 - metrics.accuracy_score(y, flagged, **weighted),
        "sensitivity": metrics.recall_score(y, flagged, **weighted),
        "specificity": metrics.recall_score(y, flagged, pos_label=0, **weighted),
        "precision": metrics.precision_score(y, flagged, **weighted),
        "cost": np.average(flagged * (1 - y) + 3 * ~flagged * y, weights=SIZES),
        "calibration_slope": sm.GLM(y, sm.add_constant(special.logit(CHANCE)), **binomial).fit().params[1],
        "calibration_intercept": sm.GLM(y, np.ones(300), offset=special.logit(CHANCE), **binomial).fit().params[0],
        "actual_over_expected": SIZES @ y / (SIZES @ CHANCE),
        "lift": np.average(y, weights=SIZES * (np.quantile(CHANCE, 0.8) < CHANCE)) / np.average(y, weights=SIZES),
    }
    assert own == approx(expected)


def test_trials_count_as_their_single_outcomes():
    counts = np.concatenate([FRAME.won, SIZES - FRAME.won]).astype(int)
    single = judged(Event(), np.repeat(np.repeat([1, 0], 300), counts), np.repeat(np.tile(CHANCE, 2), counts), True)
    together, apart = estimates(judged(Successes(), FRAME.won, CHANCE, True, trials=SIZES)), estimates(single)
    del apart["lift"]  # its bands hold equal numbers of rows
    assert {name: together[name] for name in apart} == approx(apart)


def test_the_measures_of_counts_with_an_exposure():
    y, rates = FRAME["count"].to_numpy(), np.exp(0.4 * FRAME.x.to_numpy())
    own = estimates(judged(Number(), y, rates * SIZES, True, exposure=SIZES))
    line = sm.GLM(y, sm.add_constant(np.log(rates)), family=sm.families.Poisson(), exposure=SIZES).fit()
    order = np.argsort(rates)
    lorenz = [np.append(0, each[order].cumsum()) / each.sum() for each in (y, SIZES)]
    assert own["calibration_slope"] == approx(line.params[1])
    assert own["calibration_intercept"] == approx(np.log(y.sum() / (rates @ SIZES)))
    assert own["lorenz_gini"] == approx(1 - 2 * np.trapezoid(*lorenz))


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_the_errors_of_numbers_in_any_unit(unit):
    y, predicted = FRAME.y.to_numpy(), 8.2 + 1.2 * FRAME.x.to_numpy()
    own = found(judged(Number(), unit * y, unit * predicted))
    assert own["rmse"].estimate / unit == approx(metrics.root_mean_squared_error(y, predicted))
    assert own["r2"].estimate == approx(metrics.r2_score(y, predicted))
    assert own["calibration_slope"].estimate == approx(np.polyfit(predicted, y, 1)[0])
    bias = own["calibration_intercept"]
    assert [bias.low / unit, bias.high / unit] == approx(
        stats.ttest_1samp(y - predicted, 0).confidence_interval(), 0.01
    )


def test_influences_are_what_leaving_out_a_row_does():
    own = judged(Event(), FRAME.hit, CHANCE, True, COSTS, weights=SIZES)
    whole = measures.figures_of(own)
    for row in range(0, 300, 43):
        nudged = replace(own, rows=replace(own.rows, weights=SIZES * (1 - 1e-3 * (np.arange(300) == row))))
        for name, figure in measures.figures_of(nudged).items():
            if name != "lift":  # whose band moves with the rows, and not with their weights
                moved = (whole[name].value - figure.value) / 1e-3
                assert whole[name].influence[row] == approx(moved, rel=0.03, abs=1e-7), name


def test_copies_within_groups_or_times_do_not_narrow_an_interval():
    y, chance, places = np.repeat(FRAME.hit, 4), np.repeat(CHANCE, 4), np.arange(1200) // 4
    once, grouped = found(judged(Event(), FRAME.hit, CHANCE)), found(judged(Event(), y, chance, group=places), "groups")
    assert (grouped["auc"].low, grouped["auc"].high) == approx((once["auc"].low, once["auc"].high))
    drifting = judged(Number(), FRAME.y + FRAME.t / 100, 8 + FRAME.x, time=FRAME.t.to_numpy())
    by_row, by_time = (found(drifting, unit)["calibration_intercept"] for unit in ("rows", "time"))
    assert by_time.high - by_time.low > 2 * (by_row.high - by_row.low)
    assert found(judged(Event(), y, chance, group=places % 3), "groups")["auc"].low is None


def test_what_the_rows_leave_undefined_is_left_out():
    assert not {"auc", "lift", "calibration_slope"} & set(found(judged(Event(), np.zeros(300), CHANCE, True)))
    separated = found(judged(Event(), CHANCE > 0.4, CHANCE))
    assert (separated["auc"].estimate, separated["auc"].low) == (approx(1), None)
    assert "calibration_slope" not in separated
    assert found(judged(Number(), [3.0], [2.0]))["mae"].low is None


def test_a_measure_without_influences_gets_a_jackknife(monkeypatch):
    plain = measures.Measure(lambda _: None, lambda own: {"mae": Figure(own.mean(abs(own.rows.y - own.predicted)))})
    own = judged(Number(), FRAME.y, 8 + FRAME.x)
    exact = found(own)["mae"]
    monkeypatch.setitem(measures.MEASURES, "misfit", plain)
    rough = found(own)["mae"]
    assert rough.high - rough.low == approx(exact.high - exact.low, rel=0.35)


def test_the_holdout_has_its_measures_beside_the_benchmarks():
    old = {"name": "old", "formula": "hit ~ z", "role": "benchmark"}
    holdout = run(FRAME, "hit ~ x", old, holdout=0.4).holdout
    log_loss = next(each for each in holdout.measures if each.name == "log_loss")
    assert (log_loss.estimate, log_loss.constant) == approx((holdout.loss, holdout.constant))
    assert log_loss.benchmarks == approx({"old": run(FRAME, "hit ~ z", holdout=0.4).holdout.loss})
