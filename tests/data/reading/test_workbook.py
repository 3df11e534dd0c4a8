import datetime as dt

import openpyxl
import pytest
from saved_tables import read, values

from prefect_parsimony import DataError

TABLE = [["g", "x"], ["a", 1], ["b", 2], ["c", 3]]


@pytest.fixture
def save(tmp_path):
    def save(sheets, change=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_only_visible_table_is_found_among_notes(save):
    offset = [[], [None, "Title"], [], *([None, *row] for row in TABLE)]
    sheets = {"Notes": [["x", "a length"], ["g", "a group"]], "Data": offset, "Old": TABLE}
    table = read(save(sheets, lambda book: setattr(book["Old"], "sheet_state", "hidden")))
    assert values(table) == [1, 2, 3]
    assert table.source.how == {"sheet": "Data", "header_row": "4"}


def test_several_tables_need_the_sheet_by_name_or_position(save):
    path = save({"2023": TABLE, "Later": [*TABLE, ["d", 4]]})
    with pytest.raises(DataError, match=r"2023, Later.*data\.sheet"):
        read(path)
    assert [len(read(path, sheet=sheet).frame) for sheet in (2023, "later", 2)] == [3, 4, 4]
    with pytest.raises(DataError, match="Did you mean 'Later'"):
        read(path, sheet="Latter")


def test_an_error_cell_is_stray_and_not_silently_missing(save):
    table = read(save({"Data": [*TABLE, ["d", "#DIV/0!"], ["e", "#N/A"]]}))
    assert table.strays["x"].to_dict() == {3: "#DIV/0!"}


def test_a_merged_cell_holds_for_all_its_rows(save):
    table = read(save({"Data": TABLE}, lambda book: book["Data"].merge_cells("A2:A3")))
    assert values(table, "g") == ["a", "a", "c"]


def test_a_decimal_comma_in_text_leaves_stored_numbers_alone(save):
    assert values(read(save({"Data": [["g", "x"], ["a", 1.234], ["b", "2,5"], ["c", "1.234"]]}))) == [1.234, 2.5, 1234]


def test_durations_count_in_days_and_a_few_times_of_day_are_labels(save):
    rows = [[dt.timedelta(hours=3 * n), dt.time(n, 30), dt.time(8 * (n % 2 + 1))] for n in range(1, 15)]
    table = read(save({"Data": [["x", "short", "shift"], *rows]}))
    assert values(table) == [n / 8 for n in range(1, 15)]
    assert values(table, "short") == [(n + 0.5) / 24 for n in range(1, 15)]
    assert values(table, "shift")[:2] == ["16:00:00", "08:00:00"]


def test_the_spec_names_the_columns_of_a_sheet_without_a_header(save):
    table = read(save({"Data": [[], *([None, *row] for row in TABLE[1:])]}), columns=["g", "x"])
    assert (values(table, "g"), values(table)) == (["a", "b", "c"], [1, 2, 3])


def test_a_far_cell_that_would_fill_memory_is_refused(save):
    with pytest.raises(DataError, match="limit exceeded"):
        read(save({"Data": TABLE}, lambda book: book["Data"].cell(1_048_576, 16_384, 1)))


def test_dates_that_a_spreadsheet_half_converted_are_refused(save):
    days = [dt.date(2024, 10, 4), dt.date(2024, 11, 4), dt.date(2024, 12, 4), "13/04/2024", "14/04/2024"]
    with pytest.raises(DataError, match="swapped day and month"):
        read(save({"Data": [["day", "x"], *([day, 1] for day in days)]}))
