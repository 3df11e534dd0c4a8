import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup
from jobs import codes, message, normal, run, spec_of, table, uniform
from scipy import special, stats
from statsmodels.genmod.families import Poisson
from worlds import listed, world

from prefect_parsimony import compare, select
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.reports import render_html
from prefect_parsimony.selection.decision.rivals import rivals_of

DEGREES = {"name": "degree $d", "formula": "y ~ poly(x, $d)", "grid": {"d": [1, 2, 3, 4]}}


def text_of(record, part):
    return " ".join(BeautifulSoup(render_html(record), "html.parser").select_one(part).get_text(" ").split())


@pytest.fixture(scope="module")
def parabola():
    return table(200).assign(y=lambda rows: 0.8 * rows.x - 0.45 * rows.x**2 + normal(13, 200))


@pytest.fixture(scope="module")
def twins():
    return table(200).assign(twin=lambda rows: rows.x + 0.01 * rows.v)


@pytest.mark.parametrize("keys", [{}, {"goal": "explain"}, {"rules": {"decide_by": "delta"}}])
def test_a_model_that_only_pads_the_chosen_one_is_no_rival(parabola, keys):
    record = run(parabola, DEGREES, **keys)
    assert record.candidate("degree 3").in_delta_band
    assert (record.chosen, record.verdict, record.steps.choice.rivals) == ("degree 2", "clear_lead", 0)


def test_nor_is_it_among_fits_made_elsewhere(parabola):
    fits = [smf.ols(formula, parabola).fit() for formula in ("y ~ x", "y ~ x + I(x**2)", "y ~ x + I(x**2) + I(x**3)")]
    assert compare(fits).verdict == "clear_lead"


def test_a_larger_model_that_scores_better_is_a_rival():
    for effect in np.arange(0, 0.4, 0.01):
        frame = table(200).assign(y=lambda rows, effect=effect: rows.y + effect * rows.v)
        if 0.5 < smf.ols("y ~ x + z", frame).fit().aic - smf.ols("y ~ x + z + v", frame).fit().aic < 1.5:
            break
    record = run(frame, "y ~ x + z", "y ~ x + z + v")
    assert (record.chosen, record.verdict, record.steps.choice.rivals) == ("y ~ x + z", "not_separable", 1)


@pytest.mark.parametrize("search", ["subsets", "forward", "backward", "both"])
def test_a_twin_is_a_rival_whether_or_not_it_lies_on_the_path(twins, search):
    record = run(twins, {"formula": "y ~ x + twin + z", "search": search})
    assert record.verdict == "not_separable"
    assert record.steps.choice.rivals >= 1


def test_a_path_without_a_near_miss_has_a_clear_lead():
    record = run(table(400), {"formula": "y ~ x + z", "search": "forward"})
    assert (record.chosen, record.verdict) == ("x + z", "clear_lead")


def test_weights_over_a_path_are_not_evidence(twins):
    record = run(twins, {"formula": "y ~ x + twin + z", "search": "forward"}, goal="explain")
    assert {(each.weight, each.bic_weight) for each in record.candidates} == {(None, None)}
    assert record.steps.bic.weight is None
    assert "%" not in text_of(record, "#candidates") + text_of(record, "#decision")


def weak(effect, rows=190):
    frame = table(rows)
    return frame.assign(y=(uniform(19, rows) < special.expit(effect * (frame.x + frame.z + frame.v) - 0.8)) * 1.0)


@pytest.mark.parametrize("seed", range(4))
def test_a_real_but_weak_signal_is_never_called_no_better_than_a_constant(seed):
    frame, candidates = weak(0.35), [{"formula": "y ~ x + z + v", "search": "subsets"}]
    record = select({"response": "y", "candidates": candidates, "cv": {"seed": seed}}, frame)
    ratio = smf.logit("y ~ x + z + v", frame).fit(disp=0).llr
    assert record.estimate.p_value == pytest.approx(stats.chi2.sf(ratio * (190 - 3.5) / 190, 3), rel=1e-4)
    assert record.estimate.p_value < 0.01
    assert record.verdict != "no_better_than_constant"
    assert ("small-gain" in codes(record)) == (not record.estimate.beats_constant)


