"""Paths and fixed penalties, as a user meets them."""

import numpy as np
import pandas as pd
import pytest
from jobs import codes, normal, refusal, run, spec_of, table
from pytest import approx
from sklearn.linear_model import Lasso, LogisticRegression
from worlds import listed, world

from prefect_parsimony import Spec, SpecError, fit, select
from prefect_parsimony.production.review.challenge import find
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.work.batches import criteria_batches, cv_batches

LASSO = {"formula": "y ~ v + x + z + g", "penalty": "lasso"}
PENALTIES = ["lasso", "ridge", "elastic_net"]


def losses(record):
    return [candidate.cv.mean for candidate in record.candidates]


def test_a_path_runs_from_a_constant_to_nearly_the_plain_fit():
    record = run(table(), LASSO | {"formula": "y ~ z + x"}, "y ~ x + z", "y ~ 1")
    first, second, *_, last, plain, constant = record.candidates
    assert (first.name, first.formula, first.k) == ("lasso, no terms", "y ~ 1", 2)
    assert (second.name, second.formula, second.k) == (f"lasso, lambda {second.params['lambda']:.3g}", "y ~ x", 3)
    assert first.cv.mean == approx(constant.cv.mean)
    assert (last.k, last.status, last.cv.mean) == (plain.k, "cv_only", approx(plain.cv.mean, rel=2e-3))
    assert len(record.candidates) < 22


def test_a_step_is_the_model_that_its_lambda_gives():
    record = run(table(), LASSO)
    step = record.candidate(record.chosen)
    alone = run(table(), LASSO | {"lambda": step.params["lambda"]})
    (same,) = alone.candidates
    assert (same.identity, same.formula, same.k, same.cv.mean) == (step.identity, "y ~ x + z", 4, approx(step.cv.mean))
    assert [coefficient.term for coefficient in alone.model.coefficients] == ["(Intercept)", "x", "z"]
    slope = alone.model.coefficients[1]
    assert slope.standardised == approx(slope.estimate * table().x.std(ddof=0))


def test_a_penalty_that_leaves_no_term_is_a_constant():
    record = run(table(), LASSO | {"lambda": 50})
    assert (record.candidates[0].formula, record.verdict) == ("y ~ 1", "no_better_than_constant")


def test_a_path_s_constant_is_stored_and_predicts():
    model = fit(spec_of({"formula": "y ~ h + t", "penalty": "ridge"}), table())
    assert model.record.chosen == "ridge, no terms"
    assert model.predict(table(3)).tolist() == approx([table().y.mean()] * 3)


def test_of_equal_sizes_the_larger_penalty_is_the_simpler():
    record = run(table(), LASSO | {"formula": "y ~ x + z", "grid": {"lambda": [0.001, 0.05, 0.01]}})
    assert [candidate.k for candidate in record.candidates] == [4, 4, 4]
    assert np.argmin(losses(record)) != 1
    assert record.picks.one_se == "lasso, lambda 0.05"


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_response_s_units_change_nothing(penalty):
    before, after = (run(table().eval(f"y = y * {unit}"), LASSO | {"penalty": penalty}) for unit in (1, 3e-7))
    assert [loss / 9e-14 for loss in losses(after)] == approx(losses(before), rel=1e-6)
    assert [each.reason is None for each in after.candidates] == [each.reason is None for each in before.candidates]


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_path_reaches_the_faint_directions_of_spectra(penalty):
    generator, waves = np.random.default_rng(0), np.arange(20)
    scores = generator.normal(size=(150, 20))
    spectra = (scores * 0.5**waves) @ np.cos(np.pi * np.outer(waves, np.linspace(0, 1, 100)))
    frame = pd.DataFrame(spectra + 1e-6 * generator.normal(size=(150, 100))).add_prefix("x")
    frame["y"] = scores[:, 1] + scores[:, 12] + 0.1 * generator.normal(size=150)
    found = losses(run(frame, {"formula": "y ~ .", "penalty": penalty}, cv={"folds": 5, "repeats": 1}))
    assert min(found) < 0.016  # the noise alone gives 0.01, and missing the faint direction 1


def test_a_path_ends_once_only_noise_is_left_to_fit():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 101))).add_prefix("x").eval("y = x0 + x100")
    record = run(frame.drop(columns="x100"), {"formula": "y ~ .", "penalty": "lasso"})
    assert record.candidates[-1].k < 90
    assert np.argmin(losses(record)) < len(record.candidates) - 3


@pytest.mark.parametrize("penalty", PENALTIES)
def test_separated_classes_get_probabilities_short_of_certainty(penalty):
    frame = table().eval("hit = 1 * (x + z > 0)")
    model = fit(spec_of({"formula": "hit ~ x + z + v", "penalty": penalty}), frame)
    assert np.isfinite(losses(model.record)).all()
    assert min(losses(model.record)) < 0.1
    assert model.predict(frame).between(0, 1, inclusive="neither").all()


def test_a_fold_that_trains_on_no_count_is_flagged_and_finite():
    frame = table().eval("count = count * (fold == 0)")
    record = run(frame, {"formula": "count ~ x + z", "family": "poisson", "penalty": "lasso"}, cv={"column": "fold"})
    assert np.isfinite(losses(record)).all()
    assert "separated-fold" in codes(record)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_response_computed_from_the_columns_is_refused(penalty):
    assert "perfect-fit" in codes(refusal(table().eval("y = x - 2 * z"), LASSO | {"penalty": penalty}))


