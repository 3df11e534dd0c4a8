"""CSV and its relatives, parsed by Arrow."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from prefect_parsimony.data.reading.cells import Cells, as_text, check_size
from prefect_parsimony.data.reading.layout import TOP_ROWS, cut_table, find_header, has_figures
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec.data import DataSpec

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = r'"(?:[^"]|"")*+"'
_SPACED_FIELDS = re.compile(r"\S {2,}\S|\.\d+ -?\d|(^| )-?\d+ (?!(\d{3}|(19|20)\d\d)\b)-?[\d.]+( |$)")  # not 1 234


def read_delimited(text: str, options: DataSpec) -> Cells:
    lines = [line[0] for line in islice(_LINE.finditer(text), TOP_ROWS + (options.header_row or 0))]
    separator = options.separator or _detect_separator("".join(lines[(options.header_row or 1) - 1 :]))
    top, widths = _parse(_unpadded("".join(lines) or "\n", separator), separator, 1)
    if separator == " " and not options.header_row:  # spaces divide a title too, but into another number of fields
        top = top[(mode(widths[widths > 1].tolist() or [1]) - widths).isin((0, 1))]
    header = find_header(top, options)
    text = _unpadded(text, separator)
    grid, widths = _parse(text, separator, mode(widths.loc[header:]), max(header - 1, 0))
    _check_quotes(text, separator, grid.index)
    findings: tuple[Finding, ...] = ()
    if widths.nunique() > 1:
        grid, findings = _lined_up(grid, widths, header, lines, separator, options)
    cells = cut_table(grid, header, options, "csv")
    return replace(cells, how={"separator": separator} | cells.how, findings=cells.findings + findings)


def _detect_separator(sample: str) -> str:
    """The mark that divides the most lines alike. Of several, the one that divides the header too."""
    lines = [line for line in re.sub(rf"(?<![^\s,;|]){_QUOTED}", '""', sample).splitlines() if line.strip()]
    marks = "\t;|, " if re.search(r"[^,;|\t]\t", sample) else ";|, "
    rows = {mark: [line.split(None if mark == " " else mark) for line in lines] for mark in marks}
    usual = {mark: mode([len(row) for row in rows[mark] if len(row) > 1] or [0]) for mark in marks}
    alike = {mark: [n for n, row in enumerate(rows[mark]) if len(row) == usual[mark]] for mark in marks}
    if 2 * len(alike[" "]) < len(lines) or (usual[" "] == 2 and re.fullmatch(r'[^\s"]+', lines[0].strip())):
        alike[" "] = []  # the spaces are within labels, or between a day and its hour
    if not (most := max(alike.values(), key=len)):
        return ","
    plausible = [mark for mark in marks if len(alike[mark]) >= 0.7 * len(most)]
    for n in range(most[len(most) // 2], -1, -1):
        if any(len(rows[mark][n]) >= max(usual[mark] - 1, 2) for mark in plausible):
            plausible = [mark for mark in plausible if len(rows[mark][n]) > 1]
        if not any(has_figures([cell.strip() for cell in rows[mark][n]]) for mark in plausible):
            break
    if plausible[0] == "\t" and " " in plausible and _mixes_spaces(rows["\t"], rows[" "], usual[" "]):
        return " "
    return plausible[0]


def _mixes_spaces(by_tabs: list[list[str]], by_spaces: list[list[str]], width: int) -> bool:
    """Whether tabs only help to line up columns: spaces divide all lines alike, and tabs unevenly or not fully."""
    tabbed = [n for n, row in enumerate(by_tabs) if len(row) > 1]
    if any(len(by_spaces[n]) != width for n in tabbed):
        return False
    table = [n for n, row in enumerate(by_spaces) if len(row) == width and n >= tabbed[0]]
    is_uneven = len({"\t".join(by_tabs[n]).rstrip().count("\t") for n in table if n <= tabbed[-1]}) > 1
    return is_uneven or any(_SPACED_FIELDS.search(cell.strip()) for n in table for cell in by_tabs[n])


def _unpadded(text: str, separator: str) -> str:
    """Without the spaces that line up columns or precede a quoted value. R writes a quotation mark in one as \\"."""
    if separator == " ":
        text = re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]++(?=[\r\n]|\Z)", "", text)
        padding = r'(?<!\S)("(?:\\"|""|[^"])*")(?!\S)|[ \t]{2,}|\t'
        return re.sub(padding, lambda found: re.sub(r'\\"(?!$)', '""', found[1]) if found[1] else " ", text)
    if '"' in text and f"{separator} " in text and ' "' in text:
        return re.sub(rf"(?<![^{re.escape(separator)}\r\n]) *({_QUOTED})", r"\1", text)
    return text


