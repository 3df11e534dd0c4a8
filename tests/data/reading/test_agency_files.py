"""Files as statistical agencies publish them: marks for missing figures, facts under the header and notes below."""

import numpy as np
import pandas as pd
import pytest
from saved_tables import assert_same, codes, column, read, values

from prefect_parsimony.data.reading import Request
from prefect_parsimony.schema.errors import DataError

REQUEST = Request(("y",), everything=True, response="y")
FIGURES = np.random.default_rng(0).uniform(50, 150, 24).round(1)
MONTHS = pd.date_range("2020-01-01", periods=24, freq="MS")
FIRST_COLUMNS = {
    "days": MONTHS.strftime("%Y-%m-%d"),
    "months": MONTHS.strftime("%b %Y"),
    "years": range(1990, 2014),
    "labels": [f"Region {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"],
}
FACTS = [
    "Code,AB12\nUnit,tonnes\nReleased,14-10-2025\n",
    "Unit:,Percent\nMultiplier:,1\nCurrency:,NA\nIdentifier:,H15/M\n",
    "Unit,Index\nFrequency,Month\nObservations,24\nSeries ID,A2325846C\n",
]
NOTES = [
    ",\nSpecial values,\np,provisional\nSource: monthly survey,\n",
    "\n1) Figures for 2021 are revised.\n2) Since 1991 the whole country.\n",
    "\nFlags\n:,not available\ne,estimated\n",
    "Source,National office\nLicence,Open\n",
]


def saved(kind, facts="", notes=""):
    return f"t,y\n{facts}" + "".join(f"{t},{y}\n" for t, y in zip(FIRST_COLUMNS[kind], FIGURES, strict=True)) + notes


@pytest.mark.parametrize("kind", FIRST_COLUMNS)
@pytest.mark.parametrize(
    ("facts", "notes"), [*((f, "") for f in FACTS), *(("", n) for n in NOTES), (FACTS[0], NOTES[0])]
)
def test_facts_and_notes_are_left_out_and_counted(kind, facts, notes):
    table = read(saved(kind, facts, notes), REQUEST)
    if kind == "labels" and facts in FACTS[1:]:  # a fact with a figure looks like a row, so a person must decide
        assert "y" in table.strays
        return
    assert_same(table, read(saved(kind), REQUEST))
    lines = sum(bool(line.strip(",")) for line in (facts + notes).splitlines())
    assert (set(codes(table)), table.skipped) == ({"rows-skipped"}, {"note": lines})


@pytest.mark.parametrize("mark", [".", ":", "***", "..", "…", "?", "--"])
@pytest.mark.parametrize("rows", [[0], [5], [23], range(20)])
def test_marks_among_figures_are_missing_values(mark, rows):
    frame = pd.DataFrame({"t": FIRST_COLUMNS["days"], "y": FIGURES})
    is_marked = frame.index.isin(rows)
    marked, blank = (frame.assign(y=frame.y.astype(object).mask(is_marked, text)) for text in (mark, None))
    assert_same(read(marked.to_csv(index=False), REQUEST), read(blank, REQUEST))


def test_stars_stay_labels():
    assert values(column(["*", "***", "**"], Request(("x",), response="x"))) == ["*", "***", "**"]


@pytest.mark.parametrize("edge", ["facts", "notes"])
def test_one_faulty_cell_at_an_end_is_for_a_person_to_correct(edge):
    assert read(saved("labels", **{edge: "Region Z,about 5\n"}), REQUEST).strays["y"].tolist() == ["about 5"]


def test_sorted_labels_that_end_in_words_lose_no_row():
    bands = ["18-24"] * 20 + ["25-34"] * 20 + ["older"] * 4 + ["unknown"] * 4
    assert len(read(pd.DataFrame({"age": bands, "y": ["yes", "no"] * 24}).to_csv(index=False), REQUEST).frame) == 48


@pytest.mark.parametrize(
    "periods", ["2019,2020,2021", "Jan,Feb,Mar", "2019-01,2019-02,2019-03", "2019 [YR2019],2020 [YR2020],2021 [YR2021]"]
)
@pytest.mark.parametrize("title", ["", "Source,World figures\n\nUpdated,2025-07-01\n\n"])
def test_periods_as_columns_are_named_as_the_cause(periods, title):
    with pytest.raises(DataError, match=r"no column 'y'.*years or months as columns.*Reshape"):
        read(f"{title}country,code,{periods}\n" + "Chile,CHL,1.5,2.5,3.5\nPeru,PER,2.5,,4.5\n" * 3, REQUEST)


@pytest.mark.parametrize("title", ["", "Monthly sales\n\n", ",Monthly sales\n\n"])
def test_one_name_beside_an_unnamed_index_is_a_header(title):
    assert values(read(title + saved("days").removeprefix("t"), Request(("y",))), "y") == FIGURES.tolist()
