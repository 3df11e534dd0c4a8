"""Criteria bind only where rows are independent and counts not overdispersed. R's preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import codes, run, table
from pytest import approx


def facts(record, key):
    return next(finding.facts for finding in record.findings if finding.key == key)


def assert_the_paired_pick_decides(record):
    choice = record.steps.choice
    assert (choice.criteria_bind, choice.rule, record.chosen) == (False, "paired_se", record.picks.paired_se)
    assert all(found.aic is not None for found in record.candidates)


@pytest.mark.parametrize("goal", ["predict", "explain"])
def test_groups_without_time_leave_the_choice_to_cross_validation(goal):
    frame = table().assign(site=lambda d: d.t % 6, y=lambda d: d.y + 3 * np.cos(2 * d.site))
    record = run(frame, "y ~ x", "y ~ x + poly(site, 4)", data={"group": "site"}, goal=goal)
    assert_the_paired_pick_decides(record)
    assert (record.picks.bic, record.chosen) == ("y ~ x + poly(site, 4)", "y ~ x")
    assert "dependent-rows" in codes(record)


# R: uniroot(function(a) Box.test(resid(lm(y + a * sin(t / 5) ~ x, d)), 10, "Ljung-Box")$p.value - 0.01, c(0, 2))
@pytest.mark.parametrize(("margin", "binds"), [(0.99, True), (1.01, False)])
def test_ljung_box_falls_at_one_per_cent_in_whatever_order_the_rows_come(margin, binds):
    amplitude = margin * 0.76429759
    frame = table().assign(y=lambda d: d.y + amplitude * np.sin(d.t / 5)).sample(frac=1, random_state=0)
    record = run(frame, "y ~ x", data={"time": "t"})
    assert (record.steps.choice.criteria_bind, "dependent-rows" not in codes(record)) == (binds, binds)


# R: uniroot(function(a) anova(lm(resid(lm(y + a * t %% 20 ~ x, d)) ~ factor(t %% 20), d))[1, 5] - 0.01, c(0, 1))
@pytest.mark.parametrize(("margin", "differ"), [(0.99, False), (1.01, True)])
def test_the_f_test_of_the_groups_means_falls_at_one_per_cent(margin, differ):
    slope = margin * 0.11322399
    frame = table().assign(site=lambda d: d.t % 20, week=lambda d: (d.t - 1) // 20, y=lambda d: d.y + slope * d.site)
    record = run(frame, "y ~ x", data={"time": "week", "group": "site"})
    assert ("dependent-rows.means" in {finding.key for finding in record.findings}) == differ


def test_only_the_residuals_of_the_best_model_count():
    frame = table().assign(y=lambda d: d.y + 2 * np.sin(d.t / 5))
    record = run(frame, "y ~ x", "y ~ x + sin(t / 5)", data={"time": "t"})
    assert ("dependent-rows" in codes(record), record.steps.choice.criteria_bind) == (False, True)


def test_serial_correlation_is_sought_within_each_group():
    # Twelve sites take turns, so that no row is within ten rows of another of its site.
    frame = table(360).assign(site=lambda d: d.t % 12, week=lambda d: (d.t - 1) // 12)
    frame["y"] += 2 * np.sin(2 * np.pi * (frame.week / 10 + frame.v.to_numpy()[frame.site]))
    record = run(frame, "y ~ x", data={"time": "week", "group": "site"})
    assert "dependent-rows.serial" in {finding.key for finding in record.findings}
    assert_the_paired_pick_decides(record)


def test_overdispersed_counts_leave_the_choice_to_cross_validation():
    record = run(table(), {"formula": "spread ~ x", "family": "poisson"}, goal="explain")
    # R: summary(glm(spread ~ x, quasipoisson, d, epsilon = 1e-13))$dispersion
    expected = 5.1311492
    assert facts(record, "overdispersion.poisson")["ratio"] == approx(expected, rel=1e-5)
    assert_the_paired_pick_decides(record)


def test_overdispersed_trials_do_so_too():
    record = run(table().assign(won=lambda d: 3 * d.won, size=lambda d: 3 * d["size"]), "won ~ x", trials="size")
    # R: summary(glm(3 * cbind(won, size - won) ~ x, quasibinomial, d, epsilon = 1e-13))$dispersion
    expected = 4.2104512
    assert facts(record, "overdispersion.binomial")["ratio"] == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("response", "families"), [("count", ["poisson"]), ("spread", ["poisson", "negative_binomial"])]
)
def test_criteria_bind_when_the_best_model_allows_for_the_spread(response, families):
    record = run(
        table(), *({"formula": f"{response} ~ x", "family": family} for family in families), cv={"column": "fold"}
    )
    assert ("overdispersion" in codes(record), record.steps.choice.criteria_bind) == (False, True)


def test_a_high_ratio_on_few_rows_is_not_significant():
    # Around a mean of 4, chi-square is 10 on 5 degrees of freedom: a ratio of 2, and p = 0.075.
    frame = table(6).assign(count=[0, 8, 2, 6, 4, 4])
    assert "overdispersion" not in codes(run(frame, {"formula": "count ~ 1", "family": "poisson"}))
