"""A stored model's measures on a labelled table."""

import numpy as np
import pandas as pd
import pytest
from jobs import normal, spec_of, table, with_classes
from pytest import approx
from sklearn import metrics
from worlds import succeed

from prefect_parsimony import DataError, fit, load_model
from prefect_parsimony.production.review.previous import Previous

EVERY = with_classes(table(500))
EARLY, LATE = EVERY[:300], EVERY[300:].reset_index(drop=True)
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:Rows lie far outside")


def test_benchmarks_are_saved_with_the_model_and_measured_on_the_same_rows(tmp_path):
    old = {"name": "old", "formula": "hit ~ z", "role": "benchmark"}
    fit(spec_of("hit ~ x", old, weights="size"), EARLY).save(tmp_path / "model")
    model, alone = load_model(tmp_path / "model"), fit(spec_of("hit ~ z", weights="size"), EARLY)
    auc = model.evaluate(LATE).loc["auc"]
    expected = [
        metrics.roc_auc_score(LATE.hit, each.predict(LATE), sample_weight=LATE["size"]) for each in (model, alone)
    ]
    assert auc[["estimate", "old", "constant"]].tolist() == approx([*expected, 0.5])
    assert auc.low < auc.estimate < auc.high
    with pytest.warns(UserWarning, match=r"benchmarks cannot predict.*\(old\)"):
        assert "old" not in model.evaluate(LATE.drop(columns="z"))
    with pytest.raises(DataError, match="need the weights size"):
        model.evaluate(LATE.drop(columns="size"))


def test_a_model_that_keeps_its_place_keeps_its_benchmarks():
    old = {"name": "old", "formula": "y ~ v", "role": "benchmark"}
    record, first = succeed(spec_of("y ~ x", old), EARLY)
    second = succeed(spec_of("y ~ x", "y ~ x + z", old, approval="required"), EARLY, Previous(record, first.serving))[1]
    assert [list(model.benchmarks) for model in (second.serving, second.pending)] == [["old"], ["old"]]
    tables = second.serving.with_record(succeed(spec_of("y ~ x", "y ~ x + z"), EARLY)[0]).tables()
    assert tables["candidates"].query("deployed").model.tolist() == ["y ~ x"] and "drivers" not in tables


def test_an_exposure_and_trials():
    counts = fit(spec_of({"formula": "won ~ x", "family": "poisson"}, exposure="size"), EARLY)
    assert counts.evaluate(LATE).estimate["actual_over_expected"] == approx(LATE.won.sum() / counts.predict(LATE).sum())
    shares = fit(spec_of("won ~ x", trials="size"), EARLY)
    expected = LATE.won.sum() / (shares.predict(LATE) @ LATE["size"])
    assert shares.evaluate(LATE).estimate["actual_over_expected"] == approx(expected)


def test_labels_are_read_as_in_training_and_lost_rows_are_named():
    model = fit(spec_of("hit ~ x + g", event="Bad"), EARLY.assign(hit=EARLY.hit.map({1: "Bad", 0: "Good"})))
    later = LATE.assign(
        hit=LATE.hit.map({1: "bad", 0: "good"}).mask(LATE.index == 0), g=LATE.g.mask(LATE.index == 1, "d")
    )
    with pytest.warns(UserWarning) as caught:
        found = model.evaluate(later)
    assert found.estimate["brier"] == approx(metrics.brier_score_loss(LATE.hit[2:], model.predict(LATE[2:])))
    said = " ".join(str(each.message) for each in caught)
    assert all(words in said for words in ("never saw 'd'", "data rows 1.", "data rows 2."))
    with pytest.raises(DataError, match="hold 2 values, and not one"):
        model.evaluate(LATE)
    with pytest.raises(DataError, match="need the response hit"):
        model.evaluate(LATE.drop(columns="hit"))
    with pytest.raises(DataError, match="No row can be measured"):
        model.evaluate(LATE.assign(hit=None))
    with pytest.raises(DataError, match="no rows"):
        model.evaluate(LATE[:0])


@pytest.mark.parametrize(("formula", "rows"), [("y ~ x", EVERY[:320].iloc[::-1]), ("hit ~ g", EARLY)])
def test_the_training_rows_are_recognised(formula, rows):
    with pytest.warns(UserWarning, match="rows that the model was fitted on"):
        fit(spec_of(formula), EARLY).evaluate(rows)


def test_groups_widen_the_intervals():
    grouped = EVERY.assign(site=EVERY.t // 20, y=EVERY.y + 2 * normal(23)[EVERY.t // 20])
    model = fit(spec_of("y ~ x", data={"group": "site"}), grouped[:300])
    with pytest.warns(UserWarning, match="lack site"):
        apart = model.evaluate(grouped[300:].drop(columns="site")).loc["calibration_intercept"]
    together = model.evaluate(grouped[300:]).loc["calibration_intercept"]
    assert together.high - together.low > 3 * (apart.high - apart.low)


def test_segments_are_measured_together_or_alone():
    lacking = EARLY[(EARLY.h == "p") | (EARLY.grade != "fair")]
    model = fit(spec_of("grade ~ x", by="h"), lacking)
    wrong = model.predict(LATE) != LATE.grade
    assert model.evaluate(LATE).estimate["wrong_class"] == approx(wrong.mean())
    assert model.evaluate(LATE, segment="p").estimate["wrong_class"] == approx(wrong[LATE.h == "p"].mean())


def test_a_forecast_is_measured_a_horizon_at_a_time():
    series = pd.DataFrame({"t": EVERY.t, "y": EVERY.y + 3 * np.sin(EVERY.t / 5)})[:66]
    model = fit(spec_of("y ~ lag(y, 1)", horizon=6, data={"time": "t"}), series[:60])
    missed = np.abs(series.y[60:].to_numpy() - model.forecast().prediction).mean()
    naive = np.abs(series.y[60:] - series.y[59]).mean()
    assert model.evaluate(series[60:]).loc["mae", ["estimate", "last_value"]].tolist() == approx([missed, naive])
    with pytest.warns(UserWarning, match="60 of 66 rows were left out"):
        assert model.evaluate(series).estimate["mae"] == approx(missed)
