"""Quasi-likelihoods: one dispersion for the set, in any units."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from jobs import codes, message, refusal, run, spec_of, table
from pytest import approx
from scipy import special
from statsmodels.genmod import families

from prefect_parsimony import Spec, SpecError
from prefect_parsimony.selection.procedure import prepare

D = table()
D = D.assign(share=special.expit(0.6 * D.x + D.v / 2), rate=D.spread / D["size"])


def entries(response, *rights, family="quasi_poisson", **keys):
    return [{"formula": f"{response} ~ {right}", "family": family, **keys} for right in rights]


def deltas(record):
    return [each.delta for each in record.candidates]


@pytest.mark.parametrize(
    ("response", "family", "weights"),
    [
        ("spread", "poisson", None),
        ("amount", "poisson", None),
        ("rate", "poisson", "size"),
        ("share", "binomial", None),
    ],
)
def test_deviances_are_over_the_dispersion_of_the_largest(response, family, weights):
    """Amounts and shares have a dispersion below 1, and no count to raise it to."""
    rights, theirs = ("x", "x + z + g", "1"), getattr(families, family.title())()
    fits = [smf.glm(f"{response} ~ {right}", D, family=theirs, var_weights=D.get(weights)).fit() for right in rights]
    dispersion, k = fits[1].pearson_chi2 / fits[1].df_resid, np.array([3, 6, 2])
    qaicc = np.array([each.deviance for each in fits]) / dispersion + 2 * k * 120 / (119 - k)
    record = run(D, *entries(response, *rights, family=f"quasi_{family}"), weights=weights)
    assert record.criterion == "qaicc" and deltas(record) == approx(qaicc - qaicc.min(), abs=1e-5)
    assert not codes(record) & {"overdispersion", "residual-shape", "influential-rows", "misspecified"}
    chosen = fits[rights.index(record.chosen.partition("~ ")[2])]
    assert record.model.dispersion == approx(chosen.pearson_chi2 / chosen.df_resid)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_units_of_an_amount_change_no_delta(unit):
    plain, other = (run(D.assign(amount=D.amount * each), *entries("amount", "x", "x + z", "1")) for each in (1, unit))
    assert deltas(other) == approx(deltas(plain), abs=1e-4)


def test_the_dispersion_of_counts_is_never_below_one():
    frame = D.assign(won=np.round(D["size"] * special.expit(D.x)))
    quasi, plain = (run(frame, *entries("won", "x", family=each), trials="size") for each in ("quasi_binomial", None))
    assert quasi.model.dispersion < 0.5
    assert (quasi.candidates[0].k, quasi.candidates[0].loglik) == approx((3, plain.candidates[0].loglik))


@pytest.mark.parametrize("search", ["forward", "guided"])
def test_a_search_takes_the_dispersion_of_all_its_terms(search):
    listed = run(D, *entries("spread", "x", "x + z + v + g")).candidates[0]
    record = run(D, *entries("spread", "x + z + v + g", search=search), goal="explain")
    assert record.chosen == "x"
    assert next(each.loglik for each in record.candidates if each.name == "x") == approx(listed.loglik)


def test_the_order_of_equally_large_candidates_changes_nothing():
    assert deltas(run(D, *entries("spread", "x", "z"))) == approx(deltas(run(D, *entries("spread", "z", "x")))[::-1])


def test_a_search_with_more_terms_than_rows_has_no_dispersion():
    record = refusal(D[:12], *entries("spread", "(x + z + v + size)^3", search="forward"), cv={"folds": 3})
    assert "dispersion" in message(record, "too-few-rows")


def test_standard_errors_allow_for_the_dispersion():
    study = prepare(Spec.load(spec_of(*entries("spread", "x"))), D)
    theirs = smf.glm("spread ~ x", D, family=families.Poisson()).fit(scale="X2")
    assert study.searches[0].whole.fit(study.sample).standard_errors() == approx(theirs.bse.to_numpy(), rel=1e-5)


def test_percentages_are_explained():
    record = refusal(D.assign(share=100 * D.share), *entries("share", "x", family="quasi_binomial"))
    assert "Divide percentages by 100" in message(record, "response-support")


def test_two_quasi_families_and_the_log_score_are_errors():
    with pytest.raises(SpecError, match="cannot share one dispersion"):
        run(D, *entries("share", "x"), *entries("share", "x", family="quasi_binomial"))
    with pytest.raises(SpecError, match="needs a distribution"):
        run(D, *entries("spread", "x"), cv={"loss": "log_score"})
