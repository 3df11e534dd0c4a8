"""The block elimination, the gradients and the quadrature, against slow and obvious rewrites."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import linalg, stats

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import FAMILIES
from prefect_parsimony.engines.mixed import marginal, system
from prefect_parsimony.engines.mixed.design import within_limits
from prefect_parsimony.engines.mixed.diagnostics import drawn_residuals
from prefect_parsimony.engines.mixed.estimation import estimate
from prefect_parsimony.engines.mixed.laplace import Laplace
from prefect_parsimony.engines.mixed.layout import Grouping, Layout
from prefect_parsimony.engines.mixed.profiled import Profiled
from prefect_parsimony.schema.failure import Failure

ROWS = 80
GAUSSIAN = FAMILIES["gaussian"]("identity")


@pytest.fixture
def crossed():
    """Correlated slopes, uncorrelated ones and an intercept, on three crossed factors."""
    generator = np.random.default_rng(0)
    x = np.column_stack([np.ones(ROWS), generator.normal(size=ROWS)])
    shapes = (9, (2,)), (4, (1, 1)), (3, (1,))
    layout = Layout([Grouping(generator.integers(n, size=ROWS), n, x[:, : sum(w)], w) for n, w in shapes])
    return generator, layout, x, x @ [0.5, 0.3] + layout.matrix @ generator.normal(0, 0.5, layout.size)


@pytest.mark.parametrize("dense_cells", [0, 10**6])
def test_the_likelihood_and_the_effects_are_those_of_the_whole_covariance_matrix(crossed, dense_cells, monkeypatch):
    monkeypatch.setattr(system, "_MOST_DENSE_CELLS", dense_cells)
    generator, layout, x, eta = crossed
    weights = generator.uniform(1, 9, ROWS)
    sample = Sample(np.arange(ROWS), generator.normal(eta, weights**-0.5), {}, weights=weights)
    found = estimate(GAUSSIAN, basis := Conditioned(x.copy(), True).basis(), layout, sample)
    pairs = zip(layout.groupings, found.point.system.factors, strict=True)
    between = found.unit * linalg.block_diag(*(np.kron(np.eye(each.levels), f @ f.T) for each, f in pairs))
    z, fixed = layout.matrix.toarray(), basis.columns @ found.coefficients
    shared = z @ between @ z.T
    whole = shared + np.diag(found.dispersion / weights)
    assert found.loglik == approx(stats.multivariate_normal(fixed, whole).logpdf(sample.y))
    assert found.eta == approx(fixed + shared @ np.linalg.solve(whole, sample.y - fixed))
    unsure = np.diag(shared - shared @ np.linalg.solve(whole, shared))
    assert found.unit * found.point.system.conditional.variances(layout) == approx(unsure)
    assert np.linalg.inv(found.covariance()) == approx(basis.columns.T @ np.linalg.solve(whole, basis.columns))


@pytest.mark.parametrize(
    "kind", ["gaussian identity", "binomial logit", "binomial cloglog", "poisson log", "negative_binomial log"]
)
def test_the_gradient_is_that_of_the_deviance(crossed, kind, monkeypatch):
    monkeypatch.setattr(system, "_MOST_DENSE_CELLS", 0 if kind == "gaussian identity" else 10**6)
    generator, layout, x, eta = crossed
    family, at = FAMILIES[kind.split()[0]](kind.split()[1]), generator.normal(0, 0.4, 7)
    sample = Sample(np.arange(ROWS), generator.poisson(np.exp(eta)).astype(float), {})
    if family.largest_mean == 1:
        sample = replace(sample, y=np.minimum(sample.y, 4), trials=np.full(ROWS, 4.0))
    if family.discrete:
        deviance, at = (
            Laplace(layout, x, family, sample, 0 * eta),
            np.append(at, [0.2, 0.1, 0.4][: 2 + family.has_alpha]),
        )
    else:
        deviance = Profiled(layout, x, sample.y, np.ones(ROWS))
    steps = 1e-4 * np.eye(len(at))
    differences = [(deviance.at(at + step).deviance - deviance.at(at - step).deviance) / 2e-4 for step in steps]
    assert deviance.derivatives(deviance.at(at)).gradient == approx(differences, rel=1e-4, abs=1e-4)


def test_a_count_s_distribution_is_the_mixture_over_its_group_s_effect():
    y, eta, variance = np.array([0.0, 3, 900]), np.array([1.0, 0, 5]), np.array([1.5, 0, 0.8])
    family, sample = FAMILIES["poisson"]("log"), Sample(np.arange(3), y, {})
    nodes = np.linspace(-8, 8, 8001)
    law, weights = stats.poisson(np.exp(eta + np.sqrt(variance) * nodes[:, None])), stats.norm.pdf(nodes) * 0.002
    assert marginal.log_density(family, sample, eta, variance, 0) == approx(np.log(weights @ law.pmf(y)), abs=1e-5)
    high = marginal.quantile(family, sample, eta, variance, 0, 0.975)
    assert (weights @ law.cdf(high) > 0.97).all()
    assert (weights @ law.cdf(high - 1) < 0.98).all()


def test_the_residuals_of_a_true_model_are_uncorrelated_within_a_group():
    generator, codes = np.random.default_rng(1), np.arange(4_000) // 2
    sample = Sample(np.arange(4_000), generator.normal(generator.normal(0, 2, 2_000)[codes]), {})
    layout = Layout([Grouping(codes, 2_000, np.ones((4_000, 1)), (1,))])
    found = estimate(GAUSSIAN, Conditioned(np.ones((4_000, 1)), True).basis(), layout, sample)
    eta, residuals = drawn_residuals(found, 0)
    moments = [
        residuals.std() - 1,
        np.corrcoef(residuals[::2], residuals[1::2])[0, 1],
        np.corrcoef(eta, residuals)[0, 1],
    ]
    assert moments == approx([0, 0, 0], abs=0.07)


def test_two_large_crossed_factors_are_refused_before_any_algebra():
    with pytest.raises(Failure, match=r"not-converged\.crossed"):
        within_limits(Layout([Grouping(np.arange(3_000), 3_000, np.ones((3_000, 1)), (1,))] * 2))
