"""Stepwise searches stop where R's step does. The preamble is in jobs.py."""

import pytest
from jobs import message, refusal, run, table
from pytest import approx

FOLDS = {"column": "fold"}
SCOPE = "(x + z + v)^2 + g * h + poly(size, 2)"


# R: s <- step(glm(RESPONSE ~ 1 or SCOPE, FAMILY, table(60)), ~ SCOPE, direction = SEARCH, k = 2 or log(60))
#    nrow(s$anova); logLik(s)
@pytest.mark.parametrize(
    ("response", "family", "search", "by", "expected"),
    [
        ("y", None, "forward", "aic", (4, 5, -96.229838)),
        ("y", None, "backward", "aic", (8, 5, -96.229838)),
        ("y", None, "forward", "bic", (3, 4, -98.244571)),
        ("y", None, "backward", "bic", (9, 4, -98.244571)),
        ("hit", None, "forward", "aic", (3, 3, -35.767822)),
        ("hit", None, "backward", "aic", (7, 7, -31.095071)),
        ("hit", None, "forward", "bic", (1, 1, -38.19085)),
        ("hit", None, "backward", "bic", (8, 6, -32.120266)),
        ("spread", "poisson", "forward", "aic", (3, 3, -213.47309)),
        ("spread", "poisson", "backward", "aic", (3, 11, -204.73787)),
        ("spread", "poisson", "forward", "bic", (3, 3, -213.47309)),
        ("spread", "poisson", "backward", "bic", (7, 5, -211.151)),
    ],
)
def test_the_path_has_the_length_and_the_end_of_rs(response, family, search, by, expected):
    path = run(
        table(60), {"formula": f"{response} ~ {SCOPE}", "family": family, "search": search, "by": by}, cv=FOLDS
    ).candidates
    assert (len(path), path[-1].k, path[-1].loglik) == approx(expected)


def names(frame, formula, search, **keys):
    return [found.name for found in run(frame, {"formula": formula, "search": search, **keys}, cv=FOLDS).candidates]


def test_a_two_way_search_drops_a_term_that_later_ones_made_useless():
    frame = table().assign(y=lambda d: d.y + d.x + d.z, proxy=lambda d: d.x + d.z + d.v / 2)
    # R: step(lm(y ~ 1, transform(d, y = y + x + z, proxy = x + z + v / 2)), ~ proxy + x + z, direction = "both")
    assert names(frame, "y ~ proxy + x + z", "both")[:5] == ["1", "proxy", "proxy + x", "proxy + x + z", "x + z"]


def test_an_interaction_enters_only_after_its_main_effects():
    frame = table().assign(y=lambda d: d.y + 5 * d.x * d.z)
    assert [name for name in names(frame, "y ~ x * z", "both") if ":" in name] == ["x + z + x:z"]


@pytest.mark.parametrize("search", ["forward", "backward", "both"])
def test_every_model_on_the_path_obeys_the_constraints(search):
    path = names(table(), "y ~ x + z + v + g", search, keep=["v"], max_terms=2)
    assert "x + v" in path
    assert all("v" in name and name.count("+") <= 1 for name in path)


def test_a_term_that_separates_is_chosen_with_a_warning():
    frame = table().assign(leak=lambda d: d.hit + d.z / 100)
    record = run(frame, {"formula": "hit ~ x + leak", "search": "forward"}, cv=FOLDS)
    assert record.chosen == "leak"
    assert "known before the outcome" in message(record, "separation")


def test_a_search_in_which_nothing_can_be_fitted_gives_the_cause():
    record = refusal(table(), {"formula": "y ~ 0 + x + z", "search": "forward", "family": "poisson"})
    assert "whole numbers" in message(record, "response-support")


def test_the_most_promising_neighbours_hold_the_rivals(monkeypatch):
    def rivals():
        record = run(table(60), {"formula": f"hit ~ {SCOPE}", "search": "backward"}, cv=FOLDS)
        return record.steps.choice.rivals

    expected = rivals()
    monkeypatch.setattr("prefect_parsimony.selection.search.stepwise._MOST_NEIGHBOURS", 15)
    assert rivals() == expected > 0
