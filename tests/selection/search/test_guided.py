"""A guided search gives what all subsets give where it claims a proof, and says so where it only searched."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jobs import message, normal, refusal, run, spec_of, table
from pytest import approx
from scipy import special

from prefect_parsimony.engines.glm.engine import GlmEngine
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.assessment.signal import global_p_value
from prefect_parsimony.selection.decision.rivals import rivals_of
from prefect_parsimony.selection.procedure import choose_model, prepare
from prefect_parsimony.selection.search.guided import bounding
from prefect_parsimony.selection.search.guided.surface import surface_of
from prefect_parsimony.selection.work.runners import Runner

GUIDED = {"formula": "y ~ .", "search": "guided"}
PRIMES = [number for number in range(2, 160) if all(number % factor for factor in range(2, number))]


def study_of(frame, entry, **keys):
    return prepare(Spec.load(spec_of(entry, **keys)), frame)


def explored(frame, entry, **keys):
    study = study_of(frame, entry, **keys)
    return study, study.searches[0].explore(study.evaluator)


def names(pool):
    return [pool.model(member).name for member in range(len(pool))]


def notes(pool):
    return [note.key for note in pool.notes]


def picks(study, pool, delta=2.0):
    """Per criterion, its lowest value, and the size and value of the simplest model in the delta band."""
    fits = study.evaluator.score(pool)
    k, loglik = fits.k[~fits.failures.any], fits.loglik[~fits.failures.any]
    found = {}
    for name, values in criteria.values(k, loglik, len(study.sample)).items():
        band = values < values.min() + delta
        found[name] = [values.min(), k[band].min(), values[band & (k == k[band].min())].min()]
    return found


def columns(seed, rows, count, correlation=0.0):
    random, places = np.random.default_rng(seed), np.arange(count)
    x = random.normal(size=(rows, count)) @ np.linalg.cholesky(correlation ** np.abs(places[:, None] - places)).T
    return pd.DataFrame(x, columns=[f"x{place}" for place in places]), random


def small_problem(seed):
    """Factors, interactions, aliased terms and every kind of constraint, in seeded combinations."""
    rows = [14, 40, 90, 400][seed % 4]
    frame, random = columns(seed, rows, 7, [0.0, 0.7, 0.97, 0.999, 1 - 1e-9][seed % 5])
    frame["g"] = np.array(list("abcd"))[random.permutation(rows) % 4]
    frame["sum"], frame["coarse"] = frame.x0 + frame.x3, np.where(frame.g < "c", "low", "high")
    effects = random.normal(size=7) * (random.random(7) < 0.5) * 3 / np.sqrt(rows)
    signal = frame.iloc[:, :7] @ effects + 0.4 * (frame.g == "b") + 0.3 * frame.x1 * frame.x2
    frame["y"], frame["w"] = 9 + signal + random.normal(size=rows), random.uniform(0.5, 2, rows)
    extras = [term for term in ("x1:x2", "g:x0", "sum", "coarse", "poly(x6, 2)") if random.random() < 0.4]
    entry = {"formula": " + ".join([f"y ~ {int(random.random() < 0.85)}", *frame.columns[:8], *extras])}
    for key, value in {
        "keep": ["x4"],
        "max_terms": int(random.integers(2, 6)),
        "exclusive": [["x0", "x1", "x5"], ["g", "x2"]],
        "family": "lognormal",
    }.items():
        if random.random() < 0.35:
            entry[key] = value
    return frame, entry, {"weights": "w"} if random.random() < 0.3 else {}


@pytest.mark.parametrize("seed", range(40))
def test_least_squares_gives_the_picks_of_all_subsets(seed):
    frame, entry, keys = small_problem(seed)
    study, pool = explored(frame, entry | {"search": "guided"}, **keys)
    ours, all_subsets = picks(study, pool), picks(*explored(frame, entry | {"search": "subsets"}, **keys))
    assert notes(pool) == ["guided.proved"]
    assert all(map(study.searches[0].space.allows, pool.members))
    assert ours["bic"][0] == approx(all_subsets["bic"][0])
    assert ours["aicc"] == approx(all_subsets["aicc"])
    if len(frame) >= 40 * np.nanmax(study.evaluator.score(pool).k):
        assert ours["aic"] == approx(all_subsets["aic"])


@pytest.mark.parametrize("seed", [seed for seed in range(24) if seed % 4])
def test_the_bounds_find_the_best_with_no_help_from_a_climb(seed):
    frame, entry, keys = small_problem(seed)
    study, pool = explored(frame, entry | {"search": "subsets"}, **keys)
    space = study_of(frame, entry | {"search": "guided"}, **keys).searches[0].space
    surface = surface_of(space.whole, study.evaluator)
    search = bounding.Bounding(space, surface.columns, surface.working(pool.members[0]), ["aic", "aicc", "bic"], 2.0)
    assert search.run(pool.members[:0], np.zeros(0), np.zeros(0), np.zeros_like(space.kept))
    survivors, leads = search.survivors()
    ours, all_subsets = picks(study, replace(pool, members=survivors[leads])), picks(study, pool)
    assert np.array(list(ours.values())) == approx(np.array(list(all_subsets.values())))


@pytest.mark.parametrize("seed", range(6))
def test_every_move_is_estimated_as_least_squares_would_fit_it(seed):
    frame, random = columns(seed, 200, 4, 0.8)
    frame = frame.assign(
        g=random.choice(list("abc"), 200), wide=random.permutation(200) % 20, y=random.normal(size=200)
    )
    study = study_of(frame, GUIDED | {"formula": "y ~ x0 + x1 * g + poly(x2, 3) + x2 + x3 + factor(wide)"})
    space = study.searches[0].space
    member = random.choice([each for each in space.subsets() if not (each[3] and each[4])])
    moves = space.moves(member, swaps=True)
    k, loglik = surface_of(space.whole, study.evaluator).estimator(member)(member, moves)
    fits, ranked = study.evaluator.scorer(space.whole)(moves.made(member)), (moves.into != 6) | (moves.out < 0)
    assert np.array([k, loglik])[:, ranked] == approx(np.array([fits.k, fits.loglik])[:, ranked])


def correlated(count, rows=150):
    x = [normal(PRIMES[0], rows)]
    for prime in PRIMES[1:count]:
        x.append(0.9 * x[-1] + 0.45 * normal(prime, rows))
    y = x[2] - x[3] + 0.7 * (x[10] - x[12]) + 0.3 * x[20] + normal(PRIMES[-1], rows)
    return pd.DataFrame({f"x{place + 1}": column for place, column in enumerate(x)} | {"y": y})


# R: d <- correlated(COUNT); w <- summary(leaps::regsubsets(y ~ ., d, nvmax = COUNT))$which[, -1]
#    fits <- apply(w, 1, \(row) lm(reformulate(colnames(w)[row], "y"), d))
#    min(sapply(fits, AIC)); min(sapply(fits, BIC))
@pytest.mark.parametrize(("count", "aic", "bic"), [(30, 426.577317, 459.076557), (35, 422.058718, 457.569735)])
def test_it_agrees_with_leaps_on_correlated_terms(count, aic, bic):
    study, pool = explored(correlated(count), GUIDED, rules={"small_sample_ratio": 0})
    found = picks(study, pool)
    assert (found["aic"][0], found["bic"][0]) == approx((aic, bic))
    assert notes(pool) == ["guided.proved"]


def test_past_its_limit_of_work_it_says_that_it_only_searched(monkeypatch):
    monkeypatch.setattr(bounding, "MOST_WORK", 400_000)
    record = run(correlated(35), GUIDED)
    assert [note.key for note in record.search.notes] == ["guided.searched.bound"]
    assert {"x3", "x4"} <= set(record.chosen.split(" + "))


@pytest.mark.parametrize("goal", ["predict", "explain"])
def test_a_run_chooses_as_among_all_subsets_and_sees_the_rivals(goal):
    entry = {"formula": "y ~ x * z + v + g + h + size"}
    guided, subsets = (run(table(), entry | {"search": search}, goal=goal) for search in ("guided", "subsets"))
    assert (guided.chosen, guided.verdict) == (subsets.chosen, subsets.verdict)
    assert guided.search.kinds == ["guided"]
    assert "1" in [candidate.name for candidate in guided.candidates]


@pytest.mark.parametrize(
    ("response", "family"),
    [("hit", "binomial"), ("count", "poisson"), ("spread", "negative_binomial"), ("amount", "gamma")],
)
@pytest.mark.parametrize("linearises", [True, False])
def test_a_glm_reaches_the_best_subsets_with_few_finalists(response, family, linearises, monkeypatch):
    if not linearises:
        monkeypatch.setattr(GlmEngine, "lineariser", lambda *_: None)
    entry = {"formula": f"{response} ~ x + z + v + g + size", "family": family}
    study, pool = explored(table(), entry | {"search": "guided"})
    ours, all_subsets = picks(study, pool), picks(*explored(table(), entry | {"search": "subsets"}))
    assert (ours["aicc"][0], ours["bic"][0]) == approx((all_subsets["aicc"][0], all_subsets["bic"][0]))
    assert notes(pool) == ["guided.searched.not-least-squares"]
    assert len(pool) <= 6


def test_it_finds_two_of_sixty_terms_that_matter_only_beside_each_other():
    frame, random = columns(0, 300, 60)
    frame["x41"] = frame.x7 + 0.05 * random.normal(size=300)
    frame["y"] = 12 * (frame.x41 - frame.x7) + random.normal(size=300)
    record = run(frame, GUIDED, goal="explain")
    assert {"x7", "x41"} <= set(record.chosen.split(" + "))
    assert [note.key for note in record.search.notes] == ["guided.searched.too-many"]


def test_with_more_terms_than_rows_it_does_not_fit_the_noise():
    frame, random = columns(0, 60, 300)
    record = run(frame.assign(y=2 * frame.x3 - 2 * frame.x150 + 1.5 * frame.x299 + random.normal(size=60)), GUIDED)
    assert record.chosen == "x3 + x150 + x299"
    assert "guided.extended" in [note.key for note in record.search.notes]


def test_a_term_that_separates_is_chosen_with_a_warning():
    frame = table().assign(leak=lambda d: d.hit + d.z / 100)
    record = run(frame, GUIDED | {"formula": "hit ~ leak + x + v"})
    assert record.chosen == "leak"
    assert "known before the outcome" in message(record, "separation")


def test_a_term_that_fits_perfectly_is_passed_over_with_a_finding():
    record = run(table().assign(a=lambda d: d.y - d.v), GUIDED | {"formula": "y ~ x + z + v + a"})
    assert not {"a", "v"} <= set(record.chosen.split(" + "))
    assert "v + a" in message(record, "perfect-fit")


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ 0 + x + z"])
def test_a_search_in_which_nothing_can_be_fitted_gives_the_cause(formula):
    record = refusal(table(), GUIDED | {"formula": formula, "family": "poisson"})
    assert "whole numbers" in message(record, "response-support")


def test_no_terms_and_constant_terms_leave_the_constant():
    assert run(table(), GUIDED | {"formula": "y ~ 1", "interactions": True}).chosen == "1"
    assert run(table(), GUIDED | {"formula": "y ~ I(0 * x + 0.1) + x", "interactions": True}).chosen == "x"


PROPOSING = GUIDED | {"interactions": True}


@pytest.mark.parametrize("binary", [False, True])
def test_it_proposes_two_columns_that_matter_only_together(binary):
    frame, random = columns(1, 400, 25)
    eta = 1.5 * frame.x4 * frame.x17
    y = random.random(400) < special.expit(eta) if binary else eta + random.normal(size=400)
    record = run(frame.assign(y=y.astype(float)), PROPOSING, goal="explain")
    assert {"x4", "x17", "x4:x17"} <= set(record.chosen.split(" + "))
    assert "x4:x17" in record.search.notes[-1].message


@pytest.mark.parametrize("linearises", [True, False])
def test_it_proposes_a_factor_times_a_number_within_the_constraints(linearises, monkeypatch):
    if not linearises:
        monkeypatch.setattr(GlmEngine, "lineariser", lambda *_: None)
    frame = table().assign(y=lambda d: d.y + 2 * d.x * (d.g == "b"))
    entry = PROPOSING | {"formula": "y ~ x + z + g + v"}
    assert run(frame, entry, goal="explain").chosen == "x + z + g + x:g"
    assert "x + g + x:g" in names(explored(frame, entry | {"max_terms": 3})[1])
    assert not any(":" in name for name in names(explored(frame, entry | {"max_terms": 2})[1]))


def test_noise_of_uneven_variance_seldom_gets_an_interaction():
    proposed = 0
    for seed in range(30):
        frame, random = columns(seed, 150, 8)
        frame["y"] = frame.x0 + frame.x1 + frame.x2 + np.exp((frame.x0 + frame.x1) / 2) * random.normal(size=150)
        proposed += any(":" in name for name in names(explored(frame, PROPOSING)[1]))
    assert proposed <= 3


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize(("rows_in_cell", "enters"), [(1, False), (8, True)])
def test_one_row_alone_in_its_cell_makes_no_interaction(family, rows_in_cell, enters):
    random, place = np.random.default_rng(0), np.arange(400)
    rare, common = place < rows_in_cell + 10, (place < rows_in_cell) | (place >= 240)
    frame = pd.DataFrame({"a": np.where(rare, "yes", "no"), "b": np.where(common, "yes", "no")})
    frame["y"] = random.poisson(10 + 8 * rare + 4 * common + 60 * (rare & common))
    assert any(":" in name for name in names(explored(frame, PROPOSING | {"family": family})[1])) == enters


def together():
    frame, random = columns(2, 200, 6)
    return frame.assign(y=0.4 * frame.x0 * frame.x1 + random.normal(size=200))


def test_the_test_of_any_signal_pays_for_every_pair_that_could_have_been_proposed():
    def p_value(entry):
        study = study_of(together(), entry)
        decision = choose_model(study, Runner())
        assert "x0:x1" in decision.model.terms
        return global_p_value(study, decision)

    assert p_value(PROPOSING) == approx(4 * 15 * p_value(GUIDED | {"formula": "y ~ . + x0:x1"}))


def test_a_twin_of_a_term_is_a_rival_beside_a_proposed_interaction():
    frame = together().assign(y=lambda d: d.y + d.x0 * d.x1 + d.x5)
    counts = []
    for rows in (frame, frame.assign(x4=frame.x5 + 1e-3 * frame.x4)):
        study = study_of(rows, PROPOSING, goal="explain")
        rivals = rivals_of(study, choose_model(study, Runner()), ())
        counts.append(rivals.competed.sum() + rivals.passed_over)
    assert counts == [0, 1]


def test_it_offers_a_model_in_force_with_an_interaction_only_if_it_could_propose_it():
    model = study_of(together(), {"formula": "y ~ x3 * x2 + x5"}).searches[0].whole
    assert study_of(together(), PROPOSING).searches[0].offer(model).model(0).identity == model.identity
    for entry in (GUIDED, PROPOSING | {"max_terms": 3}, PROPOSING | {"exclusive": [["x2", "x3"]]}):
        assert study_of(together(), entry).searches[0].offer(model) is None


@pytest.mark.parametrize(
    ("entry", "goal", "is_part"),
    [({"interactions": True}, "predict", True), ({"interactions": True}, "explain", False), ({}, "predict", False)],
)
def test_a_long_table_is_searched_for_interactions_on_a_part_unless_it_is_to_be_explained(entry, goal, is_part):
    frame = table(25_000)[["x", "z", "v", "y"]].assign(y=lambda rows: rows.y + rows.x * rows.z)
    study, pool = explored(frame, GUIDED | entry, goal=goal)
    assert ("guided.part" in notes(pool), "guided.proved" in notes(pool)) == (is_part, not is_part)
    assert ("x + z + x:z" if entry else "x + z") in names(pool)
    assert study.evaluator.score(pool).bases[0].rows == 25_000
