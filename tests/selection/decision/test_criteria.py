"""Criteria, deltas and weights against MuMIn. R's preamble is in jobs.py, followed by library(MuMIn)."""

import pytest
from jobs import run, table
from pytest import approx

from prefect_parsimony.selection.criteria import band_of

FORMULAS = ("y ~ x", "y ~ x + z", "y ~ x + z + g")


def test_criteria_count_the_variance_as_a_parameter():
    found = run(table(30), "y ~ x + g").candidates[0]
    # R: m <- lm(y ~ x + g, table(30)); c(AIC(m), MuMIn::AICc(m), BIC(m))
    assert (found.aic, found.aicc, found.bic) == approx((101.83832, 104.33832, 108.84431))


@pytest.mark.parametrize(
    ("ratio", "criterion", "expected"),
    [
        # R: a <- sapply(c(y ~ x, y ~ x + z, y ~ x + z + g), function(f) MuMIn::AICc(lm(f, d))); c(a - min(a),
        #    MuMIn::Weights(a))
        (40, "aicc", (11.009275, 0, 3.9069698, 0.003550092, 0.87271687, 0.12373303)),
        # R: a <- sapply(c(y ~ x, y ~ x + z, y ~ x + z + g), function(f) AIC(lm(f, d))); c(a - min(a),
        #    MuMIn::Weights(a))
        (0, "aic", (11.150205, 0, 3.5114331, 0.0032221396, 0.84992494, 0.14685292)),
    ],
)
def test_deltas_and_weights_use_the_criterion_in_force(ratio, criterion, expected):
    record = run(table(), *FORMULAS, rules={"small_sample_ratio": ratio})
    assert record.criterion == criterion
    listed = record.table().loc[[each.name for each in record.candidates]]
    assert [*listed.delta, *listed.weight] == approx(expected)


def test_the_switch_falls_at_forty_rows_for_each_parameter_of_the_largest_model():
    assert [run(table(rows), "y ~ 1", "y ~ x").criterion for rows in (119, 120)] == ["aicc", "aic"]


def test_only_ranked_candidates_move_the_switch():
    others = [{"formula": "z ~ x * g", "family": "gamma"}, {"formula": "z ~ x * g", "estimator": "Ridge"}]
    assert run(table(), "z ~ x", *others).criterion == "aic"


def test_priors_move_the_bic_weights_and_nothing_else():
    record = run(table(), {"formula": "y ~ x", "prior": 100}, "y ~ x + z", goal="explain")
    # R: w <- c(100, 1) * exp(-c(BIC(lm(y ~ x, d)), BIC(lm(y ~ x + z, d))) / 2); w / sum(w)
    expected = (0.60439546, 0.39560454)
    assert list(record.table().bic_weight) == approx(expected)
    assert (record.chosen, record.picks.bic, record.picks.delta) == ("y ~ x", "y ~ x", "y ~ x + z")


def test_the_bands_end_at_two_four_and_ten():
    bands = [band_of(delta, 2) for delta in (1.99, 2, 3.99, 4, 10, 10.01)]
    assert bands == ["not_separable", "weaker", "weaker", "clearly_worse", "clearly_worse", "ruled_out"]


@pytest.mark.parametrize(("criterion", "rows"), [("aic", 30), ("aicc", 400)])
def test_the_spec_may_fix_the_criterion(criterion, rows):
    search = {"formula": "y ~ x + z + v", "search": "guided"}
    record = run(table(rows), "y ~ 1", search, rules={"criterion": criterion})
    values = [getattr(each, criterion) for each in record.candidates]
    assert (record.criterion, record.steps.switch.fixed) == (criterion, True)
    assert [each.delta for each in record.candidates] == approx([value - min(values) for value in values])
