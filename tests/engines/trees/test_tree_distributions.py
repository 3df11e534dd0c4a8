"""Trees for classes, and the distributions of trees for counts and events."""

import numpy as np
import pandas as pd
import pytest
from jobs import run, spec_of, table
from pytest import approx
from scipy import stats

from prefect_parsimony import Spec, fit
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.selection.procedure import prepare

KINDS = pytest.mark.parametrize("trees", ["boosted", "forest"])


def fitted_on(frame, entry, **keys):
    study = prepare(Spec.load(spec_of(entry, **keys)), frame)
    return study.searches[0].guess().model(0).fit(study.sample), study.sample


@KINDS
def test_classes_in_rings_are_learned_and_stored_with_no_probability_of_zero(trees):
    def rings(seed):
        frame = pd.DataFrame(np.random.default_rng(seed).uniform(-2, 2, (500, 2)), columns=["a", "b"])
        return frame.assign(y=np.array(["in", "mid", "out"])[np.searchsorted([1, 1.8], np.hypot(frame.a, frame.b))])

    model = fit(
        spec_of({"formula": "y ~ a + b", "trees": trees, "rounds": 40}, cv={"folds": 2, "repeats": 1}), rings(0)
    )
    predicted = StoredModel.from_files(model.files()).predict_frame(new := rings(1))
    assert (predicted.pop("prediction") == new.y).mean() > 0.85
    assert predicted.min(axis=None) > 0 and predicted.sum(axis=1).tolist() == approx([1] * 500)


@KINDS
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_alpha_is_learned_from_rows_that_the_leaves_did_not_fit(trees, alpha):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(1_500, 4)), columns=list("abcd")).assign(years=np.arange(1_500) % 3 + 1)
    mean = frame.years * np.exp(1 + 0.4 * np.sin(2 * frame.a))
    frame["y"] = generator.poisson(mean * (generator.gamma(1 / alpha, alpha, len(frame)) if alpha else 1))
    entry = {"formula": "y ~ a + b + c + d", "trees": trees, "family": "negative_binomial"}
    fitted, sample = fitted_on(frame, entry, exposure="years")
    assert fitted.alpha == approx(alpha, abs=0.02, rel=0.2)
    plain = fitted_on(frame, entry | {"family": "poisson"}, exposure="years")[0].predict(sample)
    assert fitted.predict(sample).mean == approx(plain.mean)
    assert plain.log_density() == approx(stats.poisson.logpmf(sample.y, plain.mean))


def test_successes_have_a_binomial_density():
    fitted, sample = fitted_on(table(), {"formula": "won ~ x", "trees": "forest", "rounds": 5}, trials="size")
    prediction = fitted.predict(sample)
    assert prediction.log_density() == approx(stats.binom.logpmf(sample.y, sample.trials, prediction.mean))


@KINDS
def test_the_log_score_prefers_the_family_with_the_right_spread(trees):
    entries = [
        {"name": family, "formula": "spread ~ x", "trees": trees, "rounds": 10, "family": family}
        for family in ("poisson", "negative_binomial")
    ]
    frame = table(300)
    model = fit(spec_of(*entries, cv={"folds": 3, "repeats": 1, "loss": "log_score"}), frame)
    assert model.record.chosen == "negative_binomial"
    assert StoredModel.from_files(model.files()).fitted.alpha == model.fitted.alpha > 0


def test_amounts_have_no_poisson_density():
    entries = [{"formula": "amount ~ x", "trees": "forest", "rounds": 2, "family": "negative_binomial"}, "amount ~ x"]
    assert run(table(), *entries).candidates[0].status == "failed"
