"""What the report says of the chosen model: page one, its effects, its errors and its forecasts."""

import re

import jobs
import made_up_records as records
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from prefect_parsimony.data.targets import target_of
from prefect_parsimony.reports import render_html
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.schema.messages import catalogue, finding, statement
from prefect_parsimony.schema.record.basics import Score, Statement
from prefect_parsimony.schema.record.explanation import Quality
from prefect_parsimony.schema.record.production import NewRows


@pytest.fixture(scope="module")
def page():
    return BeautifulSoup(render_html(records.explained()), "html.parser")


def words(page, place):
    return " ".join(" ".join(part.get_text(" ") for part in page.select(place)).split())


def page_of(record):
    return BeautifulSoup(render_html(record), "html.parser")


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        (".headline", "Its forecasts of “y” miss by 0.812 on average"),
        (".verdict", "Without a model the miss would be 1.19."),
        (".verdict", "forecasts of up to 3 steps ahead. The error is for further rows of known groups."),
        (".drivers", "x 80% Near 1 the prediction peaks, at 1.55. At −2 it is −2.20."),
        (".drivers", "For “south” the prediction is 0.900, and for “north” it is 0.500."),
        (".drivers", "earlier values of y"),
        (".worries", "Its errors differ by “zone”. It predicts too low for “north”."),
        ("#accuracy", "count for more. 1.03 1.49"),
        ("#accuracy", "intervals held for 88% of 200 rows"),
        ("#accuracy", "Not shown: 3 values."),
        ("#forecast", "Repeating the last value misses by 1.70, and repeating the last season by 1.40."),
        ("#forecast", "known in advance: “x”."),
        ("#forecast", "2002 0.600 −1.50 2.70"),
        ("#model", "Estimates are on ln y"),
        ("#model", "“north” for zone (140 rows)"),
        ("#model", "x 0.7940 +121%"),
        ("#model", "site 18 groups x 5.72"),
        ("#model", "ETS(A,N,A) Other estimates Tweedie power 1.52"),
        ("#production", "forecasts for 3 periods can now be checked: they missed by 0.830"),
        ("#limits", "Forecasts further ahead were not tested"),
    ],
)
def test_each_part_gives_the_records_facts(page, place, expected):
    assert expected in words(page, place)


def test_a_model_without_coefficients_shows_what_each_label_does():
    record = records.explained().model_copy(update={"model": None})
    assert "south 30% 0.900 north 70% 0.500" in words(page_of(record), "#effects")


def test_a_columns_importance_stands_beside_how_often_half_samples_kept_it():
    record = records.explained()
    stability = record.stability.model_copy(update={"columns": {"x": 1.0, "zone": 0.3}})
    assert "x 80% 100% zone 10% 30%" in words(page_of(record.model_copy(update={"stability": stability})), "#effects")


def test_the_series_is_on_page_one_and_no_wording_speaks_of_one_step(page):
    assert page.select("#summary .wide img")
    assert "with the earlier values known" not in page.get_text()


@pytest.mark.parametrize(
    ("entries", "keys", "expected"),
    [
        (["hit ~ x + g"], {}, ["It ranks a “hit” case above another", "Odds ratio between", "Nothing was selected"]),
        (["won ~ x"], {"trials": "size"}, ["It misses the share of successes by", "Gini"]),
        (["kind ~ x + h"], {}, ["It names the right “kind”", "Which classes it confuses", "each class against “a”"]),
        ([{"formula": "kind ~ x", "family": "ordinal"}], {"order": list("abc")}, ["log odds of a higher class"]),
        ([{"formula": "rare ~ x", "family": "poisson"}], {"exposure": "size"}, ["times the average rate of “rare”"]),
        ([{"formula": "spread ~ x", "family": "quasi_poisson"}], {}, ["The lowest QAIC is", "by one dispersion"]),
        (["y ~ x"], {"cv": {"loss": "log_score", "repeats": 1}}, ["are scored by log score"]),
        (["y ~ x + (x | size)", "y ~ x + (1 | size)"], {}, ["y ~ x + (x | size)", "each of the 9 groups of size"]),
    ],
)
def test_each_kind_of_response_is_reported_in_its_own_terms(entries, keys, expected):
    frame = jobs.table().assign(
        kind=lambda t: pd.cut(t.y, [-99, 7, 9, 99], labels=list("abc")).astype(str), rare=lambda t: t.won // 3
    )
    text = words(page_of(jobs.run(frame, *entries, **{"cv": {"folds": 3, "repeats": 1}} | keys)), "main")
    assert [part for part in expected if part not in text] == []


def test_the_groups_of_a_random_term_are_never_named():
    frame = jobs.table().assign(person=lambda t: "Person " + t["size"].astype(str), y=lambda t: t.y + t["size"])
    record = jobs.run(frame, "y ~ x + (1 | person)", cv={"folds": 3, "repeats": 1}, report={"segments": ["person"]})
    assert record.explanation.accuracy.segments[0].suppressed == 9
    assert "Person " not in record.model_dump_json()


