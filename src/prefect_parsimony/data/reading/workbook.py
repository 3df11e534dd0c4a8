"""Excel and OpenDocument workbooks."""

from dataclasses import replace
from io import BytesIO

import pandas as pd
import python_calamine as calamine

from prefect_parsimony.data.reading.cells import Cells, match_headers
from prefect_parsimony.data.reading.layout import TOP_ROWS, cut_table, filled_rows, find_header, has_figures
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec.data import DataSpec


def read_workbook(content: bytes, options: DataSpec, *, has_merges: bool = True) -> Cells:
    try:
        with calamine.CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            names = [_named(book, options.sheet)] if options.sheet else _visible(book)
            grids = {name: _grid(book, name, has_merges) for name in names}
    except calamine.PasswordError:
        raise DataError("the workbook has a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise DataError(
            f"it is not a workbook that can be opened ({error}). Save it again, or export it to CSV."
        ) from None
    sheet = _choose(grids)
    header = find_header(grids[sheet].head(max(TOP_ROWS, options.header_row or 0)), options)
    cells = cut_table(grids[sheet], header, options, "excel")
    return replace(cells, how={"sheet": sheet} | cells.how)


def _named(book: calamine.CalamineWorkbook, wanted: str) -> str:
    names = book.sheet_names
    if found := match_headers([wanted], names):
        return names[found[wanted][0]]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"`data.sheet` is {wanted!r}, but its sheets are {listing(names, 20)}.{suggestion(wanted, names)}")


def _visible(book: calamine.CalamineWorkbook) -> list[str]:
    wanted = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]


def _grid(book: calamine.CalamineWorkbook, name: str, has_merges: bool) -> pd.DataFrame:
    """Errors such as #DIV/0! become their text, as in a CSV export. A cell merged downwards fills its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows = [
        [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    ]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1), dtype=object)


def _choose(grids: dict[str, pd.DataFrame]) -> str:
    """The only sheet with rows of figures or, if none has any, the only one that is not empty."""
    tops = {name: rows for name, grid in grids.items() if (rows := filled_rows(grid.head(TOP_ROWS)).values())}
    tables = [name for name, rows in tops.items() if sum(has_figures(r) and sum(map(bool, r)) > 1 for r in rows) > 2]
    match tables or list(tops):
        case []:
            raise DataError("it is empty.")
        case [only]:
            return only
        case several:
            raise DataError(f"the sheets {listing(several, 20)} each hold a table. Choose one with `data.sheet`.")
