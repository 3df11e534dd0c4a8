"""Every fast path against fitting each candidate on each fold from scratch."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from prefect_parsimony import Spec, select
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.glm import fitting
from prefect_parsimony.engines.glm.fast import elimination, least_squares, likelihoods, maxima, together
from prefect_parsimony.engines.glm.fast.chains import of_a_chain
from prefect_parsimony.engines.glm.fast.cross_validation import fold_losses
from prefect_parsimony.engines.glm.fast.decomposition import decompose
from prefect_parsimony.engines.glm.fast.neighbours import of_neighbours
from prefect_parsimony.engines.glm.fast.r_factors import Reducer
from prefect_parsimony.selection.procedure import prepare

seeds = st.integers(0, 10_000)
TERMS = ["a", "b", "g", "rare", "twin", "a:g", "a:b", "poly(c, 3)", "ns(c, df = 3)", "bs(b, df = 4)", "I(scale(c)^2)"]
TERMS += ["year", "I(year^2)", "I(year^3)", "poly(c, 2):b", "I(a > 0)", "spike"]
SCHEMES = [
    {"cv": {"folds": 4, "repeats": 2}},
    {"cv": {"folds": 3, "repeats": 1}, "data": {"group": "site"}},
    {"cv": {"folds": 3, "gap": 1}, "data": {"time": "year"}},
    {"cv": {"folds": 3, "repeats": 1}, "weights": "w"},
]


def table(seed, rows=90):
    generator = np.random.default_rng(seed)
    a, b, c = generator.normal(size=(3, rows))
    eta = 0.4 * a - 0.3 * b
    return pd.DataFrame(
        {
            "a": a,
            "b": b * 1e6,
            "c": c,
            "twin": 3 * a + 1,
            "g": generator.permutation(np.resize(["p", "q", "r"], rows)),
            "rare": generator.permutation(["once", *np.resize(["u", "v"], rows - 1)]),
            "spike": generator.permutation([1.0] + [0.0] * (rows - 1)),
            "year": 1980.0 + np.arange(rows) // 2,
            "site": np.arange(rows) % 9,
            "w": generator.uniform(0.5, 2, rows),
            "size": generator.integers(3, 9, rows),
            "y": generator.normal(eta),
            "amount": generator.gamma(8, np.exp(0.3 * eta)),
            "count": generator.negative_binomial(3, 3 / (3 + np.exp(2 + 0.5 * eta))),
            "even": generator.binomial(12, 0.5, rows),
            "hit": generator.binomial(1, 1 / (1 + np.exp(-eta))),
            "won": generator.binomial(3, 1 / (1 + np.exp(-eta))),
        }
    )


def study_of(frame, response, terms, keys, **entry):
    spec = Spec(response=response, candidates=[{"formula": f"~ {' + '.join(terms)}", **entry}], **keys)
    study = prepare(spec, frame)
    return study, study.searches[0].pool


def plain_losses(study, model):
    predicted = refitting.out_of_fold(model, study.sample, study.folds, study.loss.needs).predicted
    return study.loss.by_fold(study.folds, study.sample, predicted)


def assert_as_plain(study, pool, members):
    """The size, the likelihood and the fold losses."""
    fits, losses = study.evaluator.score(pool), study.evaluator.fold_losses(pool)
    for member in members:
        plain = pool.model(member).fit(study.sample)
        assert (fits.k[member], fits.aliased[member]) == (plain.df, bool(plain.aliased()))
        if plain.likelihood:
            assert fits.loglik[member] == pytest.approx(plain.likelihood.loglik, abs=1e-6)
        np.testing.assert_allclose(losses.folds[member], plain_losses(study, pool.model(member)), rtol=1e-5)
    assert not losses.failures.any.any()


@pytest.fixture
def no_plain_fit(monkeypatch):
    """A context in which a fast path may not fall back."""

    @contextmanager
    def context():
        with monkeypatch.context() as patch:
            patch.setattr(fitting, "solve", None)
            yield

    return context


def some_of(pool, seed, count=4):
    return np.random.default_rng(seed).permutation(len(pool))[:count]


@given(
    seeds,
    st.lists(st.sampled_from(TERMS), min_size=2, max_size=8, unique=True),
    st.sampled_from(SCHEMES),
    st.booleans(),
)
@settings(max_examples=40)
def test_both_r_factor_paths_match_refitting(seed, terms, keys, intercept):
    study, pool = study_of(
        table(seed),
        "y",
        terms if intercept else ["0", "c", *terms],
        keys,
        search="subsets",
        keep=[] if intercept else ["c"],
    )
    (r_factors,) = Reducer(pool.whole, study.sample).by_fold(study.folds)
    fits = likelihoods.scorer_for(pool.whole, study.sample)(pool.members)
    with np.errstate(all="ignore"):
        paths = [
            path(r_factors, pool.members)[1] / study.folds.sizes.ravel() for path in (elimination.eliminate, decompose)
        ]
    np.testing.assert_allclose(*paths, rtol=1e-5)
    for member in some_of(pool, seed):
        model = pool.model(member)
        plain = model.fit(study.sample)
        assert fits.k[member] == plain.df
        assert fits.loglik[member] == pytest.approx(plain.likelihood.loglik, abs=1e-6)
        np.testing.assert_allclose(paths[0][member], plain_losses(study, model).ravel(), rtol=1e-5)


def test_elimination_gives_the_same_when_it_must_split_its_stack(monkeypatch):
    study, pool = study_of(table(1), "y", TERMS[:8], SCHEMES[0], search="subsets")
    (r_factors,) = Reducer(pool.whole, study.sample).by_fold(study.folds)
    monkeypatch.setattr(elimination, "_CELLS_AT_ONCE", 500)
    with np.errstate(all="ignore"):
        for split, whole in zip(
            elimination.eliminate(r_factors, pool.members), decompose(r_factors, pool.members), strict=True
        ):
            np.testing.assert_allclose(split, whole, rtol=1e-7)


@given(seeds, st.lists(st.sampled_from(TERMS), min_size=1, max_size=4, unique=True), st.booleans())
@settings(max_examples=10)
def test_leverages_match_leaving_each_row_out(seed, terms, weighted):
    keys = {"cv": {"scheme": "loo"}} | ({"weights": "w"} if weighted else {})
    study, pool = study_of(table(seed, 40), "y", terms, keys)
    fast = fold_losses(pool, study.sample, study.folds, study.loss).folds[0]
    np.testing.assert_allclose(fast, plain_losses(study, pool.model(0)), rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize(
    ("response", "family", "link", "more"),
    [
        ("hit", "binomial", "logit", {}),
        ("hit", "binomial", "probit", {}),
        ("hit", "binomial", "cloglog", {"exposure": "w"}),
        ("won", "binomial", "logit", {"trials": "size"}),
        ("count", "poisson", "log", {"exposure": "w"}),
        ("count", "poisson", "sqrt", {}),
        ("count", "negative_binomial", "log", {}),
        ("even", "negative_binomial", "log", {}),
        ("amount", "gamma", "log", {}),
        ("amount", "gamma", "inverse", {}),
        ("amount", "inverse_gaussian", "log", {}),
        ("amount", "gaussian", "log", {}),
        ("amount", "lognormal", "identity", {"exposure": "w"}),
    ],
)
@given(seeds, st.sampled_from(SCHEMES), st.sampled_from(["g", "twin", "poly(c, 2)", "ns(c, df = 2)"]))
@settings(max_examples=4)
def test_folds_iterated_together_match_refitting(response, family, link, more, seed, keys, term):
    study, pool = study_of(
        table(seed, 240), response, ["a", "b", term], keys | more, family=family, link=link, search="subsets"
    )
    assert_as_plain(study, pool, some_of(pool, seed, 2))


@pytest.mark.parametrize("term", ["g", "ns(c, df = 2)"])
@pytest.mark.parametrize(
    ("response", "family"),
    [
        ("y", "gaussian"),
        ("amount", "lognormal"),
        ("amount", "gamma"),
        ("count", "negative_binomial"),
        ("hit", "binomial"),
    ],
)
def test_the_log_score_and_splines_take_no_plain_fit(response, family, term, no_plain_fit):
    keys = {"cv": {"folds": 3, "repeats": 2, "loss": "log_score"}} | ({"weights": "w"} if family == "gaussian" else {})
    study, pool = study_of(table(2, 240), response, ["a", term], keys, family=family, search="subsets")
    with no_plain_fit():
        study.evaluator.fold_losses(pool)
    assert_as_plain(study, pool, range(len(pool)))


@pytest.mark.parametrize(
    ("response", "family"), [("hit", "binomial"), ("count", "negative_binomial"), ("y", "gaussian")]
)
def test_wide_and_long_designs_match_refitting(response, family, monkeypatch, no_plain_fit):
    monkeypatch.setattr(maxima, "LONG", 1_000)
    monkeypatch.setattr(together, "_CELLS_AT_ONCE", 2_000)
    frame = table(3, 2_400).assign(many=[f"m{row % 30}" for row in range(2_400)])
    keys = {"cv": {"folds": 4, "repeats": 1, "loss": "absolute_error"}}
    study, pool = study_of(frame, response, ["a", "many"], keys, family=family, search="subsets")
    with no_plain_fit():
        study.evaluator.fold_losses(pool)
    assert_as_plain(study, pool, range(len(pool)))


@pytest.mark.parametrize("keys", SCHEMES)
@pytest.mark.parametrize("term", ["g", "twin", "of_level", "spike", "ns(c, df = 2)"])
def test_a_factor_kept_as_codes_matches_its_dummies(keys, term):
    levels = np.random.default_rng(0).permutation([25, 26, *np.arange(148) % 25])  # some fold lacks the first two
    frame = table(4, 150).assign(many=[f"m{level}" for level in levels], of_level=np.sin(levels))
    study, pool = study_of(frame, "y", ["a", term, "many"], keys, search="subsets")
    assert least_squares.LeastSquares(pool.whole, study.sample).absorber.levels == 27
    assert_as_plain(study, pool, [0, 1, 2, 6])


@given(seeds, st.lists(st.booleans(), min_size=len(TERMS), max_size=len(TERMS)))
@settings(max_examples=15)
def test_neighbours_of_one_model_match_their_own_decompositions(seed, inside):
    spec = Spec(response="y", candidates=[{"formula": f"~ {' + '.join(TERMS)}", "search": "forward"}])
    study = prepare(spec, table(seed))
    r_factors = Reducer(study.searches[0].whole, study.sample).all_rows()
    members = np.array(inside) ^ np.eye(len(TERMS), dtype=bool)
    for found, own in zip(
        least_squares.sums_of_squares(r_factors, members), decompose(r_factors, members), strict=True
    ):
        np.testing.assert_allclose(found, own, rtol=1e-7)
    plain = np.isin(study.searches[0].whole.terms, ["a", "g", "ns(c, df = 3)"]) ^ np.eye(len(TERMS), dtype=bool)
    with np.errstate(all="ignore"):
        assert np.isfinite(of_neighbours(r_factors, plain)[1]).sum() > 10


@pytest.mark.parametrize("keys", SCHEMES)
def test_nested_subsets_match_their_own_decompositions(keys):
    study, pool = study_of(table(7), "y", ["a", "b", "g", "poly(c, 3)", "a:g", "twin"], keys)
    reducer, order = Reducer(pool.whole, study.sample), np.argsort([2, 0, 3, 1, 5, 4])
    members = (np.arange(7)[::-1, None] > order)[[2, 0, 6, 1, 3, 5, 4]]
    sound = members[~members[:, 4]]
    for r_factors in (reducer.all_rows(), *reducer.by_fold(study.folds)):
        for found, own in zip(of_a_chain(r_factors, sound), decompose(r_factors, sound), strict=True):
            np.testing.assert_allclose(found, own, rtol=1e-9)
        assert of_a_chain(r_factors, members) is None  # twin is aliased with a


@pytest.mark.parametrize(
    ("response", "family", "keys"),
    [
        ("y", "gaussian", {}),
        ("y", "gaussian", {"data": {"time": "month", "group": "shop"}}),
        ("amount", "lognormal", {}),
        ("count", "poisson", {}),
    ],
)
def test_subsets_of_lags_feed_back_their_forecasts_together(response, family, keys, no_plain_fit):
    shops = 2 if keys else 1
    frame = table(5, 120).assign(month=np.arange(120) // shops, shop=np.resize(["north", "south"], 120))
    keys = {"cv": {"folds": 3}, "data": {"time": "month"}, "horizon": 4} | keys
    lags = [f"lag({response}, {lag})" for lag in (1, 2, 5)]
    study, pool = study_of(frame, response, ["a", *lags], keys, family=family, search="subsets")
    with no_plain_fit():
        study.evaluator.fold_losses(pool)
    assert_as_plain(study, pool, range(0, len(pool), 3))


def test_a_separated_candidate_takes_no_plain_fit(no_plain_fit):
    frame = table(0).assign(leak=lambda d: d.hit + d.w / 10)
    study, pool = study_of(frame, "hit", ["a", "b", "leak"], SCHEMES[0], search="subsets")
    with no_plain_fit():
        losses = study.evaluator.fold_losses(pool)
    assert (losses.separated == pool.members[:, 2]).all()
    assert not losses.failures.any.any()


@pytest.mark.parametrize(
    ("response", "family"), [("y", "gaussian"), ("hit", "binomial"), ("amount", "inverse_gaussian")]
)
def test_the_forecasts_of_a_pool_are_those_of_its_members(response, family):
    study, pool = study_of(table(6, 200), response, ["a", "twin", "g"], SCHEMES[0], family=family, search="subsets")
    split = study.folds.split(study.sample, 0, 0)
    np.testing.assert_allclose(
        pool.engine.forecasts(pool, *split, "mean"), refitting.forecasts(pool, *split, "mean"), rtol=1e-5
    )


def test_a_candidate_fails_when_statsmodels_disagrees_with_its_fast_path(monkeypatch):
    honest = least_squares.sums_of_squares

    def flattering(r_factors, members):
        ranks, squares = honest(r_factors, members)
        return ranks, squares * np.where(members.all(axis=1), 0.5, 1.0)[:, None]

    monkeypatch.setattr(least_squares, "sums_of_squares", flattering)
    spec = {"response": "y", "candidates": [{"formula": "y ~ a + b + c", "search": "subsets"}], "assess": False}
    record = select(spec, table(0))
    assert record.candidate("a + b + c").reason.key == "not-converged.unconfirmed"
    assert record.candidate(record.chosen).refitted


def test_statsmodels_confirms_a_tall_weighted_fit():
    frame = table(0, 60_000)
    spec = {"response": "amount", "weights": "w", "cv": {"folds": 2, "repeats": 1}, "assess": False}
    (candidate,) = select(spec | {"candidates": [{"formula": "~ a + g", "family": "lognormal"}]}, frame).candidates
    plain = smf.wls("np.log(amount) ~ a + g", frame, weights=frame.w).fit()
    assert candidate.refitted
    assert candidate.loglik == pytest.approx(plain.llf - np.log(frame.amount).sum())
