import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from worlds import listed, search, validated, world

from prefect_parsimony import select


def parts(spec, frame):
    study = validated(spec, frame)
    return frame.iloc[study.sample.rows], frame.iloc[study.holdout.rows]


def by_term(record, field):
    return [getattr(each, field) for each in record.holdout.coefficients]


@pytest.mark.parametrize("data", [{}, {"group": "site"}, {"time": "t"}])
def test_changing_held_out_responses_cannot_change_the_choice(data):
    frame, spec = world(), search(holdout=0.3, data=data)
    _, held = parts(spec, frame)
    tampered = frame.assign(y=frame.y.mask(frame.index.isin(held.index), 100 * frame.d))
    before, after = select(spec, frame), select(spec, tampered)
    assert after.holdout.loss > 100 * before.holdout.loss
    assert after.explanation.accuracy == before.explanation.accuracy
    # The deployed fit takes in the holdout, and so does all that describes it.
    differing = {"run", "data", "holdout", "model", "explanation", "findings", "checks"}
    assert after.model_dump(exclude=differing) == before.model_dump(exclude=differing)


def test_the_holdout_is_the_latest_times_whole_groups_or_stratified_rows():
    frame = world().sample(frac=1, random_state=0).reset_index(drop=True)
    used, held = parts(listed("y ~ a", holdout=0.2, data={"time": "t"}, cv={"gap": 3}), frame)
    assert (used.t.max(), held.t.min(), len(held)) == (236, 240, 60)
    used, held = parts(listed("y ~ a", holdout=0.2, data={"group": "site"}), frame)
    assert held.site.nunique() == 6
    assert not set(used.site) & set(held.site)
    used, held = parts(listed("y ~ a", holdout=0.2), frame.assign(y=(frame.t < 30).astype(int)))
    assert (held.y.sum(), used.y.sum()) == (6, 24)


def test_the_loss_is_the_training_fit_s_and_the_intervals_are_hc3_on_the_held_out_rows():
    frame, spec = world(), listed("y ~ a + g", holdout=0.4)
    (used, held), record = parts(spec, frame), select(spec, frame)
    assert (record.rows.used, record.holdout.rows) == (180, 120)
    assert record.holdout.loss == pytest.approx(((held.y - smf.ols("y ~ a + g", used).fit().predict(held)) ** 2).mean())
    refit = smf.ols("y ~ a + g", held).fit(cov_type="HC3", use_t=True)
    order = ["Intercept", "a", "g[T.north]", "g[T.south]"]
    assert by_term(record, "term") == ["(Intercept)", "a", "g[north]", "g[south]"]
    assert by_term(record, "low") == pytest.approx(refit.conf_int()[0][order].tolist())
    assert by_term(record, "p_value") == pytest.approx(refit.pvalues[order].tolist())


def test_clustered_errors_are_those_of_leaving_out_each_group():
    frame, spec = world(), listed("y ~ a", holdout=0.4, data={"group": "site"})
    (_, held), record = parts(spec, frame), select(spec, frame)
    whole = smf.ols("y ~ a", held).fit().params
    shifts = np.array([smf.ols("y ~ a", held[held.site != site]).fit().params - whole for site in held.site.unique()])
    assert record.holdout.errors == "clustered"
    assert by_term(record, "se") == pytest.approx(np.sqrt((shifts**2).sum(axis=0) * 11 / 12).tolist())


def test_errors_over_time_allow_for_serial_correlation():
    frame = world(1_000)
    frame = frame.assign(a=frame.a.rolling(10, min_periods=1).sum(), y=frame.d.rolling(10, min_periods=1).sum())
    spec = listed("y ~ a", holdout=0.5, data={"time": "t"})
    (_, held), record = parts(spec, frame), select(spec, frame)
    newey_west = smf.ols("y ~ a", held).fit(cov_type="HAC", cov_kwds={"maxlags": 29})
    assert record.holdout.errors == "serial"
    assert by_term(record, "se") == pytest.approx(newey_west.bse.tolist(), rel=0.01)


def test_a_glm_is_refitted_with_its_exposure():
    frame = world(2_000).assign(years=lambda rows: 1 + rows.t % 3)
    frame["y"] = np.random.default_rng(0).poisson(frame.years * np.exp(0.5 * frame.a))
    spec = listed({"formula": "y ~ a", "family": "poisson"}, holdout=0.5, exposure="years")
    (_, held), record = parts(spec, frame), select(spec, frame)
    refit = smf.glm("y ~ a", held, family=sm.families.Poisson(), exposure=held.years).fit(cov_type="HC0")
    assert by_term(record, "estimate") == pytest.approx(refit.params.tolist(), abs=1e-6)
    assert by_term(record, "se") == pytest.approx(refit.bse.tolist(), rel=0.05)


