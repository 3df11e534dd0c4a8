import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from sklearn import metrics

from prefect_parsimony import select
from prefect_parsimony.data.targets import Number
from prefect_parsimony.reports import render_html
from prefect_parsimony.schema.record.explanation import Quality


def policies(rows=3000):
    """`noise` has no effect, and `risk` affects only the amounts."""
    generator = np.random.default_rng(1)
    frame = pd.DataFrame(generator.normal(size=(rows, 2)), columns=["noise", "risk"])
    frame["years"] = generator.uniform(0.02, 2, rows)
    frame["claimed"] = (generator.poisson(0.7 * frame.years) > 0) * 1
    claims = generator.poisson(0.1 * frame.years * np.exp(0.7 * frame.risk))
    frame["cost"] = generator.gamma(2 * claims, 900)
    return frame.assign(premium=frame.cost / frame.years)


def chosen_for(response, entry, **keys):
    spec = {"response": response, "candidates": [entry], "cv": {"folds": 5, "repeats": 1}, "assess": False}
    return select(spec | keys, policies())


def text(record, selector):
    return " ".join(BeautifulSoup(render_html(record), "html.parser").select_one(selector).get_text(" ").split())


@pytest.fixture(scope="module")
def of_noise():
    return chosen_for("claimed", {"formula": "claimed ~ noise", "link": "cloglog"}, exposure="years", assess=True)


def test_noise_ranks_events_no_better_than_the_exposure_alone(of_noise):
    frame, ranking = policies(), of_noise.explanation.accuracy.ranking
    assert ranking.constant_auc == approx(metrics.roc_auc_score(frame.claimed, frame.years), abs=1e-5)
    assert ranking.constant_auc > 0.7
    assert (ranking.auc, ranking.wrong) == approx((ranking.constant_auc, ranking.constant_wrong), abs=0.01)
    front = text(of_noise, ".verdict")
    assert f"“years” alone scores {ranking.constant_auc:.2f}" in front
    assert "0.50" not in front
    assert f"{ranking.auc:.3f} {ranking.constant_auc:.3f}" in text(of_noise, "table.measures")


def test_noise_has_no_lift_over_the_exposure(of_noise):
    accuracy = of_noise.explanation.accuracy
    assert [band.lift for band in accuracy.bands] == approx([1] * 10, abs=0.15)
    assert accuracy.total.lift == approx(1)


def test_the_constant_rate_is_as_good_as_a_model_without_terms(of_noise):
    record = chosen_for("claimed", {"formula": "claimed ~ 1", "link": "cloglog"}, exposure="years")
    assert record.cv.constant.mean == approx(record.candidates[0].cv.mean, abs=2e-4)
    assert of_noise.verdict == "no_better_than_constant"


@pytest.mark.parametrize(
    ("response", "family", "keys"),
    [("cost", "tweedie", {"exposure": "years"}), ("premium", "gaussian", {"weights": "years"})],
)
def test_pure_premium_leads_with_lift(response, family, keys):
    record = chosen_for(response, {"formula": f"{response} ~ risk", "family": family}, **keys)
    accuracy = record.explanation.accuracy
    assert accuracy.actual < accuracy.misfit.mae  # predicting zero would win
    assert Number().headline(accuracy) == Quality(measure="lift", value=accuracy.bands[-1].lift)
    assert f"rates highest have {accuracy.bands[-1].lift:.1f} times the average" in text(record, ".headline")
    assert "miss" not in text(record, ".verdict")
