"""A declared direction holds in whatever is chosen, far beyond the training rows too."""

import numpy as np
import pandas as pd
import pytest
from jobs import message, refusal, spec_of, table, with_classes
from scipy import optimize, special
from worlds import succeed

from prefect_parsimony import Spec, SpecError, fit, select
from prefect_parsimony.cli import main
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.reports import render_html

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROWS = with_classes(table(240))
# y rises with x on the whole, but falls in the middle, and wherever g is "a".
ROWS = ROWS.assign(y=ROWS.y - 1.5 * np.sin(2 * ROWS.x) - 1.6 * ROWS.x * (ROWS.g == "a"), site=ROWS.t % 12)
ROWS = ROWS.assign(wavy=(ROWS.y > 8) * 1, tally=np.round(np.exp(ROWS.y / 4 - 1)), positive=ROWS.x + 2.1)
ALONG = np.concatenate([-np.geomspace(1e4, 3, 30), np.linspace(-2.5, 2.5, 2_001), np.geomspace(3, 1e4, 30)])
RISING = {"monotone": {"x": "increasing"}}
TREES = [{"name": kind, "formula": "y ~ x + z + g", "trees": kind, "rounds": 20} for kind in ("boosted", "forest")]


def curves(model, column="x", along=ALONG):
    """For rows of each label, and for one far out in z."""
    rows = pd.concat([ROWS.groupby("g").head(1), ROWS[:1].assign(z=-300.0), ROWS[:1].assign(z=300.0)])
    new = rows.iloc[np.repeat(range(len(rows)), len(along))]
    return model.predict(new.assign(**{column: np.tile(along, len(rows))})).to_numpy().reshape(len(rows), -1)


def assert_rises(along):
    assert (np.diff(along) >= -1e-11 * np.maximum(np.abs(along[:, 1:]), 1)).all()
    assert np.ptp(along, axis=1).max() > 0.1


@pytest.mark.parametrize(
    "candidates",
    [
        ["y ~ s(x) + z"],
        ["y ~ poly(x, 5) + z"],
        ["y ~ bs(x, df = 6)"],
        ["y ~ x + I(x^2)"],
        ["y ~ cut(x, 7) + g"],
        ["y ~ ns(x, df = 4) * g + x:z + z"],
        ["wavy ~ s(x) + x:g + g"],
        ["wavy ~ ns(x, df = 6)"],
        [{"formula": "tally ~ s(x) + z", "family": "negative_binomial"}],
        [{"formula": "y ~ x + z + g + v", "search": "guided", "curves": True, "interactions": True}],
        TREES[:1],
        TREES[1:],
        [*(entry | {"role": "benchmark"} for entry in TREES), {"average": ["boosted", "forest"]}],
    ],
    ids=lambda candidates: str(candidates[-1])[:50],
)
def test_it_holds_everywhere(candidates):
    assert_rises(curves(fit(spec_of(*candidates, **RISING), data=ROWS)))


def test_it_holds_under_a_link_that_falls():
    entry = {"formula": "amount ~ ns(x, df = 5)", "family": "gamma", "link": "inverse"}
    model = fit(spec_of(entry, **RISING), data=ROWS.assign(amount=np.exp(ROWS.y / 8)))
    assert_rises(curves(model, along=np.linspace(-2, 2, 500)))


def test_a_function_holds_where_it_has_a_value():
    model = fit(spec_of("y ~ log(positive) + I(size / positive)", monotone={"positive": "increasing"}), data=ROWS)
    assert_rises(curves(model, "positive", np.geomspace(1e-3, 1e4, 500)))


def test_ordered_levels_get_the_isotonic_regression():
    rows = ROWS.assign(x=np.round(2 * ROWS.x))
    means = rows.groupby("x").y.agg(["mean", "size"])
    found = fit(spec_of("y ~ cut(x, 9)", **RISING), data=rows).predict(means.reset_index())
    assert not means["mean"].is_monotonic_increasing
    assert found.to_numpy() == pytest.approx(optimize.isotonic_regression(means["mean"], weights=means["size"]).x)


def test_a_logistic_fit_is_the_maximum_under_its_bounds():
    matrix, directions = np.column_stack([np.ones(240), ROWS.x, ROWS.z]), {"x": "increasing", "z": "decreasing"}
    best = optimize.minimize(
        lambda slopes: (np.logaddexp(0, matrix @ slopes) - ROWS.wavy * (matrix @ slopes)).sum(),
        np.zeros(3),
        bounds=[(None, None), (0, None), (None, 0)],
        tol=1e-14,
    )
    model = fit(spec_of("wavy ~ x + z", monotone=directions), data=ROWS)
    assert model.predict(ROWS).to_numpy() == pytest.approx(special.expit(matrix @ best.x), abs=1e-6)
    assert model.record.model.coefficients[2].estimate == 0


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("response", ["y", "wavy"])
def test_a_penalty_leaves_out_a_line_that_would_go_the_wrong_way(response, penalty):
    entry = {"penalty": penalty, "lambda": 0.01}
    held = fit(spec_of({"formula": f"{response} ~ x + z + g"} | entry, monotone={"z": "decreasing"}), data=ROWS)
    without = fit(spec_of({"formula": f"{response} ~ x + g"} | entry), data=ROWS)
    assert held.predict(ROWS).to_numpy() == pytest.approx(without.predict(ROWS).to_numpy(), abs=1e-6)
    assert held.record.candidates[0].cv.mean == pytest.approx(without.record.candidates[0].cv.mean)


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        ({"formula": "y ~ x + z + (1 | site)"}, "not-monotone"),
        ({"formula": "y ~ x + (z | site)"}, "not-monotone.unknown"),
        ({"formula": "y ~ x * z", "penalty": "ridge", "lambda": 0.01}, "not-monotone"),
        ({"formula": "y ~ x + z", "estimator": "Ridge"}, "not-monotone.unknown"),
        ({"formula": "y ~ x + I(z^2)", "trees": "boosted", "rounds": 5}, "not-monotone.unknown"),
        ({"formula": "y ~ x + I(z > 0)", "trees": "forest", "rounds": 5}, "not-monotone.unknown"),
    ],
)
def test_what_may_go_against_it_cannot_be_chosen(entry, key):
    record = select(spec_of(entry | {"name": "free"}, "y ~ 1", monotone={"z": "decreasing"}), data=ROWS)
    assert record.chosen == "y ~ 1"
    assert (record.candidate("free").reason.key, record.candidate("free").failure) == (key, "not-monotone")


