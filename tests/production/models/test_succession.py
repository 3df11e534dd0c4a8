import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from worlds import listed, search, succeed, world

from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.previous import Previous

PAIR = listed("y ~ a", "y ~ a + b", rules={"small_sample_ratio": 0})


def with_b(effect, rows=400, seed=5):
    return world(rows, seed, effects=(1, effect, 0, 0))


def after(first, second, spec=PAIR, later_spec=None):
    record, succession = succeed(spec, first)
    assert succession.incumbent.action == "first"
    previous = Previous(record, StoredModel.from_files(succession.serving.files()))
    return succeed(later_spec or spec, second, previous)


def gain(frame):
    return smf.ols("y ~ a", frame).fit().aic - smf.ols("y ~ a + b", frame).fit().aic


@pytest.fixture(scope="module")
def narrow():
    """The larger model is the pick, by less than the margin."""
    return next(frame for effect in np.arange(0, 0.3, 0.005) if 2.5 < gain(frame := with_b(effect)) < 3.5)


def test_a_narrow_win_leaves_the_incumbent_in_force_refitted_on_the_new_rows(narrow):
    record, succession = after(with_b(0, seed=1), narrow)
    incumbent = succession.incumbent
    assert (record.chosen, incumbent.action, incumbent.serving) == ("y ~ a + b", "keep", "y ~ a")
    assert incumbent.criterion_gain == pytest.approx(gain(narrow))
    assert incumbent.changes.choice
    assert succession.serving.predict(narrow).tolist() == pytest.approx(
        smf.ols("y ~ a", narrow).fit().fittedvalues.tolist()
    )


def test_the_margins_are_spec_keys(narrow):
    eager = PAIR | {"incumbent": {"criterion_margin": 2, "se_margin": 0}}
    assert after(with_b(0, seed=1), narrow, eager)[1].incumbent.action == "replace"
    reluctant = PAIR | {"incumbent": {"se_margin": 50}}
    assert after(with_b(0, seed=1), with_b(0.8), reluctant)[1].incumbent.action == "keep"


def test_a_real_change_replaces_it():
    incumbent = after(with_b(0, seed=1), with_b(0.8))[1].incumbent
    assert (incumbent.action, incumbent.serving, incumbent.previous) == ("replace", "y ~ a + b", "y ~ a")


def test_where_criteria_do_not_bind_cv_decides_alone():
    incumbent = after(with_b(0, seed=1), with_b(0.8), PAIR | {"data": {"group": "site"}})[1].incumbent
    assert (incumbent.action, incumbent.criterion_gain) == ("replace", None)


def test_a_replacement_waits_for_approval():
    succession = after(with_b(0, seed=1), with_b(0.8), PAIR | {"approval": "required"})[1]
    assert (succession.incumbent.action, succession.serving.name) == ("keep", "y ~ a")
    assert succession.incumbent.pending == succession.pending.name == "y ~ a + b"


def test_a_model_is_known_by_its_terms_and_not_its_name():
    renamed = listed({"name": "new name", "formula": "y ~ b + a"}, "y ~ a")
    incumbent = after(with_b(0.8), with_b(0.8), later_spec=renamed)[1].incumbent
    assert (incumbent.action, incumbent.serving, incumbent.changes.choice) == ("keep", "new name", False)
    assert not incumbent.changes.data
    assert "candidates" in incumbent.changes.spec


@pytest.mark.parametrize(("later", "why"), [(listed("y ~ c"), "left"), (listed("d ~ a", response="d"), "job")])
def test_a_model_that_left_the_spec_is_replaced(later, why):
    incumbent = after(with_b(0, seed=1), with_b(0), later_spec=later)[1].incumbent
    assert (incumbent.action, incumbent.reason.key) == ("replace", f"incumbent.{why}")


def test_a_model_that_fails_is_replaced():
    spec = listed({"name": "log", "formula": "y ~ a", "family": "lognormal"}, "y ~ a")
    skewed = world().assign(y=lambda rows: np.exp(rows.y))
    incumbent = after(skewed, world(), spec)[1].incumbent
    assert (incumbent.previous, incumbent.action, incumbent.reason.key) == ("log", "replace", "incumbent.failed")


@pytest.mark.parametrize("kind", ["subsets", "forward"])
def test_a_searched_model_off_the_new_path_is_still_challenged(kind):
    spec = search(assess=False, hold={"loss": 0}) | {"candidates": [{"formula": "y ~ a + b + c", "search": kind}]}
    incumbent = after(world(effects=(0, 0, 1, 0)), world(effects=(1, 1, 0, 0)), spec)[1].incumbent
    assert (incumbent.previous, incumbent.reason.key) == ("c", "incumbent.beaten")


