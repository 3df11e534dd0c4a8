"""Where the table is in a grid that people have also put titles, units, totals and notes in.

A grid is a DataFrame whose index is the line or sheet row, from 1. Findings go into the record, so they give a row's
number and the word that marked it, never its cells.
"""

import re
from collections import Counter
from itertools import takewhile
from statistics import median

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import Cells, as_text, drop_rows, fold, header_text
from prefect_parsimony.data.reading.margins import Rows, Shapes, shape
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.data import SkipCause
from prefect_parsimony.schema.spec.data import DataSpec

TOP_ROWS = 200
"""The header is looked for among this many rows."""

_FIGURE = re.compile(r"[^\w]{0,3}\d[\d\W]*(e[-+]?\d+|T[\d:.+Z-]+)?|[-+]?inf(inity)?", re.IGNORECASE)
UNSPACED_TOTALS = "合计|总计|小计|汇总|合計|總計|小計|합계|소계"
TOTALS = (
    f"(?:grand |sub[- ]?)?totals?|sum|(?:zwischen)?summe|gesamt|ergebnis|(?:sub)?tota(?:le|al)|итого|{UNSPACED_TOTALS}"
)
_SUMMARY = re.compile(rf"({TOTALS}|mean|average|平均值?)\W*", re.IGNORECASE)

_MARGIN_ROWS, _MIDDLE_ROWS = 60, 30


def filled_rows(grid: pd.DataFrame) -> Rows:
    """The text of each row that has any."""
    rows = zip(grid.index, grid.to_numpy(object), strict=True)
    return {number: texts for number, cells in rows if any(texts := [header_text(cell) for cell in cells])}


def has_figures(row: list[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) for cell in row)


def find_header(top: pd.DataFrame, options: DataSpec) -> int:
    """The row that names the columns: the fullest one above the first full row of figures. 0 if there is none."""
    filled = filled_rows(top)
    rows = {number: row for number, row in filled.items() if number not in options.skip_rows}
    if options.header_row:
        if options.header_row not in rows:
            raise DataError(f"`data.header_row` is {options.header_row}, but that row is empty.")
        return options.header_row
    if not rows:
        raise DataError("it is empty.")
    if options.columns:
        names = [*map(fold, options.columns)]
        return next((number for number, row in rows.items() if [fold(cell) for cell in row if cell] == names), 0)
    usual = median(map(_width, rows.values()))
    title_width = max(usual / 2, 1) if max(map(_width, rows.values())) > 1 else 0
    rows = {number: row for number, row in rows.items() if _width(row) > title_width or all(row[1:])} or rows
    above: list[int] = []
    remarks: list[int] = []
    for (number, row), following in zip(rows.items(), [*rows.values(), []][1:], strict=True):
        if not above and _is_remark(row, following):
            remarks.append(number)
        elif not has_figures(row):
            above.append(number)
        elif _width(row) >= usual or (not above and all(row[1:])):  # the second: years over an unnamed index
            return max(above or remarks[-1:] or [number], key=lambda n: (len(set(rows[n]) - {""}), n + 1 in filled))
    return above[0] if above else next(iter(rows))


def lacks_header(cells: Cells) -> bool:
    """Whether a file's headers read like data: one is a figure, but no year, or stands in its column again."""
    top = cells.frame.iloc[:TOP_ROWS, :20] if "header_row" in cells.how else pd.DataFrame()
    figures = has_figures([name for name in top if not re.fullmatch(r"(19|20)\d\d", name)])
    return figures or any(as_text(column).eq(name).any() for name, column in top.items())


def _is_remark(row: list[str], following: list[str]) -> bool:
    """A line such as `# made today`, `Source:, ERP`, or `Report, 2024` above a row of words."""
    is_marked = row[0].startswith("#") or row[0].endswith((":", "："))
    is_above_words = has_figures(row) and _width(following) > 1 and not any(map(_is_numeric, filter(None, following)))
    return _width(row) <= 2 and (is_marked or is_above_words)


