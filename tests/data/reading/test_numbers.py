from math import inf
from pathlib import Path

import pandas as pd
import pytest
from saved_tables import codes, column, read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading import Request, read_table
from prefect_parsimony.schema.spec import DataSpec


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,234"], [1234.5, 12, 1234]),
        (["1.234,5", "12", "1.234"], [1234.5, 12, 1234]),
        (["1\xa0234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567", "1,234"], [1234567, 1234]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["(1.5)", "2.5-", "−3", "+4", "５"], [-1.5, -2.5, -3, 4, 5]),
        (["1E+03", ".5", "5.", " 6 "], [1000, 0.5, 5, 6]),
        (["$1,200.50", "-$3", "$-4", "($5)", "0"], [1200.5, -3, -4, -5, 0]),
        (["1,5 €", "2 €"], [1.5, 2]),
        (["7%", "14.3 %", "1e1%"], [0.07, 0.143, 0.1]),
        ([f"{n}.5 kg" for n in range(20)], [n + 0.5 for n in range(20)]),
        (["inf", "-Infinity", "1,5", "∞"], [inf, -inf, 1.5, inf]),
        ([1, "2", 3.5, None, 10**400], [1, 2, 3.5, None, inf]),
    ],
)
def test_spellings_of_numbers(cells, expected):
    table = column(cells)
    assert values(table) == expected
    assert not table.strays


def test_the_record_states_the_convention():
    assert column(["1.234,5 €"]).source.columns[0].how == {"decimal": ",", "thousands": ".", "unit": "€"}


@pytest.mark.parametrize("word", ["", " ", "NA", "na", "N/A", "#N/A", "NaN", "nan", "NULL", "Null", "-", " - "])
def test_spellings_of_missing_leave_a_column_numeric(word):
    table = column(["1.5", word, word, word])
    assert values(table) == [1.5, None, None, None]
    assert not table.strays


@pytest.mark.parametrize("cells", [["1.5", "-999", "-999.0", "n.d."], [1.5, -999, -999.0, "N.D."]])
def test_the_spec_adds_spellings_of_missing(cells):
    assert values(column(cells, missing=[-999, "n.d."])) == [1.5, None, None, None]


@pytest.mark.parametrize("stray", ["about 5", "<0.1", "1-2", "5 kg", "5%", "1,5", "1.2.3", "--5", "0x10", "true"])
def test_stray_text_does_not_make_numbers_labels(stray):
    table = column(["1.5", "2.5", stray, "4"])
    assert values(table) == [1.5, 2.5, None, 4]
    assert table.strays["x"].to_dict() == {2: stray}


@pytest.mark.parametrize("stray", ["1 year", "2 kg", "12%", "1k"])
def test_a_unit_beside_stored_numbers_is_stray(stray):
    table = column([*range(30, 60), stray, stray, "61"])
    assert (values(table)[-3:], table.strays["x"].tolist()) == ([None, None, 61], [stray, stray])


def test_a_currency_or_a_share_typed_among_stored_numbers_is_a_number():
    assert values(column([4, 6.5, "$5"])) == [4, 6.5, 5]
    assert values(column([0.1, 0.25, "12%"])) == [0.1, 0.25, 0.12]


def test_many_distinct_numbers_outweigh_one_frequent_word():
    assert len(column([*map(str, range(20)), *["not measured"] * 30]).strays["x"]) == 30


def test_a_column_that_must_be_numbers_has_all_its_text_stray():
    assert list(column(["a", "b", "3"], Request(("x",), numbers=frozenset("x"))).strays["x"]) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;z\n1,234;0,5\n", 1.234),
        ("x;z\n1.234;0,5\n", 1234),
        ("x;z\n1,234;0.5\n", 1234),
        ("x;z\n1.234;0.5\n", 1.234),
        ('x,z\n"1,234",5\n', 1234),
        ("x\tz\n1.234\t5\n", 1.234),
    ],
)
def test_other_columns_and_the_separator_settle_the_decimal_mark(text, expected):
    assert values(read(text, Request(("x",)))) == [expected]


@pytest.mark.parametrize("text", ["x;z\n1,234;5\n", "x;z\n1.234;5\n", "x\tz\n1,234\t5\n", 'x,z\n1.234,"0,5"\n'])
def test_a_mark_that_nothing_settles_is_asked_for(text):
    with pytest.raises(DataError, match=r"In x, 1.234 .*data\.decimal"):
        read(text)
    assert list(read(text, Request(("z",))).frame) == ["z"]
    assert {*values(read(text, decimal=".")), *values(read(text, thousands="."))} == {1.234, 1234}


def test_zero_padded_codes_read_as_numbers_are_pointed_out():
    assert codes(column(["007", "7", "0"])) == ["zero-padded"]
    assert codes(column(["7", "0", "0.5"])) == []


def test_a_duration_counts_in_days():
    frame = pd.DataFrame({"wait": pd.to_timedelta(["36h", None, "2D"]), "y": 1})
    table = read_table(DataSpec(), Request(("wait",)), Path(), frame)
    assert table.frame["wait"].fillna(-1).tolist() == [1.5, -1, 2]
