"""Zero-inflated models: their derivatives, their boundaries, and their way through a selection."""

import pickle

import numpy as np
import pytest
from jobs import codes, message, refusal, run, spec_of, table, uniform
from pytest import approx
from scipy import special, stats
from statsmodels.discrete.count_model import ZeroInflatedPoisson
from statsmodels.tools.numdiff import approx_hess

from prefect_parsimony import DataError, Spec, SpecError, fit, load_model
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.zero_inflated.likelihood import ZeroInflated, ZeroInflatedLikelihood
from prefect_parsimony.engines.zero_mass.newton import MixtureProblem
from prefect_parsimony.selection.procedure import prepare

D = table(300)
KEPT = uniform(19, 300) > special.expit(D.z - 0.7)
D = D.assign(fish=D["count"] * KEPT, catch=D.spread * KEPT)


def entry(formula="fish ~ x", zero="~ z", family="poisson", **keys):
    return {"formula": formula, "family": family, "zero": zero, **keys}


def keys(record):
    return {finding.key for finding in record.findings}


@pytest.mark.parametrize("root", [None, 0.7, 3e-3])
def test_the_derivatives_are_those_of_the_likelihood(root):
    columns = [np.column_stack([np.ones(300), D[name]]) for name in "xz"]
    sample = Sample(np.arange(300), D.catch.to_numpy(), {})
    problem = MixtureProblem(ZeroInflatedLikelihood(sample, root is not None), columns)
    at = np.array([[1.2, 0.2, -0.5, 0.8, *([root] if root else [])]])

    def totals(points):
        return problem.totals(problem.derivatives(points), np.ones((len(points), 300)))

    (_, gradient, information), nudge = totals(at), 1e-5 * np.eye(at.size)
    above, below = totals(at + nudge), totals(at - nudge)
    assert gradient[0] == approx((above[0] - below[0]) / 2e-5, rel=1e-5)
    assert information[0] == approx((below[1] - above[1]) / 2e-5, rel=1e-5, abs=1e-4)


def test_the_distribution_agrees_with_its_own_probabilities():
    y = np.arange(400.0)
    law = ZeroInflated(np.full(400, 4.0), np.full(400, 0.3), np.full(400, 0.7), 0.5)
    mass = 0.7 * stats.nbinom.pmf(y, 2, 1 / 3) + 0.3 * (y == 0)
    assert law.mass(y) == approx(mass) and law.cdf(y) == approx(mass.cumsum())
    assert law.variance()[0] == approx(mass @ (y - 2.8) ** 2)
    assert [law.quantile(level)[0] for level in (0.2, 0.9)] == [0, np.searchsorted(mass.cumsum(), 0.9)]


@pytest.mark.parametrize("search", ["backward", "guided"])
def test_a_search_varies_the_count_part(search):
    record = run(D, entry("fish ~ x + v + g", search=search), goal="explain")
    assert record.chosen == "x | z"
    assert [each.term for each in record.model.coefficients] == ["(Intercept)", "x", "zero: (Intercept)", "zero: z"]


@pytest.mark.parametrize(("formula", "need"), [("catch ~ x + g", "log_density"), ("count ~ x", "mean")])
def test_folds_together_equal_refitting(formula, need):
    """The second has neither extra zeros nor overdispersion, so its folds end on boundaries."""
    study = prepare(Spec.load(spec_of(entry(formula, "~ 1", "negative_binomial"), weights="size")), D)
    model = pickle.loads(pickle.dumps(study.searches[0].whole))
    fast = model.engine.out_of_fold(model, study.sample, study.folds, need).predicted
    assert fast == approx(refitting.out_of_fold(model, study.sample, study.folds, need).predicted, rel=1e-4)


def test_the_log_score_tells_the_distributions_apart():
    plain = {"formula": "catch ~ x", "family": "poisson"}
    entries = plain, entry("catch ~ x"), entry("catch ~ x", family="negative_binomial", name="both")
    record = run(D, *entries, cv={"loss": "log_score", "repeats": 1})
    assert record.chosen == "both"
    assert not codes(record) & {"residual-shape", "miscalibrated", "singular-fit", "influential-rows"}
    assert record.model.dispersion == approx(0.5, abs=0.2)
    assert record.model.parameters["extra_zeros"] == approx(1 - KEPT.mean(), abs=0.05)


def test_overdispersion_beyond_the_zeros_is_found():
    assert "overdispersion" in codes(run(D.assign(catch=3 * D.catch), entry("catch ~ x")))


