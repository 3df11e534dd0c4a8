"""Each rule's pick, its ties, and the choice among the picks. R's preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import codes, normal, run, table
from pytest import approx

FOLDS = {"column": "fold"}
EFFECTS = ("x", "z", "v", "w")
LADDER = ["y ~ 1", *(f"y ~ {' + '.join(EFFECTS[:size])}" for size in range(1, 5))]


def tapering(rows, rate):
    """Each further predictor has `rate` times the effect of the one before."""
    frame = table(rows).assign(w=normal(19, rows))
    return frame.assign(y=normal(13, rows) + sum(rate**step * frame[name] for step, name in enumerate(EFFECTS)))


def by_the_book(frame):
    """The rules applied to the ladder in the plainest way, with nothing of the package. Positions stand for k."""
    n, y, k = len(frame), frame.y.to_numpy(), np.arange(2, 7)
    designs = [np.column_stack([np.ones(n), frame[list(EFFECTS[:size])]]) for size in range(5)]

    def error(x, train, test):
        return np.mean((y[test] - x[test] @ np.linalg.lstsq(x[train], y[train])[0]) ** 2)

    fit = n * np.log([error(x, slice(None), slice(None)) for x in designs])
    criterion = fit + 2 * k + (2 * k * (k + 1) / (n - k - 1) if n / 6 < 40 else 0)
    losses = np.array([[error(x, frame.fold != fold, frame.fold == fold) for fold in range(5)] for x in designs])
    leader = losses[losses.mean(axis=1).argmin()]
    in_delta = criterion - criterion.min() < 2
    in_se = losses.mean(axis=1) <= leader.mean() + leader.std(ddof=1) / np.sqrt(5)
    paired = in_se & ((losses - leader).mean(axis=1) <= (losses - leader).std(axis=1, ddof=1) / np.sqrt(5))
    picks = {
        "delta": in_delta.argmax(),
        "one_se": in_se.argmax(),
        "paired_se": paired.argmax(),
        "bic": (fit + k * np.log(n)).argmin(),
    }
    both = in_delta & in_se
    return {rule: LADDER[pick] for rule, pick in picks.items()}, LADDER[
        both.argmax() if both.any() else paired.argmax()
    ]


@pytest.mark.parametrize("rows", [30, 100, 200, 800])
@pytest.mark.parametrize("rate", [0.2, 0.4, 0.6])
def test_the_picks_and_the_choice_follow_the_rules(rows, rate):
    record = run(tapering(rows, rate), *reversed(LADDER), cv=FOLDS)
    assert (record.picks.model_dump(), record.chosen) == by_the_book(tapering(rows, rate))
    assert all((found.reason is None) == (found.name == record.chosen) for found in record.candidates)


@pytest.mark.parametrize("rule", ["delta", "one_se", "paired_se", "bic"])
def test_one_rule_can_decide_alone_and_the_others_dissent(rule):
    frame = tapering(200, 0.5)
    record = run(frame, *LADDER, cv=FOLDS, rules={"decide_by": rule})
    assert record.chosen == by_the_book(frame)[0][rule]
    assert "rules-disagree" in codes(record)


def test_to_explain_is_to_take_the_bic_pick():
    frame = tapering(200, 0.5)
    picks, to_predict = by_the_book(frame)
    assert run(frame, *LADDER, cv=FOLDS, goal="explain").chosen == picks["bic"] != to_predict


def test_the_steps_keep_their_cut_offs():
    record = run(table(), "y ~ x", "y ~ x + z", cv=FOLDS)
    # R: sum(cv(function(d) lm(y ~ x + z, d), function(te, m) (te$y - m)^2))
    limit = 1.5277034
    # R: cv(identity, function(te, m) m, mean = function(d, te) (te$y - predict(lm(y ~ x, d), te))^2 - (te$y -
    #    predict(lm(y ~ x + z, d), te))^2)
    gap = (0.14943562, 0.068118916)
    assert (record.steps.one_se.leader, record.steps.one_se.limit) == ("y ~ x + z", approx(limit))
    assert (record.candidates[0].gap.mean, record.candidates[0].gap.se) == approx(gap)


def test_the_delta_band_can_be_widened():
    # R: MuMIn::AICc(lm(y ~ x, d)) - MuMIn::AICc(lm(y ~ x + z, d))
    delta = 11.009275
    picks = [run(table(), "y ~ x", "y ~ x + z", rules={"delta": delta + step}).picks.delta for step in (-0.01, 0.01)]
    assert picks == ["y ~ x + z", "y ~ x"]


def test_equal_k_goes_to_the_better_score_wherever_it_stands():
    record = run(
        table().assign(blurred=lambda d: d.x + d.v / 20), "y ~ blurred", "y ~ x", "y ~ I(x + z / 50)", cv=FOLDS
    )
    assert all(found.in_delta_band and found.in_one_se_band for found in record.candidates)
    assert {record.chosen, *record.picks.model_dump().values()} == {"y ~ I(x + z / 50)"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("response", ["y", "hit"])
def test_scores_equal_but_for_rounding_go_to_the_earlier_candidate(order, response):
    twins = [f"{response} ~ poly(x, 2)", f"{response} ~ I(x / 7 + 100) + I(x^2)"][::order]
    record = run(table(), *twins)
    assert {record.chosen, *record.picks.model_dump().values()} == {twins[0]}


def estimator(kind, **keys):
    return {"estimator": kind, "formula": "y ~ x + z", **keys}


def test_an_estimator_that_only_equals_a_formula_loses_to_it():
    assert run(table(), estimator("LinearRegression"), "y ~ x + z").chosen == "y ~ x + z"


def test_when_the_bands_are_apart_the_paired_pick_is_chosen():
    record = run(table(), "y ~ v", estimator("Ridge"))
    assert (record.picks.delta, record.chosen, record.steps.choice.because) == ("y ~ v", "Ridge", "bands_apart")


@pytest.mark.parametrize(("rows", "chosen", "because"), [(120, "y ~ x", "goal"), (6_000, "Ridge", "clearly_behind")])
def test_a_formula_inside_both_bands_loses_to_an_estimator_that_is_clearly_better(rows, chosen, because):
    """The folds differ in their noise, which widens the one-SE band and leaves the gaps as they are."""
    frame = table(rows).assign(y=lambda d: d.x + d.z / 4 + (1 + d.fold / 2) * normal(13, rows))
    record = run(frame, "y ~ x", estimator("Ridge"), cv=FOLDS)
    assert (record.picks.delta, record.picks.one_se) == ("y ~ x", "y ~ x")
    assert (record.chosen, record.steps.choice.because) == (chosen, because)


def test_among_estimators_the_lowest_loss_wins_unless_the_grid_runs_from_the_simplest():
    grid = {"name": "$alpha", "grid": {"alpha": [1e4, 12, 4]}}
    plain, ordered = (
        run(table(), estimator("Ridge", **grid, simplest_first=first), cv=FOLDS) for first in (False, True)
    )
    assert (plain.criterion, plain.picks.delta, plain.picks.bic) == (None, None, None)
    assert (plain.chosen, ordered.picks.one_se) == ("4", "12")


def test_a_candidate_in_the_band_by_a_useless_term_is_flagged():
    record = run(table(), "y ~ x", "y ~ x + v", rules={"delta": 3})
    assert (record.candidate("y ~ x + v").padding_of, "useless-term" in codes(record)) == ("y ~ x", True)


def test_when_a_formula_lies_in_each_band_and_none_in_both_the_paired_pick_is_chosen():
    # The ninth degree fits the sine closely, and then extrapolates wildly into each later block of times.
    frame = table().assign(y=lambda d: d.y + np.sin(d.t / 12))
    record = run(frame, "y ~ x + z", "y ~ x + z + poly(t, 9)", data={"time": "t"})
    assert (record.picks.delta, record.chosen) == ("y ~ x + z + poly(t, 9)", "y ~ x + z")
    assert (record.steps.choice.rule, record.steps.choice.because) == ("paired_se", "bands_apart")