def test_a_close_call_is_made_on_several_shuffles_and_worded_as_not_shown():
    frame = table(100).assign(y=lambda rows: 0.2 * rows.x + normal(13, 100))
    record = select({"response": "y", "candidates": [{"formula": "y ~ x"}]}, frame)
    assert (record.estimate.shuffles, record.verdict) == (5, "no_better_than_constant")
    # With one candidate the procedure is plain cross-validation, over the same five shuffles.
    assert record.estimate.mean == pytest.approx(record.candidates[0].cv.mean)
    assert "has not been shown to predict better" in record.summary.message
    assert text_of(record, ".headline") == "Not shown to be better than a constant"


def test_the_importance_of_a_term_whose_models_all_failed_is_unknown():
    record = run(table(30), {"formula": "y ~ x + ns(z, df = 28)", "search": "subsets"})
    assert record.importance["ns(z, df = 28)"] is None
    assert record.importance["x"] > 0.5
    assert "is unknown, because every model with them failed: “ns(z, df = 28)”" in text_of(record, "#candidates")


def test_the_chosen_model_is_tested_for_overdispersion_too():
    frame = table().assign(y=lambda rows: stats.nbinom.ppf(uniform(13), 2, 2 / (2 + np.exp(4 + 0.3 * rows.x))))
    candidates = [{"name": name, "formula": "y ~ x", "family": name} for name in ("poisson", "negative_binomial")]
    record = run(frame, *candidates, rules={"decide_by": "one_se"})
    dispersion = smf.glm("y ~ x", frame, family=Poisson()).fit().pearson_chi2 / 118
    assert (record.chosen, record.steps.delta.best) == ("poisson", "negative_binomial")
    assert f"{dispersion:.1f} times" in message(record, "overdispersion")


def test_a_report_says_how_far_ahead_a_model_with_lags_is_scored():
    frame = pd.DataFrame({"t": range(150), "y": pd.Series(normal(13, 150)).ewm(alpha=0.2).mean()})
    record = run(frame, "y ~ lag(y, 1)", data={"time": "t"})
    assert record.cv.steps_ahead == 1
    assert "for 1 step ahead" in text_of(record, "#summary")
    assert run(frame, "y ~ t", data={"time": "t"}).cv.steps_ahead is None


def with_gain(low, high, rows, terms):
    """A table on which these terms lower the AIC of y ~ x by so much."""
    for effect in np.arange(0.05, 0.5, 0.008):
        frame = table(rows).assign(y=lambda rows, effect=effect: rows.x + effect * rows.z + normal(13, len(rows)))
        if low < smf.ols("y ~ x", frame).fit().aic - smf.ols(f"y ~ x + {terms}", frame).fit().aic < high:
            return frame
    raise AssertionError("no such table")


@pytest.mark.parametrize(("low", "high", "terms"), [(2.5, 3.5, "z"), (5, 7, "z + v + g")])
def test_no_lead_is_clear_over_a_model_that_is_merely_weaker_or_that_bic_prefers(low, high, terms):
    frame, larger = with_gain(low, high, 400, terms), f"y ~ x + {terms}"
    record = run(frame, "y ~ x", larger)
    assert record.candidate("y ~ x").bic_weight > 0.6
    assert (record.chosen, record.verdict, record.steps.choice.rival_names) == (larger, "not_separable", ["y ~ x"])
    assert "so the simplest was chosen" not in text_of(record, "#summary")
    assert compare([smf.ols(formula, frame).fit() for formula in ("y ~ x", larger)]).verdict == "not_separable"


def test_no_lead_is_clear_while_the_confidence_set_holds_the_constant():
    study, decision, record = selection_for(spec_of("y ~ 1", "y ~ z", "y ~ x"), table())
    assert min(record.candidate(name).delta for name in ("y ~ 1", "y ~ z")) > 10
    assert not rivals_of(study, decision, [2]).competed.any()
    assert rivals_of(study, decision, [0, 1, 2]).competed.tolist() == [True, False, False]


@pytest.mark.parametrize("seed", range(4))
def test_a_clear_lead_is_never_contradicted_by_the_weights_or_the_confidence_set(seed):
    frame = world(120, seed, effects=(0.3, 0.2, 0, 0))
    record = select(listed("y ~ 1", "y ~ a", "y ~ b", "y ~ a + b", assess=True, cv={"folds": 5, "repeats": 1}), frame)
    chosen = record.candidate(record.chosen)
    doubted = "y ~ 1" in record.confidence_set.members or chosen.bic_weight < 0.5
    assert not (doubted and record.verdict == "clear_lead")
    assert "y ~ 1" not in record.confidence_set.members or "y ~ 1" in [chosen.name, *record.steps.choice.rival_names]