def test_a_path_lists_few_steps_and_a_likelihood_of_another_kind_has_no_delta():
    entries = "amount ~ x", {"formula": "amount ~ x + z", "penalty": "lasso"}
    record = jobs.run(jobs.table(), *entries, cv={"folds": 3, "repeats": 1})
    record = record.model_copy(
        update={"candidates": [entry.model_copy(update={"apart": True}) for entry in record.candidates]}
    )
    page = page_of(record)
    assert len(record.candidates) > 8
    assert len(page.select("table.candidates tbody")) <= 5
    assert {cell.get_text() for cell in page.select("td.delta")} == {"–"}


def test_rivals_of_equal_size_and_rounding_noise_are_worded_as_such():
    record, noise = records.full(), Score(mean=-6e-13, se=1e-12)
    tie = {"reason": Statement(key="lost.tie-cv", message="It is as simple.")}
    changes = {"degree-2": {"gap": noise, "cv": record.candidate("degree-3").cv}, "degree-3": tie}
    candidates = [entry.model_copy(update=changes.get(entry.name, {})) for entry in record.candidates]
    averaging = record.averaging.model_copy(update={"gain": noise})
    text = words(page_of(record.model_copy(update={"candidates": candidates, "averaging": averaging})), "main")
    assert "Not separable from a rival of the same size" in text
    assert "is level with that of the best scorer" in text
    assert "10⁻¹" not in text


def test_a_held_run_says_what_is_in_force_and_signs_nothing_into_use():
    record = records.explained()
    changes = {
        "action": "hold",
        "holds": [statement("held.loss", rows=534, loss=1_000_000.0, expected=16.0)],
        "new_rows": NewRows(rows=534, basis="all", loss=1_000_000, expected=16, measure="squared_error"),
    }
    held = record.model_copy(update={"incumbent": record.incumbent.model_copy(update=changes)})
    page = BeautifulSoup(render_html(held, include=["signoff"]), "html.parser")
    for place in (".verdict.held", "#production"):
        assert "misses “y” by 1,000 (root mean square), where a miss of 4 was expected" in words(page, place)
    assert "as it was fitted before this run" in words(page, ".verdict.held")
    assert "Signing puts no model into use" in words(page, ".signoff")
    assert "accepted" not in words(page, ".signoff")
    assert "0.812" not in words(page, "#summary")
    assert "not the model in force" in words(page, "#accuracy")
    assert "what to expect on new data" not in words(page, "#accuracy")


def test_page_one_words_a_worry_plainly_and_the_findings_keep_the_statistics():
    found = finding("warning", "miscalibrated", share=0.12)
    page = page_of(records.explained().model_copy(update={"findings": [found]}))
    assert "Predictions of some sizes run too high" in words(page, ".worries")
    assert "12% of the squared" not in words(page, "#summary")
    assert "12% of the squared error" in words(page, "#checks")


def test_a_new_headline_measure_needs_only_its_phrase(monkeypatch):
    record = records.explained()
    figure = Quality(measure="agreement", value=0.71)
    monkeypatch.setattr(type(target_of(record.response)), "headline", lambda self, accuracy: figure)
    monkeypatch.setitem(catalogue("en", "report"), "quality.agreement", "It orders pairs rightly: {figure}")
    assert "It orders pairs rightly: 0.71" in words(page_of(record), ".headline")


def test_a_plain_wording_takes_only_facts_that_its_finding_has():
    phrases = catalogue("en", "report")
    plain = {key.removeprefix("plain."): text for key, text in phrases.items() if key.startswith("plain.")}
    for key, text in plain.items():
        assert set(re.findall(r"{\w+", text)) <= set(re.findall(r"{\w+", catalogue("en")[key]))


def test_a_forecast_has_one_error_on_page_one(page):
    assert "Error above the best, %" in words(page, ".leaders")
    assert "Cross-validated RMSE" not in words(page, ".leaders")


def test_a_mixed_model_shows_how_much_its_groups_matter_and_what_a_new_one_costs():
    generator = np.random.default_rng(0)
    person, x = np.repeat(np.arange(40), 10), generator.normal(size=400)
    y = x + 2 * generator.normal(size=40)[person] + generator.normal(size=400)
    frame = pd.DataFrame({"y": y, "x": x, "person": [f"P{each}" for each in person]})
    record = jobs.run(frame, "y ~ x + (1 | person)", cv={"folds": 5, "repeats": 1})
    first = record.explanation.drivers.columns[0]
    assert (first.column, first.effect) == ("person", None)
    without_groups = np.std(y - np.polyval(np.polyfit(x, y, 1), x))
    ratio = Outline.of(record).new_group_ratio
    assert ratio * record.explanation.accuracy.misfit.rmse == pytest.approx(without_groups, rel=0.1)
    assert f"expect misses roughly {ratio:.1f} times as large" in words(page_of(record), ".worries")


def test_a_criterion_that_ranks_only_the_loser_is_not_shown_as_a_contest():
    frame = jobs.table(200).assign(y=lambda t: 5 * t.x.abs() + t.v / 10)
    trees = {"formula": "y ~ x", "estimator": "DecisionTreeRegressor"}
    page = page_of(jobs.run(frame, "y ~ x", trees, cv={"folds": 3, "repeats": 1}))
    assert "No formula model comes within a standard error of it." in words(page, ".why")
    assert "AIC" not in words(page, ".leaders")
    assert "highest BIC weight is 100%" not in words(page, "#decision")