@pytest.mark.parametrize("search", ["guided", "backward"])
def test_a_search_of_mixed_models_drops_the_term(search):
    entry = {"formula": "y ~ x + z + (1 | site)", "search": search}
    record = select(spec_of(entry, monotone={"x": "increasing", "z": "decreasing"}), data=ROWS)
    assert (record.chosen, record.explanation.monotone.free) == ("x + (1 | site)", "x + z + (1 | site)")


def test_ordered_classes_have_a_direction():
    entry, keys = {"formula": "grade ~ x", "family": "ordinal"}, {"order": ["poor", "fair", "good", "best"]}
    assert select(spec_of(entry, **keys, **RISING), data=ROWS).chosen
    assert "goes against" in message(refusal(ROWS, entry, **keys, monotone={"x": "decreasing"}), "not-monotone")


def test_the_record_has_what_it_cost():
    held, free = (select(spec_of("y ~ s(x) + z", "y ~ z", **keys), data=ROWS) for keys in (RISING, {}))
    stated, own, other = held.explanation.monotone, held.candidate(held.chosen), free.candidate(free.chosen)
    assert (stated.directions, stated.free) == (RISING["monotone"], free.chosen)
    assert stated.cost.mean == pytest.approx(own.cv.mean - other.cv.mean)
    assert stated.cost.mean > 0
    assert own.identity != other.identity


@pytest.mark.parametrize(
    ("formula", "monotone", "said"),
    [
        ("y ~ x + g", {"g": "increasing"}, "g holds labels"),
        ("y ~ x + size", {"sise": "increasing"}, "no candidate has a predictor 'sise'.*size"),
        ("y ~ x", {"z": "increasing"}, "Add it to a formula"),
        ("y ~ x", {"x": "up"}, "increasing"),
        ("kind ~ x", {"x": "increasing"}, "have no order"),
    ],
)
def test_a_direction_that_means_nothing_is_an_error(formula, monotone, said):
    with pytest.raises(SpecError, match=said):
        select(spec_of(formula, monotone=monotone), data=ROWS)


def test_init_writes_the_directions(tmp_path, capsys):
    ROWS[["x", "z", "g", "y"]].to_csv(data := tmp_path / "data.csv", index=False)
    words = ["init", str(data), "--response", "y", "--out", str(out := tmp_path / "job.yaml"), "--force", "--monotone"]
    assert main([*words, "x=increasing", "z=decreasing"]) == 0
    assert Spec.load(out).monotone == {"x": "increasing", "z": "decreasing"}
    for pair, said in {"g=increasing": "holds labels", "xx=increasing": "no predictor", "x=up": "takes COLUMN"}.items():
        assert main([*words, pair]) != 0
        assert said in capsys.readouterr().err


def test_a_free_model_in_force_gives_way_and_a_held_one_stays():
    def after(earlier, spec):
        return succeed(spec, ROWS, Previous(earlier[0], StoredModel.from_files(earlier[1].serving.files())))

    free, held = spec_of("y ~ s(x) + z"), spec_of("y ~ s(x) + z", **RISING)
    second = after(succeed(free, ROWS), held)
    assert second[1].incumbent.action == "replace"
    assert_rises(curves(second[1].serving))
    assert after(second, held)[1].incumbent.action == "keep"


def test_the_holdout_joins_a_checked_fit_only_if_the_direction_survives():
    rows = ROWS.assign(y=ROWS.v + np.where(ROWS.t > 160, -9, 1) * ROWS.x)
    spec = spec_of("y ~ x + (1 | site)", data={"time": "t"}, holdout=1 / 3, **RISING)
    assert_rises(curves(fit(spec, data=rows)))


def test_a_band_keeps_the_direction_too():
    record = select(spec_of("y ~ ns(x, df = 4) + v", assess=True, cv={"folds": 3, "repeats": 1}, **RISING), data=ROWS)
    effect = record.explanation.drivers.columns[0].effect
    assert np.diff([*effect.low, *effect.high]).min() >= 0
    assert np.diff([*effect.low, *effect.means, *effect.high], axis=0).min() > 0
    assert "never falls with x" in (page := render_html(record))
    assert "not for the choice of the model" in " ".join(page.split())
