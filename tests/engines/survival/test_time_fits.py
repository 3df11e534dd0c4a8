"""The arithmetic of the models of a censored time. The R commands are in engines/references/inline.R."""

import numpy as np
import pytest
from follow_ups import cohort, follow_up, spec_of
from jobs import codes
from pytest import approx
from scipy import optimize, special

from prefect_parsimony import Spec, fit, select
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.censored import CensoredTime, curve_of
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.survival.regression import TimeRegression, TimeSolution
from prefect_parsimony.evaluation.survival import concordance
from prefect_parsimony.selection.procedure import prepare

FAMILIES = ["cox", "weibull", "lognormal", "loglogistic"]
STRATIFIED = "time ~ x + g + strata(h)"
TABLE = follow_up()


def study_of(*candidates, frame=TABLE, **keys):
    return prepare(Spec.load(spec_of(*candidates, **keys)), frame)


def fitted(formula, family="cox"):
    study = study_of({"formula": formula, "family": family})
    model = study.searches[0].whole
    return model.engine.final_fit(model, study.sample)


def test_the_test_of_proportional_hazards_is_cox_zph():
    tests = select(spec_of(STRATIFIED), TABLE).model.diagnostics.hazards
    assert [(each.term, each.freedom) for each in tests] == [("x", 1), ("g", 2), (None, 3)]
    assert [each.statistic for each in tests] == approx([0.7955410449, 3.352055725, 3.784591004], rel=1e-5)


def test_an_effect_that_fades_is_found_and_a_steady_one_is_not():
    steady = cohort(500)
    late = steady.assign(a=steady.a.where(steady.time < 4, steady.b))
    found = ["changing-hazards" in codes(select(spec_of("time ~ a"), frame)) for frame in (steady, late)]
    assert found == [False, True]


def test_a_penalty_does_not_change_the_test_of_proportional_hazards():
    entries = ("time ~ a + b", {"formula": "time ~ a + b", "penalty": "ridge", "lambda": 1.0})
    plain, shrunk = (select(spec_of(entry), cohort(200)).model.diagnostics.hazards for entry in entries)
    assert [each.statistic for each in shrunk] == approx([each.statistic for each in plain], rel=1e-4)


def test_the_standard_errors_are_r_s():
    assert fitted(STRATIFIED).standard_errors() == approx([0.100558032, 0.2602589309, 0.2633017708], rel=1e-6)
    weibull = [0.1169037452, 0.06384331738, 0.1676532384, 0.1797938301]
    assert fitted("time ~ x + g", "weibull").standard_errors() == approx(weibull, rel=1e-6)


def test_the_score_residuals_give_the_robust_variance():
    estimation = fitted(STRATIFIED).estimation
    _, likelihood, found = estimation.solution
    influences = estimation.solver()[0] @ likelihood.scores(found.parameters)
    assert np.linalg.norm(influences, axis=1) == approx([0.1012281993, 0.2550730293, 0.2695742198], rel=1e-6)


def test_concordance_is_harrell_s():
    assert concordance(study_of("time ~ x").sample, TABLE.x.round().to_numpy()) == approx(0.6353101568)


def test_pseudo_values_are_those_of_the_infinitesimal_jackknife():
    values = curve_of(study_of("time ~ x").sample).pseudo_values(8)
    assert values[:4] == approx([-0.01609596124, -0.01609596124, 0.1042844408, 1.011684475])


def test_the_log_rank_test_is_survdiff():
    sample, is_p = study_of("time ~ x").sample, TABLE.h.eq("p").to_numpy()
    excess, variance = curve_of(sample.take(is_p)).log_rank(curve_of(sample.take(~is_p)))
    assert excess**2 / variance == approx(0.003011404382)


def test_the_weighted_brier_score_estimates_the_one_without_censoring():
    frame = cohort(40_000)
    target = CensoredTime(risk_at=(3.5, 8, 15))
    sample = Sample(frame.index.to_numpy(), frame.time.to_numpy(), {}, target, status=frame.status.to_numpy(float))
    risks = -np.expm1(-np.outer(np.exp(frame.a), sample.target.risk_at) / 10)
    assert sample.target.errors(sample, risks).mean() == approx((risks * (1 - risks)).mean(), rel=0.015)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_derivatives_are_those_of_the_likelihood_and_of_firth_s_penalty(family):
    study = study_of({"formula": STRATIFIED if family == "cox" else "time ~ x + g", "family": family})
    regression = TimeRegression(study.searches[0].whole, study.sample)
    _, likelihood, found = TimeSolution.of(regression.family, regression.conditioned)
    point = found.parameters + 0.1

    def slopes(function):
        return approx(optimize.approx_fprime(point, function, 1e-7), rel=1e-4, abs=1e-4)

    assert likelihood.gradients(point) == slopes(likelihood.logliks)
    assert likelihood.scores(point).sum(axis=1) == approx(likelihood.gradients(point))
    assert -likelihood.information(point) == slopes(likelihood.gradients)
    assert likelihood.penalty(point)[1] == slopes(lambda each: likelihood.penalty(each)[0])


