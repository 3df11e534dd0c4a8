import pandas as pd
import pytest
from saved_tables import codes, column, read, values

from prefect_parsimony.data.reading import Request

AS_LABELS = Request(("x",), labels=frozenset("x"))


def test_words_that_look_missing_stay_labels_with_a_finding():
    table = read("x,y\nNA,1\nNone,2\nnull,3\nEU,4\n,5\nNA,6\n")
    assert values(table) == ["NA", "None", "null", "EU", None, "NA"]
    assert table.findings[0].code == "label-looks-missing"
    assert table.findings[0].facts == {"column": "x", "count": 4, "labels": "NA, None, null"}


def test_the_spec_can_make_them_missing_even_as_yaml_reads_null():
    table = column(["NA", "NULL", "EU"], missing=["na", None])
    assert (values(table), codes(table)) == ([None, None, "EU"], [])


def test_in_the_response_they_are_missing():
    request = Request(("x",), labels=frozenset("x"), response="x")
    assert values(column(["1.0", "NA", "0", "-"], request)) == ["1", None, "0", None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["007", "07", "7"], ["007", "07", "7"]),
        (["1.0", "2.5", "1"], ["1", "2.5", "1"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        ([1.0, 2, "2", True], ["1", "2", "2", "true"]),
        ([" a ", "a\xa0", "a\0"], ["a", "a", "a"]),
        (["a\ud83d", "b"], ["a?", "b"]),
        (["é", "e\u0301"], ["é", "é"]),
        (["Yes", "YES", "Yes", "no", "No"], ["Yes", "Yes", "Yes", "no", "no"]),
        (["TRUE", "False", True], ["true", "false", "true"]),
    ],
)
def test_which_labels_merge(cells, expected):
    table = column(cells, AS_LABELS)
    assert (values(table), codes(table)) == (expected, [])


def test_the_case_of_yes_and_no_leaves_the_fingerprint_alone():
    assert column(["YES", "NO"]).source.fingerprint == column(["yes", "no"]).source.fingerprint


def test_other_labels_that_nearly_match_stay_apart_with_a_finding():
    table = column(["North", "north", "South", "North."])
    assert len(table.frame["x"].cat.categories) == 4
    assert table.findings[0].facts["labels"] == "'North', 'north', 'North.'"


@pytest.mark.parametrize("cells", [["10mg", "20mg"], ["1st", "2nd"], ["<25", "25-29", ">35"], ["F0", "F1"], ["1", "A"]])
def test_labels_with_digits_are_no_numbers(cells):
    assert values(column(cells)) == cells


def test_declared_categories_are_labels():
    assert values(column([3, 1], categorical=["x"])) == ["3", "1"]
    frame = pd.DataFrame({"x": pd.Categorical([3, None, 1], categories=[1, 2, 3]), "y": 1})
    assert values(read(frame)) == ["3", None, "1"]
