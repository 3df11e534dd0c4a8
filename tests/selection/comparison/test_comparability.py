"""compare() judges the red lines from what the fits hold, whatever their columns are called."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from jobs import codes, message, table

from prefect_parsimony import Refused, compare

pytestmark = pytest.mark.filterwarnings("ignore:::statsmodels", "ignore::statsmodels.tools.sm_exceptions.ModelWarning")
families, links = sm.families, sm.families.links
D = table()


def ols(formula, frame=D):
    return smf.ols(formula, frame).fit()


def glm(formula, family, frame=D, **options):
    return smf.glm(formula, frame, family=family, **options).fit()


def refused(*fits):
    with pytest.raises(Refused) as caught:
        compare(fits)
    return caught.value.record


SHUFFLED = D.sample(frac=1, random_state=0)
RIVALS = {
    "fewer rows": (lambda: ols("y ~ z", D[2:]), "same-rows"),
    "as many other rows": (lambda: ols("y ~ z", D[:-1]), "same-rows"),
    "other rows under the same labels": (lambda: ols("y ~ x + z", D[:-1].set_axis(D.index[1:])), "same-rows"),
    "another response": (lambda: ols("z ~ x", D[1:]), "same-response"),
    "a logarithm": (lambda: ols("np.log(y) ~ x", D[1:]), "untransformed-response"),
    "a logarithm under a new name": (lambda: ols("w ~ x", D[1:].assign(w=np.log(D.y))), "untransformed-response"),
    "other units under the old name": (lambda: ols("y ~ x", D[1:].assign(y=D.y / 10)), "untransformed-response"),
    "the response as a predictor": (lambda: ols("y ~ copy", D[1:].assign(copy=D.y)), "response-leak"),
}


@pytest.mark.parametrize("rival", RIVALS)
def test_a_fit_to_other_rows_or_values_is_refused(rival):
    fit, code = RIVALS[rival]
    assert codes(refused(ols("y ~ x", D[1:]), fit()), "refusal") == {code}


def test_the_transformed_fit_is_blamed_even_when_it_comes_first():
    assert "Put plain y" in message(refused(ols("np.log(y) ~ x"), ols("y ~ x")), "untransformed-response")


def test_a_function_of_the_response_among_the_predictors_is_pointed_out():
    assert "response-leak" in codes(compare([ols("y ~ x"), ols("y ~ x + echo", D.assign(echo=np.log(D.y)))]))


@pytest.mark.parametrize(
    "fit",
    [
        lambda: smf.ols("y ~ x", D).fit_regularized(alpha=0.1, L1_wt=0),
        lambda: smf.logit("hit ~ x", D).fit_regularized(alpha=1, disp=0),
        lambda: smf.rlm("y ~ x", D).fit(),
        lambda: smf.quantreg("y ~ x", D).fit(),
        lambda: smf.gee("y ~ x", "g", D).fit(),
        lambda: glm("count ~ x", families.Poisson(), var_weights=D["size"]),
    ],
    ids=["ridge", "lasso", "robust", "quantile", "GEE", "weighted counts"],
)
def test_a_fit_without_a_likelihood_is_refused(fit):
    assert codes(refused(fit()), "refusal") == {"not-likelihood"}


def test_violations_are_reported_together():
    record = refused(
        ols("count ~ x"), glm("count ~ x", families.Poisson()), ols("count ~ x", D[9:]), smf.rlm("count ~ x", D).fit()
    )
    assert codes(record, "refusal") == {"common-support", "same-rows", "not-likelihood"}


@pytest.mark.parametrize(
    "fit",
    [
        lambda: ols("y ~ x + z"),
        lambda: ols("y ~ x + z", SHUFFLED.reset_index()),
        lambda: ols("w ~ x + z", SHUFFLED.rename(columns={"y": "w"})),
        lambda: ols("y ~ x + z", SHUFFLED.assign(x=SHUFFLED.x.clip(-1, 1))),
        lambda: sm.OLS(SHUFFLED.y.to_numpy(), sm.add_constant(SHUFFLED[["x", "z"]].to_numpy())).fit(),
    ],
    ids=["reordered", "relabelled", "renamed response", "recoded predictor", "arrays"],
)
def test_the_same_rows_are_recognised_in_another_guise(fit):
    assert [found.status for found in compare([ols("y ~ x", SHUFFLED), fit()]).candidates] == ["ranked", "ranked"]


def test_columns_may_be_named_by_integers():
    frame = D[["x", "z", "y"]].set_axis(range(3), axis="columns")
    record = compare([sm.OLS(frame[2], sm.add_constant(frame[columns])).fit() for columns in ([0], [0, 1])])
    named = compare([ols("y ~ x"), ols("y ~ x + z")])
    assert {candidate.name for candidate in record.candidates} == {"2 ~ const + 0", "2 ~ const + 0 + 1"}
    assert [each.loglik for each in record.candidates] == pytest.approx([each.loglik for each in named.candidates])
    assert codes(refused(*(sm.OLS(frame[2], frame[columns]).fit() for columns in ([0], [0, 2])))) == {"response-leak"}