def _parse(text: str, separator: str, width: int, skip: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """The grid, and each record's number of fields, by the line on which it starts. Most are `width` wide."""
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - skip - 1] = row.text
        return "skip"

    def records(text: str, width: int, skip: int = 0) -> pd.DataFrame:
        check_size(lines, width)
        names, content = [str(place) for place in range(width)], text.encode()
        whole = min(len(content) + 1, 2**30)  # and in one thread, since only then does Arrow number the rows
        return csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(use_threads=False, block_size=whole, skip_rows=skip, column_names=names),
            parsing,
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        ).to_pandas()

    parsing = csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True)
    parsing.invalid_row_handler = set_aside
    lines = (text.count("\n", 0, -1) or text.count("\r", 0, -1)) + 1 - skip
    grid = records(text, width, skip)
    widths = np.full(len(grid) + sum(map(len, others.values())), width)
    if others:
        parts = [records("\n".join(rows.values()), count).set_axis(list(rows)) for count, rows in others.items()]
        for part in parts:
            widths[part.index] = part.shape[1]
        grid = pd.concat([grid.set_axis(np.flatnonzero(widths == width)), *parts]).sort_index().fillna("")
    starts = pd.RangeIndex(skip + 1, skip + 1 + len(grid))
    if len(grid) != lines:
        breaks = sum(cells.str.count("\r\n?|\n").to_numpy() for _, cells in grid.items())
        starts = starts + np.cumsum(breaks) - breaks
    return grid.set_axis(starts), pd.Series(widths, starts)


def _check_quotes(text: str, separator: str, starts: pd.Index) -> None:
    """Stray quotation marks pass, as in a spreadsheet, unless one swallows the lines after it."""
    if isinstance(starts, pd.RangeIndex) or '"' not in text:
        return
    lines, mark = _LINE.findall(text), re.escape(separator)
    field = rf'(?:{_QUOTED} *|[^"{mark}\r\n][^{mark}\r\n]*|)'
    record = re.compile(rf"{field}(?:{mark}{field})*\s*")
    for start, end in zip(starts, [*starts[1:], len(lines) + 1], strict=True):
        if end - start > 1 and not record.fullmatch("".join(lines[start - 1 : end - 1])):
            raise DataError(
                f"line {start} opens a quotation mark and does not close it. Remove it, or quote the whole value "
                'and write the mark twice, as in """12 inch".'
            )


def _lined_up(
    grid: pd.DataFrame, widths: pd.Series, header: int, lines: list[str], separator: str, options: DataSpec
) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    """Leave out row names, refuse values that stand beyond the header, and report rows that may have shifted."""
    filled = grid.apply(as_text).notna()
    body = widths[filled.any(axis="columns")].drop([header, *options.skip_rows], errors="ignore")
    named = len(options.columns) or widths[header]
    if header and len(body) and (body == named + 1).all() and filled.iloc[:, named].any():
        names, first_line = grid.loc[body.index, "0"], "".join(lines[body.index[0] - 1 :][:1])
        is_plain = first_line.startswith('"') or names.tolist() == [str(n + 1) for n in range(len(names))]
        may_be = separator != "," and not names.str.fullmatch(r"-?\d*[.,]\d+").all()
        if named > 1 and names.is_unique and (is_plain or may_be):
            grid.loc[header] = grid.loc[header].shift(fill_value="")
            return grid, () if is_plain else (finding("note", "ragged-rows.names"),)
    if len(beyond := body[filled.iloc[:, named:].any(axis="columns")[body.index]]):
        expected = "`data.columns` names" if options.columns else f"the header on line {header} has"
        raise DataError(
            f"line {beyond.index[0]} has {beyond.iloc[0]} fields, but {expected} {named}. Quote any value that holds "
            f"{separator!r}, or set `data.separator`, `data.header_row` or `data.skip_rows`."
        )
    body = body[body > 1]
    fields = max(mode(body) if len(body) else 0, len(options.columns) or np.flatnonzero(filled.loc[header])[-1] + 1)
    odd = body.index[body != fields]
    ragged = finding("warning", "ragged-rows", count=len(odd), fields=int(fields), lines=listing(odd))
    return grid, (ragged,) if len(odd) else ()