def test_a_zero_part_that_vanishes_ranks_as_the_plain_model():
    frame = D.assign(count=D["count"] // 2 + 3)
    entries = entry("count ~ x", "~ 1", "negative_binomial"), {"formula": "count ~ x", "family": "poisson"}
    inflated, plain = run(frame, *entries).candidates
    assert (inflated.k, inflated.loglik) == approx((plain.k + 2, plain.loglik), abs=1e-5)
    assert keys(run(frame, entries[0])) >= {"singular-fit.zero-vanishes", "singular-fit.alpha"}


def test_a_label_of_zeros_separates_the_count_part_and_is_reported_in_the_zero_part():
    frame = D.assign(fish=D.fish * (D.g != "c"))
    assert fit(spec_of(entry("fish ~ x + g")), frame).record.candidates[0].separated
    model, rows = fit(spec_of(entry(zero="~ g")), frame), frame[frame.g == "c"]
    assert f"{len(rows)} rows for certain zeros" in message(model.record, "singular-fit")
    assert model.predict(rows).sum() == approx(D["count"].mean() / 2, rel=0.2)


def test_a_fold_of_nothing_but_zeros_fails_the_candidate():
    assert refusal(D.assign(fish=5.0 * (D.t == 3)), entry("fish ~ 1", "~ 1")).candidates[0].failure == "cv-failed"


def test_standard_errors_are_those_of_statsmodels():
    study, ones = prepare(Spec.load(spec_of(entry())), D), D.assign(one=1.0)
    theirs = ZeroInflatedPoisson(D.fish, ones[["one", "x"]], exog_infl=ones[["one", "z"]])
    fitted = study.searches[0].whole.fit(study.sample)
    at = np.roll([each.value for each in fitted.estimates()], 2)
    covariance = np.linalg.inv(-approx_hess(at, theirs.loglike))
    assert fitted.standard_errors() == approx(np.roll(np.sqrt(covariance.diagonal()), 2), rel=1e-4)


def test_the_holdout_gives_intervals_for_both_parts():
    found = {row.term: row for row in run(D, entry(), holdout=0.5).holdout.coefficients}
    for term, truth in {"(Intercept)": 1.5, "x": 0.3, "zero: (Intercept)": -0.7, "zero: z": 1}.items():
        assert found[term].low < truth < found[term].high and found[term].se < 0.35


def test_gaps_and_rare_labels_in_the_zero_part_are_stored(tmp_path):
    frame = D.assign(z=D.z.mask(D.t % 9 == 0), h=D.h.mask(D.t % 25 == 0, D.t.astype(str)))
    model = fit(spec_of(entry(zero="~ scale(z) + h"), data={"incomplete": "fill", "rare_labels": 5}), frame)
    model.save(tmp_path)
    assert model.record.rows.used == 300 and model.record.candidates[0].k == 7
    assert load_model(tmp_path).predict(frame[:30]).tolist() == approx(model.predict(frame)[:30].tolist())


def test_the_zero_part_counts_in_the_identity_and_its_order_does_not():
    record = run(D, *(entry(zero=zero) for zero in ("~ z + v", "~ v + z", "~ z", "~ 0 + z")))
    assert len({each.identity for each in record.candidates}) == 3


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"zero": "fish ~ z"}, "nothing before the ~"),
        ({"zero": True}, "nothing before"),
        ({"family": "gamma"}, "no gamma"),
    ],
)
def test_a_wrong_entry_is_explained(keys, words):
    with pytest.raises(SpecError, match=words):
        run(D, entry() | keys)


def test_the_response_in_the_zero_part_is_a_leak():
    assert "response-leak" in codes(refusal(D, entry(zero="~ I(fish == 0)")), "refusal")


def test_a_zero_part_that_turns_into_a_step_between_two_close_rows_is_ranked():
    top = D.v.nlargest(4).index
    frame = D.assign(count=D["count"].mask(D.index.isin(top[:3]), 0).mask(D.index.isin(top[3:]), 5))
    frame.loc[top[2], "v"] = D.v[top[3]] + 1e-5
    record = run(frame, entry("count ~ x", "~ v"))
    assert record.candidates[0].status == "ranked" and "singular-fit.zero-certain" in keys(record)


def test_a_new_label_in_the_zero_part_is_refused():
    with pytest.raises(DataError, match="never saw 'new' in h"):
        fit(spec_of(entry(zero="~ h")), D).predict(D.assign(h="new"))
