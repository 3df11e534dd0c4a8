"""compare() ranks statsmodels results by R's conventions. The preamble is in jobs.py."""

import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from jobs import codes, table

from prefect_parsimony import Record, SpecError, compare

pytestmark = pytest.mark.filterwarnings("ignore:::statsmodels", "ignore::statsmodels.tools.sm_exceptions.ModelWarning")
families, links = sm.families, sm.families.links
D = table()


def ols(formula, frame=D):
    return smf.ols(formula, frame).fit()


def glm(formula, family, frame=D, **options):
    return smf.glm(formula, frame, family=family, **options).fit()


FITS = {
    # R: l <- logLik(lm(y ~ x + g, d)); c(attr(l, "df"), l)
    "OLS": (lambda: ols("y ~ x + g"), (5, -194.51327)),
    # R: l <- logLik(lm(y ~ 0 + x + z, d)); c(attr(l, "df"), l)
    "OLS on arrays": (lambda: sm.OLS(D.y.to_numpy(), D[["x", "z"]].to_numpy()).fit(), (3, -419.16748)),
    # R: l <- logLik(lm(y ~ x, d)); c(attr(l, "df"), l)
    "OLS with robust errors": (lambda: smf.ols("y ~ x", D).fit(cov_type="HC3"), (3, -195.02826)),
    # R: l <- logLik(lm(y ~ x, d, weights = size - 1)); c(attr(l, "df"), l)
    "WLS": (lambda: smf.wls("y ~ x", D, weights=D["size"] - 1).fit(), (3, -181.78302)),
    # R: l <- logLik(glm(y ~ x, gaussian("log"), d)); c(attr(l, "df"), l)
    "gaussian log": (lambda: glm("y ~ x", families.Gaussian(links.Log())), (3, -195.23857)),
    # R: l <- logLik(glm(amount ~ x, Gamma, d)); c(attr(l, "df"), l)
    "gamma": (lambda: glm("amount ~ x", families.Gamma()), (3, -173.22199)),
    # R: l <- logLik(glm(y ~ x, inverse.gaussian, d)); c(attr(l, "df"), l)
    "inverse gaussian": (lambda: glm("y ~ x", families.InverseGaussian()), (3, -203.17258)),
    # R: l <- logLik(glm(hit ~ x, binomial, d)); c(attr(l, "df"), l)
    "Logit": (lambda: smf.logit("hit ~ x", D).fit(disp=0), (2, -69.408285)),
    # R: l <- logLik(glm(hit ~ x, binomial("probit"), d)); c(attr(l, "df"), l)
    "Probit": (lambda: smf.probit("hit ~ x", D).fit(disp=0), (2, -69.41558)),
    # R: l <- logLik(glm(cbind(won, size - won) ~ x, binomial, d)); c(attr(l, "df"), l)
    "successes and failures": (lambda: glm("won + I(size - won) ~ x", families.Binomial()), (2, -157.65452)),
    # R: l <- logLik(glm(won / size ~ x, binomial, d, weights = size)); c(attr(l, "df"), l)
    "weighted shares": (lambda: glm("I(won / size) ~ x", families.Binomial(), var_weights=D["size"]), (2, -157.65452)),
    # R: l <- logLik(glm(count ~ x + offset(log(size)), poisson, d)); c(attr(l, "df"), l)
    "Poisson with exposure": (lambda: smf.poisson("count ~ x", D, exposure=D["size"]).fit(disp=0), (2, -367.46995)),
    # R: l <- logLik(glm.nb(spread ~ x, d)); c(attr(l, "df"), l)
    "NegativeBinomial": (lambda: smf.negativebinomial("spread ~ x", D).fit(disp=0), (3, -312.80607)),
}


@pytest.mark.parametrize("kind", FITS)
def test_k_and_the_likelihood_are_rs(kind):
    fit, expected = FITS[kind]
    record = compare([fit()])
    assert (record.candidates[0].k, record.candidates[0].loglik) == pytest.approx(expected)
    assert "refitted" not in codes(record)


def test_a_fixed_alpha_is_estimated_counted_and_reported():
    record = compare([glm("spread ~ x", families.NegativeBinomial(alpha=1))])
    assert (record.candidates[0].k, record.candidates[0].loglik) == pytest.approx(FITS["NegativeBinomial"][1])
    assert "refitted" in codes(record)


def test_the_goal_picks_the_rule_and_the_record_survives_json():
    frame = D.assign(y=D.y + 0.21 * D.v)
    fits = {"small": ols("y ~ x + z", frame), "large": ols("y ~ x + z + v", frame)}
    # R: e <- transform(d, y = y + 0.21 * v); a <- lm(y ~ x + z, e); b <- lm(y ~ x + z + v, e); c(MuMIn::AICc(a) -
    #    MuMIn::AICc(b), BIC(a), BIC(b))
    expected = (2.2288639, 400.46354, 400.84368)
    record = compare(fits)
    assert (record.candidates[0].delta, *(each.bic for each in record.candidates)) == pytest.approx(expected)
    assert (record.chosen, compare(fits, goal="explain").chosen) == ("large", "small")
    assert Record.model_validate_json(record.model_dump_json()) == record


def test_separated_and_unfinished_fits_fail():
    separated = glm("hit ~ leak", families.Binomial(), D.assign(leak=D.hit * (D.x > 0)))
    unfinished = smf.glm("hit ~ x + z", D, family=families.Binomial()).fit(maxiter=1)
    record = compare([separated, unfinished, glm("hit ~ z", families.Binomial())])
    assert [found.failure for found in record.candidates] == ["separation", "not-converged", None]


def test_overdispersion_is_reported():
    assert "overdispersion" in codes(compare([glm("spread ~ x", families.Poisson())]))


@pytest.mark.parametrize(
    "fits",
    [
        lambda: [],
        lambda: ols("y ~ x"),
        lambda: [smf.ols("y ~ x", D)],
        lambda: [sm.OLS(D[["y", "z"]], D[["x"]]).fit()],
        lambda: [smf.glm("count ~ x + z", D, family=families.Poisson()).fit_constrained("z = 0")],
    ],
    ids=["none", "no list", "unfitted", "two responses", "constrained"],
)
def test_what_cannot_be_ranked_is_an_error(fits):
    with pytest.raises(SpecError):
        compare(fits())
