"""Mixed models as a user meets them: the syntax, the record, a stored model and compare()."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from jobs import codes, message, normal, run, spec_of, table
from pytest import approx
from scipy import special, stats

from prefect_parsimony import SpecError, compare, fit, load_model
from prefect_parsimony.schema.formula.random_terms import has_bars, split

ONCE = {"folds": 3, "repeats": 1}


def visits(rows=120, sites=15):
    frame, site = table(rows), np.arange(rows) % sites
    level, slope = normal(19, sites)[site], normal(23, sites)[site]
    return frame.assign(
        site=[f"clinic-{at}" for at in site],
        region=[f"region-{at % 5}" for at in site],
        room=np.arange(rows) % 7,
        y=frame.y + 1.5 * level + 0.7 * slope * frame.x,
        flat=frame.y - frame.groupby(site).y.transform("mean"),
        count=np.round(frame["count"] * np.exp(0.6 * level)),
        hit=(frame.v + 0.5 * frame.x + level > 0.8).astype(float),
        amount=frame.amount * np.exp(0.6 * level),
    )


D = visits()


def candidates(frame, *entries, **keys):
    return run(frame, *entries, cv=ONCE, **keys).candidates


def test_random_terms_are_set_apart_wherever_they_stand():
    assert split("y ~ (x | a) + z - 1")[0] == "y ~ 1 + z - 1"
    assert split("y ~ z + (I(x > 1 | x < 0) || a/b) + v")[0] == "y ~ z + v"
    assert not has_bars("y ~ I(x > 1 | z > 1) + `a|b`")


@pytest.mark.parametrize(
    ("entry", "keys", "words"),
    [
        ({"formula": "y ~ x * (1 | site)"}, {}, "brackets of its own"),
        ({"formula": "y ~ x + (1 | site + room)"}, {}, "a term each"),
        ({"formula": "y ~ x + ( | site)"}, {}, "before the bar"),
        ({"formula": "y ~ (. | site)"}, {}, "Name the slopes"),
        ({"formula": "y ~ s(x) + (1 | site)"}, {}, "a mixed model cannot fit"),
        ({"formula": "y ~ x + (1 | site)", "penalty": "lasso"}, {}, "takes none"),
        ({"formula": "y ~ x + (1 | site)", "family": "gamma"}, {}, "no gamma family"),
        ({"formula": "count ~ (1 | site)", "family": "poisson"}, {"weights": "size"}, "precisions"),
    ],
)
def test_what_a_mixed_model_cannot_be_is_an_error(entry, keys, words):
    with pytest.raises(SpecError, match=words):
        run(D, entry, **keys)


@pytest.mark.parametrize(
    ("short", "long", "k"),
    [("(x || site)", "(0 + x | site) + (1 | site)", 4), ("(1 | region/site)", "(1 | site:region) + (1 | region)", 4)],
)
def test_a_shorthand_is_the_same_model(short, long, k):
    (one,), (other,) = candidates(D, f"y ~ {short}"), candidates(D, f"y ~ {long}")
    assert (one.identity, one.k, one.loglik) == (other.identity, k, approx(other.loglik))


def test_a_year_as_the_slope_changes_no_likelihood():
    one, other = candidates(D.assign(year=D.x + 2000), "y ~ x + (x | site)", "y ~ year + (year | site)")
    assert one.loglik == approx(other.loglik, abs=1e-6)


@pytest.mark.parametrize("search", ["subsets", "both", "guided"])
def test_fixed_terms_are_searched_around_the_random_ones(search):
    entry = {"formula": "y ~ . + (x | site)", "search": search}
    record = run(D[["y", "x", "z", "v", "site"]], entry, cv=ONCE, goal="explain")
    assert record.chosen == "x + z + (x | site)"


def test_criteria_are_valid_when_a_random_term_has_the_declared_groups():
    def is_doubted(formula):
        return "dependent-rows" in codes(run(D, formula, cv=ONCE, data={"group": "site"}))

    assert not is_doubted("y ~ x + (1 | region/site)")
    assert is_doubted("y ~ x + (1 | region)")
    assert is_doubted("y ~ x + (0 + x | site)")


def test_a_singular_fit_is_ranked_with_a_finding():
    plain, singular = candidates(D, "flat ~ 1", "flat ~ (1 | site)")
    assert (singular.status, singular.k, singular.loglik) == ("ranked", plain.k + 1, approx(plain.loglik))
    assert "flat ~ (1 | site)" in message(run(D, "flat ~ 1", "flat ~ (1 | site)", cv=ONCE), "singular-fit")
    record = run(D, "flat ~ (1 | site)", cv=ONCE)
    assert "site" in message(record, "singular-fit")
    assert record.model.variance_components[0].sd == 0


def test_no_label_of_a_group_leaves_the_model_s_own_file(tmp_path):
    frame = D.assign(row=[f"clinic-row-{at}" for at in D.t], one="clinic-only", many=D.t % 20)
    failing = {"y ~ (1 | row)": "120 effects", "y ~ (1 | one)": "single group", "y ~ (factor(many) | site)": "limit"}
    model = fit(spec_of("y ~ x + (x | site)", *failing, cv=ONCE, data={"group": "site"}), frame)
    messages = " ".join(finding.message for finding in model.record.findings)
    assert all(words in messages for words in failing.values())
    assert "clinic-" not in model.record.model_dump_json()
    model.save(tmp_path)
    assert [path.name for path in tmp_path.rglob("*.*") if b"clinic-" in path.read_bytes()] == ["groups.json"]


@pytest.mark.parametrize(
    ("response", "family"), [("y", "gaussian"), ("amount", "lognormal"), ("count", "poisson"), ("hit", "binomial")]
)
def test_a_new_or_missing_group_gets_the_mean_over_all_groups(response, family, tmp_path):
    model = fit(spec_of({"formula": f"{response} ~ x + (1 | site)", "family": family}, cv=ONCE), D)
    model.save(tmp_path)
    chosen = model.record.model
    effects = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000) * chosen.variance_components[0].sd
    eta = chosen.coefficients[0].estimate + effects
    if family == "lognormal":
        eta += chosen.dispersion / 2
    expected = {"gaussian": eta, "binomial": special.expit(eta)}.get(family, np.exp(eta)).mean()
    known, new, missing = load_model(tmp_path).predict(pd.DataFrame({"x": 0.0, "site": ["clinic-1", "other", None]}))
    assert new == missing == approx(expected, rel=1e-3)
    assert known != approx(new, rel=0.01)


def test_numbers_that_name_groups_keep_their_spelling(tmp_path):
    D.assign(site=["0" * (at % 3) + str(at % 5) for at in D.t]).to_csv(path := tmp_path / "rows.csv", index=False)
    record = run(path, "y ~ x + (1 | site)", cv=ONCE, data={"group": "site"})
    assert record.model.variance_components[0].levels == 15


def test_held_out_groups_give_clustered_intervals_and_crossed_ones_say_that_they_cannot():
    frame = visits(400, 40)
    held = run(frame, "y ~ x + z + (1 | site)", cv=ONCE, data={"group": "site"}, holdout=0.4).holdout
    z = held.coefficients[-1]
    assert held.errors == "clustered"
    assert 0 < z.low < 0.5 < z.high < 1
    crossed = run(frame, "y ~ x + z + (1 | site) + (1 | room)", cv=ONCE, holdout=0.4).holdout
    assert (crossed.errors, crossed.caveat.key, len(crossed.coefficients)) == (None, "holdout.crossed", 3)


def test_compare_refits_statsmodels_results_by_maximum_likelihood():
    with warnings.catch_warnings(action="ignore"):
        fits = {
            "pooled": smf.ols("y ~ x", D).fit(),
            "reml": smf.mixedlm("y ~ x", D, groups="site").fit(),
            "slopes": smf.mixedlm("y ~ x", D, groups="site", re_formula="x").fit(reml=False),
            "nested": smf.mixedlm("y ~ x", D, groups="region", re_formula="1", vc_formula={"s": "0 + site"}).fit(),
        }
    record = compare(fits)
    own = candidates(D, "y ~ x", "y ~ x + (1 | site)", "y ~ x + (x | site)", "y ~ x + (1 | region/site)")
    assert [(each.k, each.loglik) for each in record.candidates] == [(each.k, approx(each.loglik)) for each in own]
    assert "reml was fitted by REML" in message(record, "refitted")
    assert "slopes" not in message(record, "refitted")


@pytest.mark.parametrize("data", [{}, {"group": "site"}], ids=["folds of rows", "folds of groups"])
def test_intervals_hold_for_known_groups_and_for_new_ones(data):
    generator, site = np.random.default_rng(0), np.arange(3_200) % 200
    rows = pd.DataFrame({"site": site, "x": generator.normal(size=len(site))})
    rows["y"] = rows.x + 3 * generator.normal(size=200)[site] + generator.normal(size=len(site))
    trained, is_known = (rows.index < 1_600) & (site < 100), site < 100
    model = fit(spec_of("y ~ x + (1 | site)", data=data), rows[trained])
    with pytest.warns(UserWarning, match="1,600 of 2,400 rows belong to a group that the model has not seen"):
        found = model.predict_frame(rows[~trained], level=0.9)
    inside = rows.y[~trained].between(found.low, found.high)
    assert inside.groupby(is_known[~trained]).mean().tolist() == approx([0.9, 0.9], abs=0.05)


def test_a_known_group_is_found_in_another_case_or_without_its_leading_zeros():
    for labels, respelled in ((D.site, D.site.str.upper()), (D.room.map("{:03}".format), D.room)):
        model = fit(spec_of("y ~ x + (1 | site)", cv=ONCE), D.assign(site=labels))
        assert model.predict(D.assign(site=respelled)).tolist() == model.predict(D.assign(site=labels)).tolist()


def test_groups_with_similar_labels_are_named_by_their_rows():
    record = run(D.assign(site=D.site.mask(D.index == 20, "Clinic-0")), "y ~ x + (1 | site)", cv=ONCE)
    assert "data rows 1, 21" in message(record, "similar-labels")
    assert "linic-" not in record.model_dump_json()