def test_a_response_outside_the_family_fails_with_the_cause():
    assert "response-support" in codes(refusal(table(), LASSO | {"family": "poisson"}))


def test_several_paths_keep_all_their_steps():
    entries = [LASSO, LASSO | {"penalty": "ridge"}, LASSO | {"formula": "y ~ x + h"}]
    alone = [candidate.identity for entry in entries for candidate in run(table(), entry).candidates]
    assert [candidate.identity for candidate in run(table(), *entries).candidates] == alone


@pytest.mark.parametrize("entry", [LASSO, LASSO | {"grid": {"lambda": [0.1 * step for step in range(1, 200)]}}])
def test_a_path_or_a_grid_is_one_batch(entry):
    study = prepare(Spec.load(spec_of(entry, cv={"repeats": 5})), table())
    lineup = line_up(study)
    assert (len(criteria_batches(study, lineup)), len(cv_batches(study, lineup))) == (1, 1)


def test_next_month_s_path_offers_the_model_in_force():
    serving = fit(spec_of(LASSO), table()).document.model()

    def offered(entry):
        return find(prepare(Spec.load(spec_of(entry)), table(150)), serving)

    assert serving.identity not in {candidate.identity for candidate in run(table(150), LASSO).candidates}
    assert offered(LASSO).model(0).identity == serving.identity
    assert offered(LASSO | {"penalty": "ridge"}) is None
    assert offered(LASSO | {"formula": "y ~ x + z"}) is None


def test_half_samples_repeat_a_choice_by_leaving_the_same_terms():
    frame = table().eval("y = 3 * x + 3 * z").assign(y=lambda frame: frame.y + normal(13))
    record = run(frame, LASSO | {"formula": "y ~ x + z + v"}, assess=True)
    assert record.stability.chosen_share == record.stability.models[record.chosen] > 0.5
    assert record.stability.terms["x"] == 1
    assert record.stability.terms["v"] < 0.5


def test_the_holdout_gives_a_loss_and_no_intervals():
    holdout = run(table(), LASSO, holdout=0.25).holdout
    assert holdout.loss < holdout.constant
    assert (holdout.coefficients, holdout.caveat.key) == ([], "holdout.penalised")


def test_a_grid_s_placeholder_may_be_called_lambda():
    record = run(table(), {"formula": "y ~ I(size^$lambda)", "grid": {"lambda": [1, 2]}})
    assert [candidate.status for candidate in record.candidates] == ["ranked", "ranked"]


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        ({"search": "forward"}, {}, "`search` does not apply to a penalised model"),
        ({"family": "gamma"}, {}, "no gamma family. Choose gaussian, lognormal, binomial, poisson"),
        ({"link": "log"}, {}, "gaussian has no log link"),
        ({"alpha": 0.1}, {}, "`alpha` applies only to `penalty: elastic_net`"),
        ({"lambda": 0}, {}, "lambda: the value should be greater than 0"),
        ({"penalty": "l1"}, {}, "Choose 'lasso', 'ridge' or 'elastic_net'"),
        ({"penalty": None, "lambda": 1}, {}, "penalty: this key is required"),
        ({"formula": "y ~ 0 + x"}, {}, "needs its intercept"),
        ({"formula": "y ~ 1"}, {}, "needs at least one predictor"),
        ({}, {"exposure": "size"}, "needs `family: poisson`"),
    ],
)
def test_a_mistake_is_named(change, keys, words):
    with pytest.raises(SpecError, match=words):
        run(table(), LASSO | change, **keys)


def test_a_wide_path_ends_once_prediction_is_clearly_worse_and_is_exact_on_the_way():
    generator = np.random.default_rng(0)
    x = generator.normal(size=(200, 200))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x[:, :3].sum(axis=1) + generator.normal(size=200))
    steps = run(frame, {"formula": "y ~ .", "penalty": "lasso"}).candidates
    last = max(steps, key=lambda step: step.k)
    assert 100 < last.k < 170 and last.cv.mean > 1.2 * min(step.cv.mean for step in steps)
    strength, scaled = last.params["lambda"], (x - x.mean(axis=0)) / x.std(axis=0)
    ours = fit(spec_of({"formula": "y ~ .", "penalty": "lasso", "lambda": strength}), frame).predict(frame)
    theirs = Lasso(strength, tol=1e-12, max_iter=100_000).fit(scaled, frame.y).predict(scaled)
    assert ours.tolist() == approx(theirs, abs=1e-6)


def test_a_far_outlier_without_the_event_does_not_stall_a_logit():
    frame = world(3_000, effects=(3, 0, 0, 0)).assign(y=lambda rows: (rows.y > 0).astype(int))
    frame.loc[0, ["a", "y"]] = 9.0, 0
    record = select(listed({"formula": "y ~ a + b", "penalty": "lasso", "lambda": 1e-4}), frame)
    plain = LogisticRegression(C=np.inf).fit(frame[["a", "b"]], frame.y)
    assert record.model.coefficients[1].estimate == approx(plain.coef_[0, 0], rel=0.03)
