"""Separated rows get Firth's penalty in every engine, and their models compete by cross-validation."""

import numpy as np
import pandas as pd
import pytest
from jobs import codes, normal, run, spec_of, table, uniform, with_classes
from pytest import approx
from scipy import optimize, special

from prefect_parsimony import Spec, fit, load_model
from prefect_parsimony.engines import refitting
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.selection.procedure import prepare

GRADES = ["low", "mid", "high"]


def separated_table():
    """x + z tells `sure` and `grade`, x > 1 tells an oak, and the label c has no hit, win, count or payment."""
    frame = with_classes(table())
    others, score = frame.g != "c", frame.x + frame.z
    return frame.assign(
        sure=1.0 * (score > 0),
        grade=np.array(GRADES)[np.searchsorted([-0.7, 0.7], score)],
        kind=np.where(frame.x > 1, "oak", frame.kind.replace("oak", "ash")),
        paid=frame.amount * frame.hit * others,
        fish=frame["count"] * (uniform(23) < 0.7) * others,
        site=np.arange(120) // 12,
        **{name: frame[name] * others for name in ("hit", "won", "count", "spread")},
    )


S = separated_table()
ENTRIES = {
    "logit": ({"formula": "sure ~ x + z"}, {}),
    "probit": ({"formula": "sure ~ x + z", "link": "probit", "family": "binomial"}, {}),
    "cloglog": ({"formula": "hit ~ x + g", "link": "cloglog", "family": "binomial"}, {}),
    "trials": ({"formula": "won ~ x + g", "family": "binomial"}, {"trials": "size"}),
    "poisson": ({"formula": "count ~ x + g", "family": "poisson"}, {"exposure": "size"}),
    "multinomial": ({"formula": "kind ~ x + z"}, {}),
    "ordinal": ({"formula": "grade ~ x + z", "family": "ordinal"}, {"order": GRADES}),
    "weighted": ({"formula": "sure ~ x + z"}, {"weights": "size"}),
    "negative binomial": ({"formula": "spread ~ x + g", "family": "negative_binomial"}, {}),
    "quasi": ({"formula": "paid ~ x + g", "family": "quasi_poisson"}, {}),
    "smooth": ({"formula": "hit ~ s(x) + g"}, {}),
    "smooth's line": ({"formula": "sure ~ s(x) + z"}, {}),
    "mixed": ({"formula": "sure ~ x + z + (1 | site)", "family": "binomial"}, {}),
    "mixed counts": ({"formula": "count ~ x + g + (1 | site)", "family": "poisson"}, {}),
    "zero-inflated": ({"formula": "fish ~ x + g", "family": "poisson", "zero": "~ 1"}, {}),
    "tweedie": ({"formula": "paid ~ x + g", "family": "tweedie"}, {}),
}
# glm(..., method = "brglmFit", type = "MPL_Jeffreys"), and brmultinom
BRGLM2 = {
    "logit": [-1.086176197, 14.18690691, 14.25586367],
    "probit": [-0.5412229274, 7.769984564, 7.617379747],
    "cloglog": [-0.8491595866, 0.565687306, 0.1521989005, -3.559961676],
    "trials": [-0.9268977199, 0.4323884187, -0.159630026, -5.072097029],
    "poisson": [-0.05677726774, 0.1837874543, -0.02396021752, -5.789367894],
    "multinomial": [-1.008050354, 0.4082215147, 0.5113555328, -13.12731506, 13.19367874, -0.5680216056],
}


def job(name):
    entry, keys = ENTRIES[name]
    return spec_of(entry, cv={"column": "fold"}, **keys)


def coefficients(spec, frame=S):
    return list(fit(spec, frame).document.coefficients.values())


@pytest.mark.parametrize("name", BRGLM2)
def test_the_estimates_are_brglm2_s(name):
    assert coefficients(job(name)) == approx(BRGLM2[name], rel=1e-4, abs=1e-5)


def test_an_ordinal_fit_maximises_its_penalised_likelihood():
    columns, codes_ = S[["x", "z"]].to_numpy(), S.grade.map(GRADES.index).to_numpy()
    stacked = np.vstack([np.column_stack([np.tile(cut, (len(S), 1)), -columns]) for cut in np.eye(2)])

    def loss(parameters):
        below = special.expit(stacked @ parameters)
        chances = np.diff(below.reshape(2, -1), axis=0, prepend=0, append=1)[codes_, np.arange(len(S))]
        return -np.log(chances).sum() - np.linalg.slogdet(stacked.T * (below * (1 - below)) @ stacked)[1] / 2

    best = optimize.minimize(loss, [-1, 1, 1, 1], method="Nelder-Mead", options={"xatol": 1e-6, "maxiter": 5_000})
    assert coefficients(job("ordinal")) == approx(best.x, rel=1e-4)


@pytest.mark.parametrize("name", ENTRIES)
def test_a_separated_model_has_a_cv_loss_and_no_criteria(name, tmp_path):
    model = fit(job(name), S)
    record, (own,) = model.record, model.record.candidates
    assert (own.status, own.separated, own.loglik, own.aic, own.bic) == ("cv_only", True, None, None, None)
    assert own.cv.mean < record.cv.constant.mean
    assert "separation" in codes(record, "warning") and "separated-fold" not in codes(record)
    assert record.explanation.intervals is None
    model.save(tmp_path)
    pd.testing.assert_frame_equal(load_model(tmp_path).predict_frame(S), model.predict_frame(S))
    if "+ g" in own.formula:  # about half an event, where the other labels have many
        means = model.predict(S).groupby(S.g).mean()
        assert 1e-3 < means["c"] / means["a"] < 0.15


