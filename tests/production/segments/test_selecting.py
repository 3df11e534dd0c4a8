"""`select` and `fit` under `by`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from projects import LINE, PARABOLA
from stores import Stores, column, curved, rows_of, table

from prefect_parsimony import DataError, Refused, SpecError, fit, load_model, select
from prefect_parsimony.production.segments import selecting
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.segment_names import id_of


@pytest.fixture
def spec(tmp_path):
    return Stores.create(tmp_path).values | {"data": {}}


def keys(record):
    return {finding.key: finding for finding in record.findings}


def test_each_segment_s_record_is_that_of_its_rows_alone(spec):
    frame = table("store 10", curved("store 9"))
    frame["g"] = np.where(frame["store"] == "store 9", "p", "r") + (frame.index // 2 % 2).astype(str)
    spec["candidates"].append({"formula": "y ~ . - x + x"})
    summary = select(spec, frame)
    assert column(summary, "chosen") == {"store 9": PARABOLA, "store 10": LINE}
    assert (summary.segments.labels, summary.rows.used) == (["store 9", "store 10"], 160)
    for label, rows in frame.groupby("store"):
        own, alone = summary.segments.record(label), select(spec | {"by": None}, rows.drop(columns="store"))
        assert (own.candidates, own.steps, own.rows, own.run) == (
            alone.candidates,
            alone.steps,
            alone.rows,
            summary.run,
        )
    assert pickle.loads(pickle.dumps(summary)).segments.record("store 9").chosen == PARABOLA
    assert summary.segments.table().loc["store 9", "chosen"] == PARABOLA
    with pytest.raises(DataError, match="Did you mean 'store 9'"):
        summary.segments.record("stor 9")


def test_no_kind_of_failure_stops_another_segment(spec, monkeypatch):
    procedure = selecting.run_procedure

    def crashing(study, *rest):
        return 1 / 0 if study.rows.read == 33 else procedure(study, *rest)

    monkeypatch.setattr(selecting, "run_procedure", crashing)
    stray = rows_of("stray").astype({"x": object})
    stray.loc[4, "x"] = "broken"
    parts = "good", rows_of("tiny", rows=1), rows_of("few", rows=2), rows_of("crash", rows=33), stray
    summary = select(spec, table(*parts, rows_of("noise", slope=0)))
    failed = dict.fromkeys(("few", "stray", "tiny"), "refused")
    assert column(summary, "status") == {"crash": "crashed", "good": "selected", "noise": "selected"} | failed
    causes = column(summary, "cause")
    assert "ZeroDivisionError" in causes["crash"].message
    assert (causes["stray"].facts["row"], causes["tiny"].key) == (5, "too-few-rows.table")
    assert keys(summary)["segment-failed"].facts["count"] == 4
    assert [label for label, weak in column(summary, "no_better").items() if weak] == ["noise"]


def test_rows_without_a_label_are_counted_and_too_many_refuse_the_run(spec):
    frame = table("a", "b")
    frame.loc[:5, "store"] = None
    summary = select(spec, frame)
    assert (summary.rows.read, summary.rows.used, summary.rows.lost[0].count) == (160, 154, 6)
    assert "same-rows.no-segment" in keys(summary)
    frame.loc[:50, "store"] = None
    with pytest.raises(Refused, match="51 of 160 rows have no value of store"):
        select(spec, frame)


def test_a_fault_that_all_segments_share_is_the_run_s(spec, monkeypatch):
    frame = table("a", "b")
    for missing in ("x", "store"):
        with pytest.raises(Refused, match="missing-column"):
            select(spec, frame.drop(columns=missing))
    with pytest.raises(Refused, match="Every segment of store failed") as refusal:
        select(spec | {"data": {"checks": {"min_rows": 100}}}, frame)
    assert refusal.value.record.segments.record("a").status == "refused"
    with pytest.raises(SpecError, match="event"):
        select(spec | {"event": "7"}, frame)
    with pytest.raises(SpecError, match="take it out of the formulas"):
        select(spec | {"candidates": [{"formula": "y ~ x + store"}]}, frame)
    with pytest.raises(SpecError, match="no value of store has"):
        select(spec, frame.assign(store=frame.index))
    monkeypatch.setattr(limits, "SEGMENTS", 1)
    with pytest.raises(SpecError, match="the limit is 1 segments"):
        select(spec, frame)


def test_each_row_is_predicted_by_its_segment_s_model_and_the_others_are_named(spec, tmp_path):
    frame = table("007", rows_of("7", slope=-2), rows_of("tiny", rows=2))
    model = fit(spec, frame)
    new = pd.DataFrame({"store": ["7", "tiny", "007", None, "new", "7"], "x": 1.0}, index=list("uvwxyz"))
    with pytest.warns(UserWarning) as caught:
        found = model.predict_frame(new, 0.9)
    assert [str(each.message).partition("(")[2] for each in caught] == [
        "2 in all: data rows 2, 5).",
        "1 in all: data rows 4).",
    ]
    assert found["prediction"].to_numpy() == pytest.approx([-1, np.nan, 3, np.nan, np.nan, -1], abs=0.3, nan_ok=True)
    assert found.loc[["w"]].equals(model.segment("007").predict_frame(new.loc[["w"]], 0.9))
    with pytest.raises(DataError, match="no model for store 'new'"):
        model.predict(new.loc[["y"]])
    with pytest.raises(DataError, match="needs the column store"):
        model.predict(new[["x"]])

    model.save(tmp_path / "saved")
    loaded = load_model(tmp_path / "saved")
    assert (loaded.record, loaded.record.segments.record("7")) == (model.record, model.segment("7").record)
    (tmp_path / "saved/segments" / id_of("007") / "model.json").write_text("{}")
    assert loaded.predict(new.loc[["u"]]).equals(found["prediction"][["u"]])  # which does not load the other
    with pytest.raises(Exception, match="has changed since the model was saved"):
        loaded.predict(new.loc[["w"]])


def test_new_data_are_read_in_the_conventions_of_the_whole_file(spec, tmp_path):
    model = fit(spec, table("a", "b"))
    (tmp_path / "new.csv").write_text("Store;x\na;1,500\nB;0,25\n")
    expected = model.predict(pd.DataFrame({"store": ["a", "b"], "x": [1.5, 0.25]}))
    assert model.predict(tmp_path / "new.csv").tolist() == expected.tolist()


def test_each_series_is_forecast_from_the_latest_end(tmp_path, parsimony):
    days, noise = pd.date_range("2026-01-01", periods=60), np.random.default_rng(0).normal(size=60)
    long = pd.DataFrame({"store": "long", "day": days, "open": noise > 0, "y": 100 + noise})
    frame = pd.concat([long, long[:59].assign(store="short", y=10 + noise[:59])]).astype({"open": float})
    spec = {"response": "y", "by": "store", "horizon": 3, "data": {"time": "day"}, "assess": False}
    fit(spec | {"candidates": [{"formula": "y ~ lag(y, 1)"}]}, frame).save(tmp_path / "model")
    assert parsimony("forecast", tmp_path / "model", "--out", tmp_path / "ahead.csv").status == 0
    ahead = pd.read_csv(tmp_path / "ahead.csv", parse_dates=["day"])
    assert list(ahead) == ["store", "day", "prediction", "low", "high"]
    assert ahead.groupby("store")["day"].min().tolist() == [days[-1] + days.freq] * 2
    assert ahead["prediction"].to_numpy() == pytest.approx([100] * 3 + [10] * 3, abs=1)

    model = fit(spec | {"candidates": [{"formula": "y ~ open"}]}, frame)
    future = pd.DataFrame({"store": "short", "day": (days[-3:] + 2 * days.freq).strftime("%F"), "open": [0, 1, 0]})
    with pytest.warns(UserWarning, match="store short have no data as late"):
        ahead = model.forecast(future)
    assert ahead.drop(columns="store").equals(model.segment("short").forecast(future)[1:].reset_index(drop=True))
    with pytest.raises(DataError, match="For store long: The model needs the values of open"):
        model.forecast()


def test_a_class_that_a_segment_lacks_has_no_probability_there():
    frame = table(rows_of("a", rows=120), rows_of("b", rows=120), "two")
    frame["y"] = pd.qcut(frame["y"] + 3 * np.sin(frame.index), 4, list("pqrs")).astype(str)
    frame["y"] = frame["y"].mask((frame["store"] != "a") & (frame["y"] == "s"), "r")
    frame["y"] = frame["y"].mask((frame["store"] == "two") & (frame["y"] == "q"), "p").replace("p", "yes")
    spec = {"response": "y", "by": "store", "candidates": [{"formula": "y ~ x"}], "assess": False, "cv": {"repeats": 1}}
    model = fit(spec, frame)
    assert "only 2 of the 4 labels" in column(model.record, "cause")["two"].message
    shares = model.predict_frame(frame[:2]).filter(like="p_")
    assert (shares.sum(axis=1).tolist(), shares["p_s"][1]) == (pytest.approx([1, 1]), 0)
