"""Fits that are more than a GLM. Each must rank as the same model does in a spec."""

import pytest
import statsmodels.formula.api as smf
from jobs import codes, message, run, table, uniform
from pytest import approx
from statsmodels.discrete.count_model import ZeroInflatedNegativeBinomialP, ZeroInflatedPoisson
from statsmodels.genmod import families

from prefect_parsimony import Refused, SpecError, compare

pytestmark = pytest.mark.filterwarnings("ignore")
D = table().assign(one=1.0)
D = D.assign(fish=D.spread * (uniform(19) > 0.3))


def inflated(kind=ZeroInflatedPoisson, zero=("one",), **options):
    return kind(D.fish, D[["one", "x"]], exog_infl=D[list(zero)], **options).fit(disp=0, maxiter=3)


def glm(formula, family, scale=None, **options):
    return smf.glm(formula, D, family=family, **options).fit(scale=scale)


def numbers(record):
    return [value for each in record.candidates for value in (each.k, each.loglik, each.delta)]


def test_zero_inflated_fits_are_refitted():
    size = {"exposure": D["size"]}
    fits = [inflated(**size), inflated(ZeroInflatedNegativeBinomialP, ("one", "z"), **size)]
    record = compare([*fits, glm("fish ~ x", families.Poisson(), **size)])
    own = [{"zero": "~ 1"}, {"zero": "~ z", "family": "negative_binomial"}, {"family": "poisson"}]
    assert numbers(record) == approx(
        numbers(run(D, *({"formula": "fish ~ x"} | each for each in own), exposure="size"))
    )
    assert "refitted" in codes(record) and record.candidates[1].formula == "fish ~ one + x | one + z"


def test_a_zero_part_makes_another_model_and_not_a_padded_one():
    plain = smf.glm("fish ~ x", D.assign(fish=D["count"]), family=families.Poisson()).fit()
    same_columns = ZeroInflatedPoisson(D["count"].rename("fish"), D[["one", "x"]]).fit(disp=0)
    assert len({each.identity for each in compare([plain, same_columns]).candidates}) == 2
    record = compare([inflated(), inflated(zero=("one", "x"))])
    assert len({each.identity for each in record.candidates}) == 2


def test_tweedie_fits_get_their_own_power():
    record = compare([glm(f"fish ~ {right}", families.Tweedie(var_power=1.8)) for right in ("x", "x + z")])
    own = run(D, *({"formula": f"fish ~ {right}", "family": "tweedie"} for right in ("x", "x + z")))
    assert numbers(record) == approx(numbers(own)) and "refitted" in codes(record)


def test_quasi_fits_share_one_dispersion():
    rights = ("x", "x + z + g", "1")
    record = compare([glm(f"spread ~ {right}", families.Poisson(), "X2") for right in rights])
    own = run(D, *({"formula": f"spread ~ {right}", "family": "quasi_poisson"} for right in rights))
    assert numbers(record) == approx(numbers(own)) and record.criterion == "qaicc"
    assert "overdispersion" not in codes(record)


@pytest.mark.parametrize("other", [(families.Poisson(), "X2"), (families.Tweedie(var_power=1.5), None)])
def test_likelihoods_of_other_kinds_are_refused(other):
    with pytest.raises(Refused) as caught:
        compare({"plain": glm("fish ~ x", families.Poisson()), "other": glm("fish ~ x", *other)})
    assert "other is of another kind than that of plain" in message(caught.value.record, "common-support")


def test_classes_that_are_numbers_are_the_same_response_as_the_counts():
    frame = D.assign(few=D.won.clip(0, 3).replace(3, 10))
    record = compare([smf.mnlogit("few ~ x", frame).fit(disp=0), smf.poisson("few ~ x", frame).fit(disp=0)])
    assert (record.response.kind, record.response.classes) == ("classes", ["0", "1", "10", "2"])


@pytest.mark.parametrize(
    "fit", [lambda: inflated(inflation="probit"), lambda: glm("fish ~ x", families.Tweedie(var_power=1))]
)
def test_other_conventions_are_errors(fit):
    with pytest.raises(SpecError, match="can be compared only with"):
        compare([fit()])
