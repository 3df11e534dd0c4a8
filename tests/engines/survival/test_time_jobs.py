"""Jobs whose response is a censored time, from the spec to the report."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from follow_ups import cohort, follow_up, spec_of
from jobs import codes
from pytest import approx

from prefect_parsimony import DataError, Refused, Spec, SpecError, fit, select
from prefect_parsimony.reports import render_html
from prefect_parsimony.selection.procedure import prepare

TABLE = follow_up()
ALL = "time ~ x + z + v + h"


def intervals(frame):
    """Each row that lasts beyond a visit becomes two."""
    visit = (frame.time / 2).round(2)
    return pd.concat([frame.assign(start=0.0, time=visit, status=0), frame.assign(start=visit)]).sort_index(
        kind="stable"
    )


REFUSALS = {
    "follow-up.negative": (TABLE.assign(time=TABLE.time - 2), "time ~ x", {}),
    "follow-up.no-events": (TABLE.assign(status=0), "time ~ x", {}),
    "follow-up.one-event": (TABLE.assign(status=TABLE.index == 3), "time ~ x", {}),
    "follow-up.beyond": (TABLE, "time ~ x", {"risk_at": [8, 365]}),
    "follow-up.early": (TABLE, "time ~ x", {"risk_at": [0.1, 0.5]}),
    "follow-up.competing": (TABLE.assign(status=TABLE.status * (1 + (TABLE.v > 0))), "time ~ x", {"event": 2}),
    "follow-up.intervals": (intervals(TABLE), "time ~ x", {}),
    "follow-up.labels": (TABLE.assign(time=TABLE.g), "time ~ x", {}),
    "response-leak.status": (TABLE, "time ~ x + I(status * z)", {}),
    "missing-column": (TABLE.drop(columns="status"), "time ~ x", {}),
    "same-rows.too-many": (TABLE.assign(status=TABLE.status.mask(TABLE.v > 0)), "time ~ x", {}),
}


@pytest.mark.parametrize("key", REFUSALS)
def test_a_table_that_is_no_plain_follow_up_is_refused(key):
    frame, formula, keys = REFUSALS[key]
    with pytest.raises(Refused) as caught:
        select(spec_of({"formula": formula, "family": "cox"}, **keys), frame)
    assert key in {found.key for found in caught.value.record.findings if found.level == "refusal"}
    assert "Traceback" not in render_html(caught.value.record)


@pytest.mark.parametrize(
    ("entry", "keys", "words"),
    [
        ("Surv(time, status) ~ x", {"status": None, "risk_at": []}, "`response: time` and `status: status`"),
        ("Surv(start, time, status) ~ x", {}, "Predictors that vary in time"),
        ('Surv(time, status, type = "mstate") ~ x', {}, "competing risks"),
        ("time ~ tt(x)", {}, "Predictors that vary in time"),
        ("time ~ lag(x)", {}, "Predictors that vary in time"),
        ("time ~ x + cluster(g)", {}, "`data.group`"),
        ("time ~ s(x)", {}, "a model of a censored time cannot fit"),
        ("time ~ 0 + x", {}, "baseline"),
        ({"formula": "time ~ x", "family": "cox"}, {"status": None, "risk_at": []}, "needs `status`"),
        ({"formula": "time ~ x", "family": "gamma"}, {}, "a censored time, which a formula model cannot"),
        ({"formula": "time ~ x", "trees": "forest"}, {}, "a censored time"),
        ({"formula": "time ~ x + strata(g)", "family": "weibull"}, {}, "needs `family: cox`"),
        ("time ~ x", {"status": None}, "`risk_at` needs `status`"),
        ("time ~ x", {"risk_at": [8, 3]}, "from the earliest"),
        ("time ~ x", {"weights": "v"}, "takes no `weights`"),
        ("time ~ x", {"cv": {"loss": "squared_error"}}, "Choose brier"),
        ("time ~ x", {"by": "g", "risk_at": []}, "`by` needs `risk_at`"),
    ],
)
def test_a_spec_that_does_not_suit_a_censored_time_says_what_to_write(entry, keys, words):
    with pytest.raises(SpecError, match=words):
        select(spec_of(entry, **keys), TABLE)


def test_the_status_may_be_spelled_in_any_way_once_the_event_is_clear():
    def loglik(status, **keys):
        return select(spec_of("time ~ .", **keys), TABLE[["time", "x"]].assign(status=status)).candidates[0].loglik

    words = TABLE.status.map({0: "alive", 1: "Dead"})
    spellings = [loglik(TABLE.status > 0), loglik(words, event="dead"), loglik(1 - TABLE.status, event=0)]
    assert spellings == [loglik(TABLE.status)] * 3
    assert loglik(1) < loglik(TABLE.status)
    with pytest.raises(SpecError, match="status holds '1' and '2'"):
        loglik(TABLE.status + 1)


def test_the_stamp_covers_the_status_and_the_folds_share_the_events():
    study = prepare(Spec.load(spec_of("time ~ x", cv={"folds": 7})), TABLE)
    other = prepare(study.spec, TABLE.assign(status=TABLE.status.mask(TABLE.index == 0, 1 - TABLE.status)))
    assert other.sample.stamp().response != study.sample.stamp().response
    assert study.folds.scheme == "stratified"
    assert all(np.ptp(np.bincount(folds, TABLE.status)) <= 1 for folds in study.folds.assignment)


def test_criteria_rank_within_a_basis_and_count_a_cox_model_s_events():
    entries = ["time ~ x + z", "time ~ 1", "time ~ x + z + strata(h)", {"formula": "time ~ x + z", "family": "weibull"}]
    record = select(spec_of(*entries), TABLE)
    plain, null, stratified, weibull = record.candidates
    assert plain.bic == approx(2 * np.log(TABLE.status.sum()) - 2 * plain.loglik)
    assert weibull.bic == approx(4 * np.log(len(TABLE)) - 2 * weibull.loglik)
    assert (plain.delta, stratified.delta, weibull.delta, null.k) == (0, 0, 0, 0) and null.delta > 10
    assert "criteria-apart" in codes(record)


@pytest.mark.parametrize(
    ("search", "family"),
    [
        *((search, "cox") for search in ("subsets", "forward", "both", "guided")),
        ("backward", "weibull"),
        ("guided", "weibull"),
    ],
)
def test_every_search_finds_the_terms_and_keeps_the_strata(search, family):
    strata = " + strata(g)" if family == "cox" else ""
    record = select(spec_of({"formula": ALL + strata, "family": family, "search": search}, goal="explain"), TABLE)
    assert record.chosen == f"x + z{strata}"


def test_curves_and_the_lasso_find_what_there_is():
    frame = cohort(400).assign(u=lambda rows: np.sign(rows.b) * np.sqrt(rows.a - rows.a.min()))
    curved = select(spec_of({"formula": "time ~ u", "search": "guided", "curves": True}), frame)
    assert curved.chosen == "ns(u, df = 3)"
    model = fit(spec_of({"formula": "time ~ a + b", "penalty": "lasso"}), frame)
    slopes = model.document.coefficients
    assert 0.5 < slopes["a"] < 1.2 and abs(slopes.get("b", 0)) < 0.1


@pytest.mark.filterwarnings("ignore:The model never saw")
def test_gaps_groups_and_a_rare_stratum_leave_no_row_without_a_risk(database):
    frame = TABLE.assign(x=TABLE.x.mask(TABLE.v > 1), g=TABLE.g.mask(TABLE.z > 1.5), site=TABLE.index // 4)
    data = {"incomplete": "fill", "rare_labels": 3, "group": "site"}
    model = fit(spec_of("time ~ x + strata(g) + strata(cut(z, 2))", data=data), frame)
    assert (model.record.rows.used, model.record.cv.scheme) == (120, "group")
    new = pd.concat([frame[:40], frame[:3].assign(g="new")], ignore_index=True)
    assert database.agrees(model, new).notna().all()
    risks = model.predict_frame(new.drop(columns=["time", "status"]))
    assert list(risks) == ["prediction", "risk_3.5", "risk_8", "risk_15"]
    assert (risks.prediction == risks.risk_15).all() and (risks.iloc[:, 1:].diff(axis=1).iloc[:, 1:] >= 0).all().all()


def test_an_unknown_stratum_is_refused_as_any_new_label_is():
    with pytest.raises(DataError, match="never saw 'd' in strata"):
        fit(spec_of("time ~ x + strata(g)"), TABLE).predict(TABLE.assign(g="d"))


def test_later_rows_that_were_not_followed_long_enough_cannot_test_the_risk():
    frame = pd.concat([cohort(100), cohort(100, seed=1, until=5)]).assign(week=np.arange(200) // 10)
    with pytest.raises(SpecError, match="cannot test the risk by 15"):
        select(spec_of("time ~ a", data={"time": "week"}), frame)


def test_a_column_that_the_follow_up_fills_in_gives_the_answer_away():
    frame = cohort(300)
    relapse = frame.time * np.where(frame.b > 0.5, 0.6, 1)
    frame = frame.assign(relapse=relapse, relapsed=relapse < frame.time, months=frame.time / 30, entry=60 + frame.b)
    frame = frame.assign(exit=frame.entry + frame.time / 12)
    record = prepare(Spec.load(spec_of("time ~ a + entry + exit + relapsed + months")), frame)
    found = {each.facts["column"] for each in record.findings if each.code == "response-leak"}
    assert found == {"exit", "relapsed", "months"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_report_has_the_measures_of_its_field(language):
    keys = {"assess": language == "en", "holdout": 0.25, "report": {"language": language, "segments": ["side"]}}
    frame = cohort(400).assign(side=lambda rows: rows.b > 0)
    record = select(spec_of("time ~ a + b", "time ~ a", **keys), frame)
    measured, groups = record.explanation.accuracy.survival, record.explanation.risk_groups.groups
    assert 0.68 < measured.concordance < 0.8 and [at.time for at in measured.times] == [3.5, 8, 15]
    assert all(at.brier < at.constant_brier and at.predicted == approx(at.observed, abs=0.03) for at in measured.times)
    assert [group.predicted[8] for group in groups] == approx([group.observed[8] for group in groups], abs=0.1)
    assert record.explanation.ratios.kind == "hazard" and record.explanation.ratios.values["a"] == approx(np.e, rel=0.2)
    held = record.holdout.coefficients[0]
    assert held.low < 1 < held.high and not codes(record, "warning")
    page = BeautifulSoup(render_html(record), "html.parser").get_text(" ")
    assert f"{measured.concordance:.2f}" in page and f"{measured.times[1].brier:.3f}" in page
    words = {"en": ["Hazard ratio", "Curves by risk group", "proportional hazards"], "zh": ["风险比", "比例风险检验"]}
    assert all(word in page for word in words[language])
