import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from jobs import codes, message, run, scored, spec_of, table
from pytest import approx
from worlds import succeed

from prefect_parsimony import SpecError, fit
from prefect_parsimony.production.review.reviewing import Previous

ALL = "y ~ x + z + v + g"


def terms(candidate):
    return candidate.formula.partition("~ ")[2].split(" + ")


@pytest.mark.parametrize(
    "keys",
    [
        *({"search": search} for search in ("subsets", "forward", "backward", "both", "guided")),
        {"search": "guided", "curves": True, "interactions": True},
        {"penalty": "lasso"},
        {"penalty": "elastic_net", "lambda": 10},
    ],
)
def test_every_candidate_of_a_search_or_a_path_has_the_kept_terms(keys):
    free = run(table(), {"formula": ALL, **keys})
    assert "v" not in terms(free.candidate(free.chosen))
    record = run(table(), {"formula": ALL, **keys}, keep=["v", "g"])
    assert all({"v", "s(v)"} & set(terms(each)) and "g" in terms(each) for each in record.candidates)
    assert "kept-term" not in codes(record)


def test_an_entry_without_the_term_is_scored_and_never_chosen_and_nor_is_its_average():
    entries = [
        {"name": "best", "formula": "y ~ x + z"},
        {"name": "kept", "formula": "y ~ v"},
        {"name": "trees", "formula": "y ~ x + z", "estimator": "DecisionTreeRegressor"},
        {"name": "mean", "average": ["best", "kept"]},
    ]
    record = run(table(), *entries, keep=["v"])
    assert record.chosen == "kept"
    for name in ("best", "trees", "mean"):
        assert record.candidate(name).cv.mean > 0
        assert record.candidate(name).reason.message.startswith("It lacks v, which the spec keeps")
    assert "best, trees, mean" in message(record, "kept-term")
    assert "benchmark-ahead" in codes(record)


@pytest.mark.parametrize(
    ("kept", "entry", "has"),
    [
        ("size", {"formula": "y ~ x + log(size)"}, True),
        ("v", {"formula": "y ~ x + poly(v, 2)"}, True),
        ("g", {"formula": 'y ~ x + relevel(g, "b")'}, True),
        ("g", {"formula": "y ~ x + (1 | g)"}, True),
        ("v:x", {"formula": "y ~ x * v"}, True),
        ("x:v", {"formula": "y ~ x + v", "estimator": "DecisionTreeRegressor"}, True),
        ("my column", {"formula": "y ~ x + `my column`"}, True),
        ("x:v", {"formula": "y ~ x + v"}, False),
        ("v", {"formula": "y ~ x + x:v"}, False),
        ("log(size)", {"formula": "y ~ x + size"}, False),
    ],
)
def test_which_forms_of_a_term_count(kept, entry, has):
    frame, other = table().assign(**{"my column": table().v}), f"y ~ z + {kept if ' ' not in kept else f'`{kept}`'}"
    record = run(frame, {"name": "it", **entry}, other, keep=[kept])
    assert (record.candidate("it").role is None) == has


@pytest.mark.parametrize(("kept", "hint"), [("sizes", "size"), ("h", "Add it to a formula"), ("x +* (", "Add it")])
def test_a_term_that_no_candidate_has_is_an_error(kept, hint):
    with pytest.raises(SpecError, match=f"keep: no candidate.*{hint}"):
        run(table(), "y ~ x + size", keep=[kept])


def test_a_winner_that_lacks_what_another_entry_keeps_is_warned_of():
    entries = [{"formula": "y ~ z + v", "search": "subsets", "keep": ["v"]}, {"formula": ALL, "penalty": "lasso"}]
    record = run(table(), *entries)
    assert record.chosen.startswith("lasso")
    assert "kept-term" in codes(record, "warning")
    assert "lacks v." in message(record, "kept-term")


def test_an_incumbent_without_a_newly_kept_term_is_replaced():
    entries = [{"formula": ALL, "penalty": "lasso"}, {"formula": ALL, "search": "subsets"}, "y ~ x + z"]
    for entry in entries:
        first, outcome = succeed(spec_of(entry), table())
        _, outcome = succeed(spec_of(entry, "y ~ v", keep=["v"]), table(), Previous(first, outcome.serving))
        assert outcome.incumbent.action == "replace"
        assert outcome.serving.document.coefficients["v"] != 0


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize(("response", "family"), [("y", "gaussian"), ("hit", "binomial"), ("count", "poisson")])
def test_a_kept_term_carries_no_penalty(response, family, alpha):
    """The Karush-Kuhn-Tucker conditions of glmnet's objective, with a penalty factor of zero for `near` and g."""
    frame, strength = table().assign(near=lambda rows: rows.x + rows.v), 0.04
    entry = {"formula": f"{response} ~ x + near + z + size + g", "family": family, "penalty": "elastic_net"}
    model = fit(spec_of(entry | {"alpha": alpha, "lambda": strength}, keep=["near", "g"]), frame)
    residuals, found = frame[response] - np.asarray(model.predict(frame)), model.document.coefficients
    for column in (1, frame.near, frame.g == "b", frame.g == "c"):
        assert (residuals * column).mean() == approx(0, abs=1e-7)
    ridge = strength * (1 - alpha) / (frame.y.std(ddof=0) if family == "gaussian" else 1)
    for name in ("x", "z", "size"):
        spread = frame[name].std(ddof=0)
        gradient, size = (residuals * frame[name]).mean() / spread, found.get(name, 0) * spread
        if size:
            assert gradient == approx(strength * alpha * np.sign(size) + ridge * size, abs=1e-6)
        else:
            assert abs(gradient) <= strength * alpha


@pytest.mark.parametrize(("response", "family"), [("y", "gaussian"), ("count", "poisson")])
def test_a_path_starts_at_the_plain_fit_of_the_kept_terms(response, family):
    frame, entry = table(), {"formula": f"{response} ~ x + ns(z, df = 3) + v", "family": family, "penalty": "lasso"}
    first = run(frame, entry, keep=["z", "v"], cv={"column": "fold"}).candidate("lasso, kept terms only")
    plain = scored(frame, f"{response} ~ ns(z, df = 3) + v", family)
    assert (first.k, first.cv.mean) == approx((plain.k, plain.cv.mean), rel=1e-4)


def test_a_kept_term_stays_unshrunk_among_more_columns_than_rows():
    generator, frame = np.random.default_rng(0), table(30)[["y", "x"]]
    frame = frame.join(pd.DataFrame(generator.normal(size=(30, 90))).add_prefix("n"))
    model = fit(spec_of({"formula": "y ~ .", "penalty": "ridge", "lambda": 1e4}, keep=["x"]), frame)
    assert model.document.coefficients["x"] == approx(sm.OLS(frame.y, sm.add_constant(frame.x)).fit().params["x"], 1e-2)
