import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor
from worlds import codes, listed, world

from prefect_parsimony import select

DIAGNOSTICS = {"residual-spread", "residual-shape", "miscalibrated", "influential-rows", "collinearity", "few-events"}
DIAGNOSTICS |= {"misspecified"}
generator = np.random.default_rng


@pytest.mark.parametrize(
    ("family", "draw"),
    [
        ("gaussian", lambda random, eta: random.normal(eta)),
        ("lognormal", lambda random, eta: random.lognormal(eta, 0.5)),
        ("gamma", lambda random, eta: random.gamma(3, np.exp(eta))),
        ("inverse_gaussian", lambda random, eta: random.wald(np.exp(eta), 5)),
        ("binomial", lambda random, eta: random.binomial(1, 1 / (1 + np.exp(-eta)))),
        ("poisson", lambda random, eta: random.poisson(np.exp(eta))),
        ("negative_binomial", lambda random, eta: random.negative_binomial(2, 2 / (2 + np.exp(1 + eta)))),
    ],
)
def test_a_true_model_raises_no_finding_and_its_penalty_is_near_k(family, draw):
    frame = world(2_000).assign(y=lambda rows: draw(generator(1), 0.5 * rows.a))
    record = select(listed({"formula": "y ~ a + b", "family": family}), frame)
    assert not codes(record) & DIAGNOSTICS
    assert record.model.diagnostics.takeuchi == pytest.approx(record.candidates[0].k, rel=0.15)
    assert all(abs(normal - seen) < 0.15 for normal, seen in record.model.diagnostics.quantiles if abs(normal) < 2)


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("residual-spread", lambda rows: {"y": rows.a + rows.d * np.exp(rows.a / 2)}),
        ("residual-shape", lambda rows: {"y": rows.a + np.exp(rows.d)}),
        ("misspecified", lambda rows: {"y": rows.a + rows.d**3}),
        ("miscalibrated", lambda rows: {"y": rows.y + 0.5 * rows.a**2}),
        ("influential-rows", lambda rows: {"a": rows.a.mask(rows.t == 7, 30)}),
        ("collinearity", lambda rows: {"b": rows.a + 0.1 * rows.b}),
        ("few-events", lambda rows: {"y": (rows.t < 12).astype(int)}),
    ],
)
def test_each_fault_is_found(code, change):
    frame = world(600)
    assert code in codes(select(listed("y ~ a + b"), frame.assign(**change(frame))))


def test_influence_inflation_and_coefficients_equal_statsmodels():
    frame = world().assign(b=lambda rows: 100 * (rows.a + rows.b))
    model, fit = select(listed("y ~ a + b + c"), frame).model, smf.ols("y ~ a + b + c", frame).fit()
    cook = fit.get_influence().cooks_distance[0]
    assert [each.row - 1 for each in model.diagnostics.influence] == np.argsort(-cook)[:5].tolist()
    assert model.diagnostics.influence[0].cook == pytest.approx(cook.max(), rel=0.02)
    inflation = [variance_inflation_factor(fit.model.exog, column) for column in (1, 2, 3)]
    assert list(model.diagnostics.inflation.values()) == pytest.approx(inflation)
    assert [each.estimate for each in model.coefficients] == pytest.approx(fit.params.tolist())
    assert model.coefficients[2].standardised == pytest.approx(fit.params.b * frame.b.std(ddof=0))


def test_plots_get_bins_of_several_rows_and_never_a_row():
    frame = world(23)
    model = select(listed("y ~ a", "y ~ poly(a, 2)"), frame).model
    for bins in (model.diagnostics.residuals, model.diagnostics.calibration, model.curves.observed):
        assert sum(each.rows for each in bins) == 23
        assert min(each.rows for each in bins) >= 5
    line = next(curve for curve in model.curves.fitted if curve.name == "y ~ a")
    assert line.y == pytest.approx(np.polyval(np.polyfit(frame.a, frame.y, 1), model.curves.x).tolist())
