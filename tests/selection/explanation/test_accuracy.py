import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from jobs import codes, run, table
from pytest import approx
from sklearn import metrics

from prefect_parsimony.selection.explanation.coverage import narrow_intervals

FOLDS = {"column": "fold"}


def out_of_fold(frame, formula, family=None, exposure=None):
    parts = []
    for fold, test in frame.groupby("fold"):
        train = frame[frame.fold != fold]
        sizes = [{"exposure": part[exposure]} if exposure else {} for part in (train, test)]
        parts.append(smf.glm(formula, train, family=family, **sizes[0]).fit().predict(test, **sizes[1]))
    return pd.concat(parts).sort_index()


def test_numbers_are_judged_in_their_own_units():
    frame = table()
    predicted, constant = out_of_fold(frame, "y ~ x + z"), out_of_fold(frame, "y ~ 1")
    accuracy = run(frame, "y ~ x + z", cv=FOLDS).explanation.accuracy
    squared, own = metrics.mean_squared_error(frame.y, predicted), accuracy.misfit
    assert (accuracy.basis, accuracy.rows, accuracy.bands) == ("own", 120, [])
    assert (own.mae, own.rmse) == approx((metrics.mean_absolute_error(frame.y, predicted), squared**0.5))
    assert own.r2 == approx(1 - squared / metrics.mean_squared_error(frame.y, constant))


def test_events_are_judged_as_scikit_learn_judges_them():
    frame = table(400)
    predicted = out_of_fold(frame, "hit ~ x", sm.families.Binomial())
    accuracy = run(frame, "hit ~ x", cv=FOLDS).explanation.accuracy
    found, auc = accuracy.ranking, metrics.roc_auc_score(frame.hit, predicted)
    assert (found.auc, found.gini) == approx((auc, 2 * auc - 1))
    assert found.brier == approx(metrics.brier_score_loss(frame.hit, predicted))
    assert found.wrong == approx(1 - metrics.accuracy_score(frame.hit, predicted > 0.5))
    assert metrics.auc(*np.transpose(found.roc)) == approx(auc, abs=0.005)
    assert accuracy.bands[-1].lift == approx(frame.hit[predicted.nlargest(40).index].mean() / frame.hit.mean())
    assert accuracy.coverage is None


def test_counts_are_totalled_by_their_predicted_rate():
    frame = table().assign(count=lambda t: t["count"] * t["size"])
    predicted = out_of_fold(frame, "count ~ x", sm.families.Poisson(), "size")
    accuracy = run(frame, {"formula": "count ~ x", "family": "poisson"}, exposure="size", cv=FOLDS).explanation.accuracy
    top = (predicted / frame["size"]).nlargest(24).index
    for band, rows in ((accuracy.total, frame.index), (accuracy.bands[-1], top)):
        expected = frame["size"][rows].sum(), frame["count"][rows].sum(), predicted[rows].sum()
        assert (band.size, band.actual, band.expected) == approx(expected)


def test_the_confusion_table_has_a_row_for_each_actual_class():
    frame = table(200).assign(kind=lambda t: pd.cut(t.y, [-99, 6.5, 9, 99], labels=["a", "b", "c"]).astype(str))
    found = run(frame, "kind ~ x + z").explanation.accuracy.classification
    assert np.sum(found.confusion, axis=1).tolist() == frame.kind.value_counts().sort_index().tolist()
    assert found.wrong == approx(1 - np.trace(found.confusion) / 200)
    assert found.constant_wrong == approx(1 - frame.kind.value_counts().max() / 200)
    assert [sum(each.rows * each.y for each in bins) for bins in found.calibration] == approx(
        np.sum(found.confusion, 1)
    )


@pytest.mark.parametrize("loss", ["squared_error", "log_score"])
def test_the_headline_error_is_the_nested_one_which_a_choice_among_noise_cannot_flatter(loss):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 8))).add_prefix("x").rename(columns={"x0": "y"})
    formulas, cv = [f"y ~ x{number}" for number in range(1, 5)], {"folds": 3, "repeats": 1, "loss": loss}
    own, nested = (run(frame, *formulas, assess=each, cv=cv) for each in (False, True))
    assert (own.explanation.accuracy.basis, nested.explanation.accuracy.basis) == ("own", "nested")
    ratio = nested.explanation.accuracy.misfit.mae / own.explanation.accuracy.misfit.mae
    assert nested.explanation.flattery == approx(ratio)
    assert ratio > 1
    if loss == "squared_error":
        assert nested.explanation.accuracy.misfit.rmse**2 == approx(nested.estimate.mean)


def test_segments_have_their_own_error_and_small_ones_are_left_out():
    frame = table(200).assign(y=lambda t: t.y + 2 * (t.h == "q"))
    frame.loc[:8, "g"], frame.loc[20:39, "g"] = "Ann Other", None
    record = run(frame, "y ~ x", cv=FOLDS, report={"segments": ["h", "g", "v"]})
    by_h, by_g, by_v = record.explanation.accuracy.segments
    frame["predicted"] = out_of_fold(frame, "y ~ x")
    for cell, (label, own) in zip(by_h.cells, frame.groupby("h"), strict=True):
        gaps = own.y - own.predicted
        assert (cell.label, cell.rows) == (label, len(own))
        assert (cell.actual, cell.predicted, cell.error) == approx(
            (own.y.mean(), own.predicted.mean(), gaps.abs().mean())
        )
        assert cell.se == approx(gaps.sem(), rel=0.01)
    assert ([cell.label for cell in by_g.cells], by_g.suppressed) == (["a", "b", "c", "(missing)"], 1)
    assert "Ann Other" not in record.model_dump_json()
    assert [cell.rows for cell in by_v.cells] == [40] * 5


def test_coverage_is_measured_and_a_clear_shortfall_is_a_finding():
    record = run(table(600), "y ~ x + z")
    coverage = record.explanation.accuracy.coverage
    assert (coverage.level, coverage.rows, coverage.share) == (0.9, 600, approx(0.9, abs=0.02))
    assert coverage.width == approx(2 * 1.645, rel=0.15)
    assert "narrow-intervals" not in codes(record)
    found = [len(list(narrow_intervals(0.9, *case))) for case in ((0.8, 200), (0.8, 20), (0.88, 100_000))]
    assert found == [1, 0, 0]


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_units_change_no_share(unit):
    plain, scaled = (run(table().assign(y=table().y * each), "y ~ x + z").explanation for each in (1, unit))
    assert scaled.accuracy.misfit.mae == approx(plain.accuracy.misfit.mae * unit)
    assert scaled.accuracy.coverage.share == plain.accuracy.coverage.share
    assert scaled.drivers.columns[0].share == approx(plain.drivers.columns[0].share)
    assert scaled.drivers.columns[0].effect.shape == "rises"


def test_a_biased_segment_is_a_finding_and_a_fair_one_passes():
    frame = table(200).assign(y=lambda t: t.y + 2 * (t.h == "q"))
    biased, fair = (run(frame, each, cv=FOLDS, report={"segments": ["h"]}) for each in ("y ~ x + z", "y ~ x + z + h"))
    said = {each.key: each.facts for each in biased.findings if each.code == "biased-segment"}
    assert said["biased-segment.too-low"] == {"column": "h", "labels": "q"}
    assert "p" in said["biased-segment.too-high"]["labels"]
    assert {check.code: check.state for check in fair.checks}["biased-segment"] == "passed"