def test_without_its_reference_level_a_factor_gets_no_interval():
    frame = world().assign(g=lambda rows: rows.g.mask((rows.t >= 200) & (rows.g == "east"), "north"))
    record = select(listed("y ~ a + g", holdout=0.3, data={"time": "t"}), frame)
    assert by_term(record, "term") == ["a"]
    assert "g[north]" in record.holdout.caveat.message


def test_an_estimator_is_scored_but_has_no_intervals():
    record = select(listed({"formula": "y ~ a + b", "estimator": "Ridge"}, holdout=0.3), world())
    assert record.holdout.loss < record.holdout.constant
    assert not record.holdout.coefficients


def test_without_a_holdout_no_selected_coefficient_has_an_interval():
    record = select(listed("y ~ a + b", "y ~ a"), world())
    assert record.holdout is None
    written = record.model_dump_json().replace('"low":[]', "")  # a curve without a band
    assert not any(key in written for key in ('"p_value"', '"low"'))


def test_in_a_panel_shocks_shared_at_one_time_widen_the_interval_of_a_predictor_of_time():
    frame = world(2_000).assign(site=lambda rows: rows.t % 20, t=lambda rows: rows.t // 20)
    frame = frame.assign(a=frame.a[frame.t].to_numpy(), y=frame.c + frame.d[frame.t].to_numpy())
    spec = listed("y ~ a", holdout=0.5, data={"time": "t", "group": "site"})
    (_, held), record = parts(spec, frame), select(spec, frame)
    by_time = smf.ols("y ~ a", held.groupby("t")[["y", "a"]].mean()).fit()
    assert by_term(record, "se")[1] == pytest.approx(by_time.bse.a, rel=0.3)


def state_of(record):
    return next(check.state for check in record.checks if check.code == "post-selection")


def said_of_intervals(record):
    return [(found.level, found.message) for found in record.findings if found.code == "post-selection"]


@pytest.mark.parametrize("culprits", [["flag"], ["flag", "mark"]])
def test_a_holdout_without_intervals_has_not_passed_and_names_the_terms(culprits):
    frame = world().assign(y=lambda rows: (rows.y > 0) * 1, flag=lambda rows: (rows.c > 1) * 1.0)
    frame["mark"] = (frame.d > 1) * 1.0
    spec = listed("y ~ a + flag + mark", holdout=0.3, data={"time": "t"})
    assert (state_of(record := select(spec, frame)), said_of_intervals(record)) == ("passed", [])
    frame.loc[(frame.t >= 210) & frame[culprits].any(axis=1), "y"] = 1
    record = select(spec, frame)
    ((level, message),) = said_of_intervals(record)
    assert (state_of(record), level, record.holdout.coefficients) == ("found", "warning", [])
    assert f"cannot estimate {', '.join(culprits)} (separation)" in message
    assert f"because of {', '.join(culprits)} " in record.holdout.caveat.message


@pytest.mark.parametrize(
    ("entry", "data", "level", "named"),
    [
        ({"formula": "y ~ a + early"}, {"time": "t"}, "note", "for early"),
        ({"formula": "y ~ s(a) + b"}, {}, "note", "for s(a)"),
        ({"formula": "y ~ a + b", "penalty": "lasso"}, {}, "note", "of lasso"),
        ({"formula": "y ~ a + b"}, {"group": "few"}, "warning", "for a, b"),
    ],
)
def test_nor_has_one_that_lacks_intervals_for_another_reason(entry, data, level, named):
    frame = world().assign(early=lambda rows: (rows.t % 2) * (rows.t < 150), few=lambda rows: rows.t % 9)
    record = select(listed(entry, holdout=0.3, data=data), frame)
    ((found, message),) = said_of_intervals(record)
    assert (state_of(record), found) == ("found", level)
    assert named in message


def test_a_very_large_holdout_is_scored_on_evenly_spaced_rows(monkeypatch):
    spec, frame = listed("y ~ a", holdout=0.5), world(400)
    for module in ("selection.assessment.holdout", "engines.examination"):
        monkeypatch.setattr(f"prefect_parsimony.{module}.ENOUGH_ROWS", 100)
    train, held = parts(spec, frame)
    errors = held.y[::2] - smf.ols("y ~ a", train).fit().predict(held[::2])
    holdout = select(spec, frame).holdout
    assert (holdout.rows, holdout.loss) == (100, pytest.approx((errors**2).mean()))
    events = select(spec, frame.assign(y=frame.y > 0))
    assert "miscalibrated" in {check.code for check in events.checks if check.state == "passed"}
