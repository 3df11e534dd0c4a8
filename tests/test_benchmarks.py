"""The simulations behind the manual's figures reach into the package, so they must follow its changes."""

import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return lambda name: runpy.run_path(str(FOLDER / name))


def test_the_rules_are_compared_on_a_data_set(script):
    rules = script("rules.py")
    risks = {row["rule"]: row["risk"] for row in rules["one_data_set"](rules["SETTINGS"]["quadratic, n = 200"], 0)}
    assert 0 < risks["best"] <= risks["default"] < 0.1 and risks["averaging"] < 0.1


def test_a_year_of_monitoring_is_played(script):
    monitoring = script("monitoring.py")
    world, rows = monitoring["SETTINGS"]["event, 1 in 3"]
    assert monitoring["first_alarm"](world, rows, 20, 0, worse_from=0)[0] < 100


def test_the_intervals_of_the_measures_hold_in_grouped_rows(script):
    measures = script("measures.py")
    assert measures["coverage"](*measures["WORLDS"]["groups"], tables=100, population=100_000).between(0.85, 1).all()
