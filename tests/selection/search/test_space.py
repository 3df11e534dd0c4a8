"""Subset searches against MuMIn's dredge. R's preamble is in jobs.py, followed by library(MuMIn)."""

import numpy as np
import pytest
from jobs import codes, normal, run, table
from pytest import approx

from prefect_parsimony import SpecError

FOLDS = {"column": "fold"}


def subsets(formula, **keys):
    return {"formula": formula, "search": "subsets", **keys}


def names(*entries, **keys):
    return {found.name for found in run(table(), *entries, **keys).candidates}


def noisy(response, columns):
    primes = [19, 23, 29, 31, 37, 41, 43, 47, 53][:columns]
    return table()[["fold", response, "x"]].assign(**{f"n{prime}": normal(prime) for prime in primes})


def test_interactions_factors_and_splines_are_searched_as_dredge_does():
    record = run(table(), subsets("y ~ x * g + z * h + ns(v, 3)"), cv=FOLDS)
    best = record.candidate(record.steps.delta.best)
    # R: s <- dredge(lm(y ~ x * g + z * h + ns(v, 3), d, na.action = na.fail)); c(nrow(s), s$AICc[1], s$weight[1],
    #    sw(s)[c("x", "g", "z", "h", "ns(v, 3)", "g:x", "h:z")])
    expected = (50, 385.25414, 0.37334628, 1, 0.14744054, 0.99478521, 0.53757359, 0.038862473, 0.033823524, 0.14732537)
    importance = [record.importance[term] for term in ("x", "g", "z", "h", "ns(v, 3)", "x:g", "z:h")]
    assert (record.search.evaluated, best.aicc, best.weight, *importance) == approx(expected, rel=1e-5)


def test_keep_max_terms_and_exclusive_narrow_a_search_as_in_dredge():
    entry = subsets("hit ~ x + z + v + g + h", keep=["h"], max_terms=3, exclusive=[["z", "v"]])
    record = run(table(), entry, cv=FOLDS)
    # R: s <- dredge(glm(hit ~ x + z + v + g + h, binomial, d, na.action = na.fail), fixed = "h", m.lim = c(0, 3),
    #    subset = !(z && v)); c(nrow(s), s$AICc[1], sw(s)[c("x", "z", "v", "g", "h")])
    expected = (10, 142.76324, 0.99849805, 0.17099266, 0.16304667, 0.19726842, 1)
    importance = [record.importance[term] for term in "xzvgh"]
    assert (record.search.evaluated, record.steps.delta.best_value, *importance) == approx(expected, rel=1e-5)


def test_the_exposure_stays_in_every_model():
    record = run(table(), subsets("count ~ x + z", family="poisson"), exposure="size", cv=FOLDS)
    # R: logLik(glm(count ~ offset(log(size)), poisson, d))
    assert record.candidate("1").loglik == approx(-383.5525)


def test_a_model_is_named_by_its_terms_in_the_order_of_the_formula():
    assert names(subsets("y ~ z * x")) == {"1", "z", "x", "z + x", "z + x + z:x"}
    assert names(subsets("y ~ x", name="line")) == {"line: 1", "line: x"}


def test_a_kept_interaction_keeps_its_main_effects_however_it_is_spelled():
    assert names(subsets("y ~ x * g + z", keep=["g : x"])) == {"x + g + x:g", "x + g + z + x:g"}


def test_without_an_intercept_each_model_codes_its_factors_as_r_does():
    record = run(table(), subsets("y ~ 0 + g + h"), cv=FOLDS)
    # R: sapply(c(y ~ 0 + g, y ~ 0 + h, y ~ 0 + g + h), function(f) AIC(lm(f, d)))
    expected = (468.03119, 463.3809, 465.89887)
    assert [record.candidate(name).aic for name in ("0 + g", "0 + h", "0 + g + h")] == approx(expected)


@pytest.mark.parametrize("search", ["subsets", "backward"])
def test_a_search_does_not_choose_a_redundant_term(search):
    record = run(table().assign(double=lambda d: 2 * d.x), {"formula": "y ~ x + double + z", "search": search})
    assert record.chosen == "x + z"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"keep": ["sise"]}, "`keep` names 'sise'.*Did you mean 'size'"),
        ({"exclusive": [["x", "q"]]}, "`exclusive` names 'q'"),
        ({"keep": ["x", "size"], "max_terms": 1}, "leaves no model"),
        ({"keep": ["x:size"], "exclusive": [["x", "size"]]}, "leaves no model"),
    ],
)
def test_constraints_that_cannot_be_met_are_an_error(keys, words):
    with pytest.raises(SpecError, match=words):
        run(table(), subsets("y ~ x * size", **keys))


def test_too_large_a_space_is_refused_with_its_size_and_a_cap_admits_it():
    frame = table()[["y"]].assign(**{f"c{step}": np.cos(step * np.arange(120)) for step in range(1, 31)})
    with pytest.raises(SpecError, match=f"{2**30:,}.*max_terms.*keep.*guided"):
        run(frame, subsets("y ~ ."))
    assert run(frame, subsets("y ~ .", max_terms=2)).search.evaluated == 1 + 30 + 435


def test_a_large_gaussian_search_cross_validates_all_and_lists_the_leaders_and_picks():
    record = run(noisy("y", 9), subsets("y ~ ."), cv=FOLDS)
    assert (record.search.evaluated, record.search.cross_validated, record.search.screened) == (1024, 1024, False)
    assert 200 <= len(record.candidates) < 1024
    assert all(record.candidate(pick).refitted for pick in record.picks.model_dump().values())


def test_a_screened_search_says_so_and_cross_validates_the_picks_and_the_best_of_each_size():
    record = run(
        noisy("y", 8).drop(columns="fold"), subsets("y ~ ."), cv={"folds": 26, "repeats": 2, "loss": "absolute_error"}
    )
    assert (record.search.evaluated, record.search.screened, "screened" in codes(record)) == (512, True, True)
    best_of_size = record.table().groupby("k").delta.idxmin()
    assert len(best_of_size) == 10
    assert all(record.candidate(name).cv for name in [*best_of_size, record.picks.delta, record.picks.bic])