def cut_table(grid: pd.DataFrame, header: int, options: DataSpec, format: str) -> Cells:
    """The rows below `header`, under its names. Blank rows and a footer stay, and are marked as such."""
    below = grid.loc[header + 1 :]
    names = _given_names(grid.loc[header:], options) if options.columns else [*map(header_text, grid.loc[header])]
    empty = _rows_equal_to(below, [""] * len(names))
    body = drop_rows(below, empty)
    listed = list(body.index.intersection(list(options.skip_rows)))
    body = drop_rows(body, listed)
    repeats = _rows_equal_to(body, names)
    body = drop_rows(body, repeats)
    top = {} if header else filled_rows(body.head(TOP_ROWS))
    titles = list(takewhile(lambda number: _is_note(top[number]) or top[number][0].startswith("# "), top))
    body = drop_rows(body, titles)
    shapes = Shapes(filled_rows(body.iloc[max(len(body) - _MIDDLE_ROWS, 0) // 2 :].head(_MIDDLE_ROWS)).values())
    units = shapes.margin(filled_rows(body.head(_MARGIN_ROWS)))
    body = drop_rows(body, units)
    footer = _footer(body, shapes, empty)
    word = next(filter(None, footer.values()), "")
    asides = {"listed": listed, "header": repeats, "units": units, "title": titles}
    asides["total" if word else "footer"] = list(footer)
    findings = tuple(
        finding("note" if kind == "listed" else "warning", f"rows-skipped.{kind}", rows=listing(numbers), word=word)
        for kind, numbers in asides.items()
        if numbers
    )
    body = drop_rows(body, list(footer))
    kept = [place for place, name in enumerate(names) if name or as_text(body.iloc[:, place]).notna().any()]
    first, last = body.index[[0, -1]] if len(body) else (0, 0)
    blank = [number for number in empty if first < number < last and number not in options.skip_rows]
    rows = below.loc[body.index.union([*blank, *footer])] if blank or footer else body
    frame = rows.iloc[:, kept].set_axis([names[place] for place in kept], axis="columns")
    how = {"header_row": str(header or "none")}
    skipped: Counter[SkipCause] = Counter("total" if marked else "note" for marked in footer.values())
    skipped += Counter({"listed": len(listed), "header": len(repeats), "note": len(units) + len(titles)})
    return Cells(frame, format, how, findings, blank=tuple(blank), footer=tuple(footer), skipped=skipped)


def _given_names(grid: pd.DataFrame, options: DataSpec) -> list[str]:
    """`data.columns` over the grid, whose empty columns at either edge need no name."""
    names, width = [*map(header_text, options.columns)], grid.shape[1]
    filled = np.flatnonzero(drop_rows(grid, list(grid.index.intersection(options.skip_rows))).apply(as_text).count())
    first = max(filled[-1] + 1 - len(names), 0)
    if width < len(names) or filled[0] < first:
        raise DataError(f"it has {filled[-1] + 1 - filled[0]} columns, but `data.columns` names {len(names)}.")
    return [""] * first + names + [""] * (width - first - len(names))


def _is_note(row: list[str], *, set_apart: bool = False) -> bool:
    """Words alone on their row, which a label with nothing beside it is not."""
    text = next(filter(None, row))
    return _width(row) == 1 < len(row) and not _is_numeric(text) and (set_apart or " " in text or not text[0].isalnum())


def _width(row: list[str]) -> int:
    return len(row) - row.count("")


def _rows_equal_to(body: pd.DataFrame, row: list[str]) -> list[int]:
    """Narrows column by column, so that a large table costs one pass over its first column."""
    left = body
    for place, text in enumerate(row):
        if len(left):
            left = left[as_text(left.iloc[:, place]).fillna("") == text]
    return list(left.index)


def _is_numeric(cell: str) -> bool:
    return not shape(cell) or has_figures([cell])


def _footer(body: pd.DataFrame, shapes: Shapes, empty: list[int]) -> dict[int, str]:
    """Totals, each with its word, and notes at the end. A text that also stands higher up in its column is a label."""
    rows = dict(reversed(filled_rows(body.iloc[1:].tail(_MARGIN_ROWS)).items()))
    last_gap = max(set(empty) & {number - 1 for number in rows}, default=np.inf)
    margin, footer = shapes.margin(rows, (number for number in rows if number > last_gap)), {}
    for number, row in rows.items():
        place, text = next((place, text) for place, text in enumerate(row) if text)
        is_note = not shapes.fits(row) and _is_note(row, set_apart=number - 1 not in body.index)
        total = _SUMMARY.fullmatch(text)
        if number not in margin and not ((is_note or total) and (as_text(body.iloc[:, place]) == text).sum() == 1):
            break
        footer[number] = total[1] if total else ""
    return dict(sorted(footer.items()))
