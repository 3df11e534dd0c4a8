"""The first spec for a censored time."""

import pandas as pd
import pytest
from first_specs import start
from follow_ups import cohort
from jobs import codes

from prefect_parsimony import DataError, select

TABLE = cohort(300)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def first_spec(frame, *words):
    return start(frame, "--status", "status", *words, response="time")


@pytest.mark.parametrize(("rows", "first"), [(300, "searched"), (70, "shrunk")])
def test_the_spec_runs_and_searches_only_with_enough_events(rows, first):
    spec = first_spec(TABLE[:rows])
    assert (spec.status, spec.data.id, spec.candidates[0].name) == ("status", "id", first)
    assert 1 < len(spec.risk_at) <= 3 and spec.risk_at[-1] < TABLE.time.quantile(0.95)
    record = select(spec.model_copy(update={"assess": False}))
    assert record.explanation.drivers.columns[0].column == "a" and "follow-up" not in codes(record)
    assert not [each.name for each in record.candidates if each.status == "failed"]


@pytest.mark.parametrize(
    ("censored", "event"), [(1, 2), ("alive", "Dead"), ("no event", "event"), (False, True), ("green", "red")]
)
def test_the_event_is_the_value_that_ends_the_time(censored, event):
    spec = first_spec(TABLE.assign(status=TABLE.status.map({0: censored, 1: event})))
    assert spec.event.casefold() == str(event).casefold()


def test_the_end_of_the_follow_up_is_left_out_and_its_start_sets_no_folds():
    entry = pd.Timestamp("2020-01-01") + pd.to_timedelta(TABLE.index, "D")
    days = (30 * TABLE.time).round()
    spec = first_spec(TABLE.assign(time=days, entry=entry, seen=entry + pd.to_timedelta(days, "D")))
    assert spec.data.time is None and "seen" not in spec.candidates[0].formula


@pytest.mark.parametrize("response", ["time", "status"])
def test_a_time_beside_a_status_is_pointed_out(response, capsys):
    start(TABLE, response=response)
    assert "--response time --status status" in " ".join(capsys.readouterr().out.split())
    start(TABLE.rename(columns={"time": "price", "status": "new"}).assign(new=TABLE.b > 0), "--force", response="price")
    assert "--status" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"time": TABLE.time - 1}, "negative"),
        ({"status": 0}, "No usable row"),
        ({"status": TABLE.index % 3}, "competing"),
    ],
)
def test_what_a_run_would_refuse_is_said_at_once(changes, words):
    with pytest.raises(DataError, match=words):
        first_spec(TABLE.assign(**changes))


def test_another_event_that_is_blank_where_it_did_not_come_is_left_out():
    came = TABLE.b > 0.5
    other = {
        "relapse": (TABLE.time * (TABLE.index % 9 + 1) / 10).where(came),
        "site": pd.Series(["bone", "lung", "skin"] * 100).where(came),
    }
    honest = {"dose": TABLE.time.sample(frac=1, random_state=0).set_axis(TABLE.index).where(TABLE.index % 2 == 0)}
    spec = first_spec(TABLE.drop(columns="b").assign(**other, **honest))
    assert spec.candidates[0].formula == "time ~ a + dose"