@pytest.mark.parametrize(("data", "basis"), [({}, "appended"), ({"time": "t"}, "later")])
def test_the_previous_model_is_scored_on_the_new_rows_alone(data, basis):
    frame = world(500).assign(b=lambda rows: rows.b + 2 * (rows.t >= 300))
    old, new = frame[:300], frame[300:]
    incumbent = after(old, frame, listed("y ~ a + b + g", data=data))[1].incumbent
    assert (incumbent.new_rows.rows, incumbent.new_rows.basis) == (200, basis)
    assert incumbent.new_rows.loss == pytest.approx(
        ((new.y - smf.ols("y ~ a + b + g", old).fit().predict(new)) ** 2).mean()
    )
    assert [each.column for each in incumbent.drift if each.drifted] == ["b"]


def test_a_fresh_sample_of_the_same_world_shows_no_drift():
    incumbent = after(world(seed=1), world(seed=2), listed("y ~ a + b + g"))[1].incumbent
    assert (incumbent.new_rows.basis, len(incumbent.drift)) == ("all", 4)
    assert not any(each.drifted for each in incumbent.drift)


def test_new_labels_drift_and_are_left_out_of_the_score():
    old = world()
    frame = pd.concat([old, world(100, seed=1).assign(g=["west"] * 60 + ["east"] * 40)], ignore_index=True)
    incumbent = after(old, frame, listed("y ~ a + g"))[1].incumbent
    assert (incumbent.new_rows.rows, incumbent.new_rows.caveat.facts) == (40, {"count": 60})
    assert [each.column for each in incumbent.drift if each.drifted] == ["g"]


def test_new_rows_are_found_in_a_rolling_extract():
    frame = world(500).assign(b=lambda rows: rows.b + 3 * (rows.t >= 450))
    incumbent = after(frame[:450], frame[50:], listed("y ~ a + b"))[1].incumbent
    assert (incumbent.new_rows.rows, incumbent.new_rows.basis) == (50, "appended")
    assert incumbent.drift[0].column == "b"
    assert incumbent.drift[0].drifted


def test_restated_rows_are_checked_for_drift():
    incumbent = after(world(), world().assign(a=lambda rows: 1_000 * rows.a), listed("y ~ a", data={"time": "t"}))[
        1
    ].incumbent
    assert incumbent.new_rows.rows == 0
    assert [each.column for each in incumbent.drift if each.drifted] == ["a"]


def test_the_letter_case_of_the_event_is_no_change_of_job():
    months = [
        world().assign(y=lambda rows, labels=labels: np.where(rows.y > 0, *labels))
        for labels in (("Yes", "No"), ("yes", "no"))
    ]
    assert after(*months)[1].incumbent.reason.key == "incumbent.same"


@pytest.mark.parametrize("name", ["KNeighborsClassifier", "GaussianProcessClassifier"])
def test_a_winner_made_of_training_rows_never_displaces_a_model_that_predicts(name):
    frame = world(150).assign(y=lambda rows: (rows.a**2 + 0.3 * rows.d > 0.6).astype(int))
    challenger, cv = {"formula": "y ~ a", "estimator": name}, {"folds": 3, "repeats": 1, "loss": "brier"}
    for later in (listed("y ~ a", challenger, cv=cv), listed(challenger, cv=cv)):
        record, succession = after(frame, frame, listed("y ~ a"), later)
        assert (record.chosen, succession.incumbent.action, succession.serving.name) == (name, "keep", "y ~ a")
        assert succession.serving.predict(frame).notna().all()


def test_an_incumbent_that_is_refitted_gets_a_new_version_and_one_that_is_not_keeps_its_own():
    record, first = succeed(listed("y ~ a"), world(seed=1))
    for spec, is_refitted in ((PAIR, True), (listed("y ~ c"), False)):
        later, found = succeed(spec | {"approval": "required"}, with_b(0.8), Previous(record, first.serving))
        assert (found.serving.files() != first.serving.files()) == is_refitted
        assert found.serving.version == (later if is_refitted else record).run.id
        assert found.pending.version == f"{later.run.id}-proposal"


def test_scores_that_give_the_rows_back_are_not_stored():
    _, succession = succeed(listed({"formula": "y ~ a + b", "estimator": "PLSRegression"}), world())
    assert set(succession.serving.files()) == {"model.json"}