@pytest.mark.parametrize("rows", [60, 400])
@pytest.mark.parametrize("right", ["x + g", "s(x) + g"])
@pytest.mark.parametrize(("response", "family"), [("hit", "binomial"), ("spread", "negative_binomial")])
def test_separation_is_found_however_far_the_fit_has_drifted(response, family, right, rows):
    spec = Spec.load(spec_of({"formula": f"{response} ~ {right}", "family": family}))
    for seed in range(5):
        study = prepare(spec, S.sample(rows, replace=True, random_state=seed))
        assert study.searches[0].whole.fit(study.sample).separated


@pytest.mark.parametrize("name", ENTRIES)
def test_its_folds_equal_plain_fits(name):
    study = prepare(Spec.load(job(name)), S)
    model = study.searches[0].whole
    fast, plain = (each(model, study.sample, study.folds) for each in (model.engine.out_of_fold, refitting.out_of_fold))
    np.testing.assert_allclose(fast.predicted, plain.predicted, rtol=2e-3 if "mixed" in name else 1e-4, atol=1e-6)


@pytest.mark.parametrize("name", ["logit", "multinomial", "ordinal"])
def test_weights_act_as_copies_of_rows_whatever_their_unit(name):
    copied = coefficients(job(name), S.loc[S.index.repeat(S["size"])])
    for unit in (1, 1e-3):
        weighted = coefficients(job(name) | {"weights": "size"}, S.assign(size=unit * S["size"]))
        assert weighted == approx(copied, rel=1e-4)


@pytest.mark.parametrize("name", ["quasi", "tweedie"])
def test_the_penalty_on_amounts_follows_their_unit(name):
    small, large = (fit(job(name), S.assign(paid=S.paid * unit)).predict(S) / unit for unit in (1e-3, 1e3))
    np.testing.assert_allclose(small, large, rtol=1e-3)


def test_each_level_of_a_wide_factor_gets_half_an_event():
    shops = pd.DataFrame({"shop": [f"s{each % 100}" for each in range(1_000)], "hit": 1 * (uniform(2, 1_000) < 0.2)})
    hits = shops.hit.groupby(shops.shop).transform("sum")
    assert hits.min() == 0
    model = fit(spec_of("hit ~ shop", cv={"folds": 2, "repeats": 1}), shops)
    np.testing.assert_allclose(model.predict(shops), (hits + 0.5) / 11, rtol=1e-5)


def plants(classes):
    kind = (3 * uniform(2, 90)).astype(int)
    petal, leaf = np.array([0, 9, 16])[kind] + normal(3, 90), kind + normal(5, 90)
    return pd.DataFrame({"petal": petal, "leaf": leaf, "noise": normal(7, 90), "y": np.array(classes)[kind]})


@pytest.mark.parametrize("search", ["subsets", "forward", "backward", "guided"])
@pytest.mark.parametrize("family", ["binomial", "multinomial", "ordinal"])
def test_a_predictor_that_separates_wins_in_every_search(family, search):
    frame, keys = (plants([0, 1, 1]), {}) if family == "binomial" else (plants(GRADES), {"order": GRADES})
    entry = {"formula": "y ~ petal + leaf + noise", "search": search, "family": family}
    record = run(frame, entry, cv={"folds": 5, "repeats": 1}, **keys)
    assert "petal" in record.chosen and not record.search.failed


@pytest.mark.parametrize("keys", [{"goal": "explain"}, {"rules": {"decide_by": "delta"}}])
def test_criteria_that_cannot_rank_the_best_model_do_not_decide(keys):
    record = run(plants(GRADES), "y ~ leaf", "y ~ noise", "y ~ petal", **keys)
    assert (record.chosen, record.steps.choice.because) == ("y ~ petal", "criteria_do_not_bind")
    assert not record.importance


def test_a_screened_search_cross_validates_its_separated_models(monkeypatch):
    monkeypatch.setattr("prefect_parsimony.selection.work.batches.is_screened", lambda *_: True)
    monkeypatch.setattr("prefect_parsimony.selection.decision.screening.is_screened", lambda *_: True)
    monkeypatch.setattr("prefect_parsimony.selection.decision.screening.ALWAYS_CROSS_VALIDATED", 1)
    record = run(plants([0, 1, 1]), {"formula": "y ~ petal + leaf + noise", "search": "subsets"})
    assert record.search.screened and record.chosen == "petal"


def test_a_useless_label_that_separates_loses_and_leaves_the_criteria_valid():
    frame = table().assign(g=lambda each: np.where(each.t == each.t[each.hit == 0].min(), "rare", "usual"))
    record = run(frame, "hit ~ x", "hit ~ x + g", goal="explain")
    assert (record.chosen, record.steps.choice.rule) == ("hit ~ x", "bic")
    assert record.candidates[1].reason.key == "lost.separated"
    assert "separation" in codes(record, "note") - codes(record, "warning")


@pytest.mark.parametrize("name", ["logit", "multinomial", "smooth", "mixed counts", "tweedie"])
def test_a_run_of_format_2_is_repeated_without_the_penalty(name):
    entry, keys = ENTRIES[name]
    with methods_of(2):
        record = run(S, entry, entry | {"formula": entry["formula"].partition("~")[0] + "~ v"}, **keys)
    assert [each.failure for each in record.candidates] == ["separation", None]
