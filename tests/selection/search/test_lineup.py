"""Several searches in one spec."""

import pytest
from jobs import run, table


def search(formula, kind="subsets", **keys):
    return {"formula": formula, "search": kind, **keys}


def test_a_model_that_two_searches_reach_competes_once():
    record = run(table(), search("y ~ x + z"), search("y ~ v + z"), search("y ~ z + x", "forward"))
    assert sorted(each.name for each in record.candidates) == ["1", "v", "v + z", "x", "x + z", "z"]
    assert sum(each.weight for each in record.candidates) == pytest.approx(1)


def test_an_unnamed_search_of_another_family_says_so_in_its_names():
    record = run(table(), search("amount ~ x"), search("amount ~ x", family="gamma"))
    assert {each.name: each.family for each in record.candidates} == {
        "1": "gaussian",
        "x": "gaussian",
        "gamma: 1": "gamma",
        "gamma: x": "gamma",
    }