@pytest.mark.parametrize("family", ["cox", "lognormal"])
def test_subsets_that_are_fitted_together_equal_plain_fits(family):
    """With a gap, an aliased column, a level without events, and a flag of the one row whose event is first."""
    frame = TABLE.assign(twice=2 * TABLE.x, z=TABLE.z.mask(TABLE.v > 1), spared=(TABLE.status == 0) & (TABLE.x > 1))
    frame = frame.assign(first=frame.index == 0, time=frame.time.mask(frame.index == 0, 0.5))
    frame.loc[0, "status"] = 1
    entry = {"formula": "time ~ x + twice + ns(z, df = 2) + spared + first", "family": family, "search": "subsets"}
    study = study_of(entry, frame=frame, data={"incomplete": "fill"})
    pool = study.searches[0].guess()
    fast, plain = study.evaluator.score(pool), refitting.score(pool, study.sample)
    np.testing.assert_allclose([fast.k, fast.loglik], [plain.k, plain.loglik], rtol=1e-6)
    assert not fast.failures.any.any() and 0 < fast.separated.sum() < len(pool)
    assert (fast.separated == plain.separated).all() and (fast.aliased == plain.aliased).all()
    some = pool.part(slice(None, None, 5))
    refitted = [refitting.out_of_fold(some.model(at), study.sample, study.folds).predicted for at in range(len(some))]
    losses = [study.loss.by_fold(study.folds, study.sample, each) for each in refitted]
    np.testing.assert_allclose(study.evaluator.fold_losses(some).folds, losses, rtol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_level_without_events_keeps_some_risk_and_has_no_criteria(family):
    frame = TABLE.assign(g=TABLE.g.mask((TABLE.status == 0) & (TABLE.x > 0), "spared"))
    model = fit(spec_of({"formula": "time ~ x + g", "family": family}), frame)
    (candidate,) = model.record.candidates
    assert candidate.separated and candidate.loglik is None and "separation" in codes(model.record)
    assert model.predict(frame[frame.g == "spared"]).between(1e-3, 0.5).all()


def test_a_column_that_is_constant_within_the_strata_is_aliased():
    frame = TABLE.assign(p=TABLE.h.eq("p") * 0.1 + 7)
    plain, wider = select(spec_of("time ~ x + strata(h)", "time ~ x + p + strata(h)"), frame).candidates
    assert (wider.k, wider.loglik) == approx((1, plain.loglik))


def test_a_wild_value_in_a_row_that_fails_first_overflows_nothing():
    frame = cohort(200)
    wild = frame.assign(a=frame.a.mask(frame.time == frame.time[frame.status == 1].min(), 1e4))
    slopes = [select(spec_of("time ~ a"), each).model.coefficients[0].estimate for each in (frame, wild)]
    assert slopes[1] == approx(slopes[0], rel=0.05)


@pytest.mark.parametrize("keys", [{"penalty": "ridge"}, {"penalty": "elastic_net", "alpha": 0.3}])
def test_a_penalised_fit_minimises_its_objective_and_leaves_a_kept_term_free(keys):
    frame, strength, alpha = cohort(150), 0.2, keys.get("alpha", 0)
    record = select(spec_of({"formula": "time ~ b + a", "lambda": strength} | keys, keep=["b"]), frame)
    frame = frame.sort_values("time", ascending=False)
    columns = frame[["b", "a"]].to_numpy()

    def objective(slopes):
        linear, shrunk = columns @ slopes, abs(slopes[1]) * columns[:, 1].std()
        loglik = (linear - np.logaddexp.accumulate(linear)) @ frame.status
        return -loglik / len(frame) + strength * (alpha * shrunk + (1 - alpha) * shrunk**2 / 2)

    best = optimize.minimize(objective, [0.1, 0.5], tol=1e-9).x
    assert [each.estimate for each in record.model.coefficients] == approx(best, abs=1e-4)


@pytest.mark.parametrize(("family", "link"), [("cox", None), ("lognormal", special.ndtri)])
def test_contributions_add_up_to_the_risk_by_the_last_time(family, link):
    model = fit(spec_of({"formula": STRATIFIED if family == "cox" else "time ~ x * g", "family": family}), TABLE)
    parts, risks = model.contributions(TABLE), model.predict(TABLE).to_numpy()
    assert parts.sum(axis=1).to_numpy() == approx(link(risks) if link else np.log(-np.log1p(-risks)))
    assert np.corrcoef(parts.x, TABLE.x)[0, 1] > 0.9 and parts[("h" if family == "cox" else "g")].std() > 0
