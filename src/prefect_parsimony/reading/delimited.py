"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, tee, zip_longest

import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import Cells
from prefect_parsimony.reading.layout import TOP_ROWS, cut_table, find_header
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.spec.data import DataSpec

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_CHARACTERS = 20_000

Records = dict[int, list[str]]
"""The fields of each record, by the line on which it starts."""


def read_delimited(text: str, options: DataSpec) -> Cells:
    separator = options.separator or _detect_separator(text, options.header_row or 1)
    top = dict(islice(_records(text, separator), max(TOP_ROWS, options.header_row or 0)))
    header = find_header(_grid(top), options)
    grid = _regular_grid(text, separator, header, len(top[header]))
    findings: tuple[Finding, ...] = ()
    if grid is None:
        records = {line: fields for line, fields in _records(text, separator) if line >= header}
        if _has_row_names(records, header):
            records[header].insert(0, "")
        findings = _check_widths(records, header, separator, options)
        grid = _grid(records)
    cells = cut_table(grid, header, options, "csv")
    return replace(cells, how={"separator": separator} | cells.how, findings=cells.findings + findings)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _detect_separator(text: str, first_line: int) -> str:
    lines = list(islice(_lines(text), first_line - 1, first_line + TOP_ROWS))
    longest = max(map(len, lines), default=1)
    sample = "".join(lines[: max(5, _SAMPLE_CHARACTERS // longest)])[: 5 * _SAMPLE_CHARACTERS].replace("\0", "")
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    except clevercsv.Error:
        dialect = None
    if dialect is None:
        raise DataError('its lines do not show what separates the fields. Set `data.separator`, for example ",".')
    widths = {len(line.split()) for line in lines[1:] if line.strip()}
    return str(dialect.delimiter or (" " if len(widths) == 1 and widths != {1} else ","))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Stray quotation marks pass, as in a spreadsheet, unless one swallows the lines after it."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    lines, again = tee(_lines(text) if separator != " " else (line.strip() + "\n" for line in _lines(text)))
    reader = parse(lines)
    line = 1
    for fields in reader:
        spanned = list(islice(again, reader.line_num + 1 - line))
        if len(spanned) > 1:
            try:
                next(parse(spanned, strict=True))
            except csv.Error:
                raise DataError(
                    f"line {line} opens a quotation mark and does not close it. Remove it, or quote the whole value "
                    'and write the mark twice, as in """12 inch".'
                ) from None
        yield line, fields
        line += len(spanned)


def _grid(records: Records) -> pd.DataFrame:
    columns = zip_longest(*records.values(), fillvalue="")
    return pd.DataFrame(dict(enumerate(columns)), index=list(records), dtype="str")


def _regular_grid(text: str, separator: str, header: int, width: int) -> pd.DataFrame | None:
    """The grid by Arrow's far faster parser, provided that each line from the header on is one record of `width`."""
    quoted = '"' in text
    if separator == " " or (quoted and f'{separator} "' in text):
        return None
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=header - 1),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow lets an unclosed quotation mark swallow the lines after it.
    if quoted and header - 1 + len(table) != text.count("\n", 0, -1) + 1:
        return None
    return table.to_pandas().set_axis(pd.RangeIndex(header, header + len(table)))


def _has_row_names(records: Records, header: int) -> bool:
    """R's write.table numbers the rows in a first field that the header lacks."""
    width = len(records[header]) + 1
    rows = [fields for line, fields in records.items() if line > header and fields]
    are_numbered = all(len(fields) == width and fields[0] == str(number) for number, fields in enumerate(rows, 1))
    return width > 2 and are_numbered and any(fields[-1].strip() for fields in rows)


def _check_widths(records: Records, header: int, separator: str, options: DataSpec) -> tuple[Finding, ...]:
    """Refuse values that stand beyond the header, and report other rows whose fields may have shifted."""
    named = len(records[header])
    body = {line: fields for line, fields in records.items() if line > header and line not in options.skip_rows}
    for line, fields in body.items():
        if any(map(str.strip, fields[named:])):
            raise DataError(
                f"line {line} has {len(fields)} fields, but the header on line {header} has {named}. Quote any value "
                f"that holds {separator!r}, or set `data.separator`, `data.header_row` or `data.skip_rows`."
            )
    widths = {line: len(fields) for line, fields in body.items() if len(fields) > 1 and any(map(str.strip, fields))}
    usual = Counter(widths.values()).most_common(1)[0][0] if widths else named
    expected = max(usual, max(place for place, name in enumerate(records[header], 1) if name.strip()))
    odd = [line for line, width in widths.items() if width != expected]
    return (finding("warning", "ragged-rows", count=len(odd), fields=expected, lines=listing(odd)),) if odd else ()
