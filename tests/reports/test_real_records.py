"""The report of records that the product itself made."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

from prefect_parsimony import Refused, Spec, compare, select
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.production.review.reviewing import Previous, review
from prefect_parsimony.reports import render_html

LINES = [{"name": "line", "formula": "y ~ x"}, {"name": "curve", "formula": "y ~ poly(x, 2)"}]
RIDGES = [{"estimator": "Ridge", "formula": "y ~ x + z", "grid": {"alpha": [1, 100]}}]


@pytest.fixture(scope="module")
def table():
    generator = np.random.default_rng(0)
    x, z, noise = generator.normal(size=(3, 120))
    return pd.DataFrame({"x": x, "z": z, "y": x - x**2 + noise, "shop": np.arange(120) // 10, "day": np.arange(120)})


@pytest.mark.parametrize(
    ("spec", "place", "expected"),
    [
        ({"candidates": LINES, "assess": True, "holdout": 0.25}, "#model", "refit on the 30 held-out rows"),
        ({"candidates": LINES[:1]}, "#summary", "so there was no contest"),
        ({"candidates": [LINES[0], LINES[1] | {"role": "benchmark"}]}, "#summary", "The others are benchmarks"),
        ({"candidates": LINES, "goal": "explain"}, "#summary", "It has the highest BIC weight"),
        ({"candidates": LINES, "data": {"group": "shop"}}, "#data", "keep each group whole"),
        (
            {"candidates": LINES, "data": {"time": "day"}},
            "#data",
            "blocks of time, each predicted from earlier rows. They run",
        ),
        ({"candidates": RIDGES}, "#decision", "Not applied: no candidate has a likelihood."),
        (
            {"candidates": [{"formula": "y ~ x + z + I(x^2)", "search": "subsets"}]},
            "#candidates",
            "The summed Akaike weight",
        ),
        ({"candidates": [{"formula": "y ~ z"}, {"formula": "y ~ 1"}], "assess": True}, "#summary", "No better than a"),
        ({"candidates": LINES, "report": {"language": "zh"}}, "#candidates", "超出了上限为 2 的区间"),
    ],
)
def test_a_selection(table, text_of, spec, place, expected):
    record = select(Spec(**{"response": "y", "assess": False, "cv": {"folds": 4, "repeats": 1}} | spec), data=table)
    assert expected in text_of(render_html(record), place)


def test_a_refusal_gives_every_cause_on_page_one(table, text_of):
    with pytest.raises(Refused) as refusal:
        select(Spec(response="y", candidates=[{"formula": "exp(y) ~ x"}, {"formula": "y ~ y + x"}]), data=table)
    front = text_of(render_html(refusal.value.record), "#summary")
    assert "a function of y" in front
    assert "where it would predict itself" in front


def test_compared_fits_have_a_report_that_claims_no_cross_validation(table, text_of):
    record = compare({formula: smf.ols(formula, table).fit() for formula in ("y ~ x", "y ~ x + I(x**2)")})
    html = render_html(record)
    assert "its predictions were not tested" in text_of(html, "#summary")
    assert "Nothing was cross-validated" in text_of(html, "#limits")
    assert not text_of(html, "#trust")


def test_page_one_tells_two_long_names_apart():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(200, 7))).add_prefix("a_long_column_")
    frame["y"] = frame.sum(axis=1) - 0.95 * frame.a_long_column_3 + generator.normal(size=200)
    every = [name for name in frame if name != "y"]
    formulas = [f"y ~ {' + '.join(names)}" for names in (every, every[:3] + every[4:])]
    spec = {"response": "y", "assess": False, "candidates": [{"formula": formula} for formula in formulas]}
    first = selection_for(spec | {"candidates": spec["candidates"][:1]}, frame)
    previous = Previous(first.record, review(*first, None).serving, [], first.record)
    second = selection_for(spec, frame)
    record = second.record.model_copy(update={"incumbent": review(*second, previous).incumbent})
    page = " ".join(BeautifulSoup(render_html(record), "html.parser").select_one("#summary").get_text(" ").split())
    assert record.incumbent.serving != record.chosen
    assert "the chosen terms + a_long_column_3" in page.partition("The model in force")[2]
