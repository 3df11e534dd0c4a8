"""The one reader: a source in, a typed table out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from prefect_parsimony.data.reading.cells import Cells, match_headers, reworded
from prefect_parsimony.data.reading.columns import ColumnReader
from prefect_parsimony.data.reading.fingerprint import fingerprint
from prefect_parsimony.data.reading.layout import lacks_header
from prefect_parsimony.data.reading.sources import Data, read_cells
from prefect_parsimony.data.reading.table import Request, Table, TypedColumn
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.data import ColumnReading, Source
from prefect_parsimony.schema.spec.data import DataSpec, parts_of

UNNAMED_DATES = "date"


def read_raw(options: DataSpec, folder: Path, data: Data = None) -> pd.DataFrame:
    """Every column with its cells as found, in the rows that `read_table` gives."""
    return read_cells(options, folder, data)[0].frame


def read_table(options: DataSpec, request: Request, folder: Path, data: Data = None) -> Table:
    """`data` overrides `options.source`. A relative `data` starts at the working directory, the source at `folder`."""
    return type_cells(*read_cells(options, folder, data, request.response), options, request)


def type_cells(cells: Cells, location: str, options: DataSpec, request: Request) -> Table:
    if UNNAMED_DATES in request.columns:
        cells = with_dates_named(cells, options)
    parts = _parts(cells, options, request)
    places = _places(cells, request, {str(options.time): list(parts.values())} if parts else {})
    reader = ColumnReader(cells, options, request)
    columns = {
        name: reader.joined(name, {part: cells.frame.iloc[:, at] for part, at in parts.items()})
        if parts and name == options.time
        else reader.read(name, cells.frame.iloc[:, place])
        for name, place in places.items()
    }
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, cells.frame.index, copy=False)
    written = {name: cells.frame.columns[place] for name, place in places.items()}
    written |= {str(options.time): ", ".join(parts)} if parts else {}
    read = [_reading(name, written[name], column) for name, column in columns.items()]
    if request.columns and not places.keys() & request.columns and lacks_header(cells):
        cells = replace(cells, findings=(finding("refusal", "missing-column.no-header"), *cells.findings))
    source = Source(location=location, format=cells.format, how=cells.how, fingerprint=fingerprint(frame), columns=read)
    strays = {name: column.strays for name, column in columns.items() if len(column.strays)}
    findings = chain(_with_examples(cells, columns, options), *(column.findings for column in columns.values()))
    others = sorted(set(range(cells.frame.shape[1])) - {*places.values(), *parts.values()})
    unused = None if before_format(3) else cells.frame.iloc[:, others]
    headers = tuple(filter(None, cells.frame.columns))
    return Table(frame, headers, source, strays, tuple(findings), dict(cells.skipped), unused)


def with_dates_named(cells: Cells, options: DataSpec) -> Cells:
    """Dates under an empty header, as pandas and R save an index, are called `date` unless another column is."""
    headers = list(cells.frame.columns)
    if "" not in headers or match_headers([UNNAMED_DATES], headers):
        return cells
    place = headers.index("")
    reader = ColumnReader(cells, options.model_copy(update={"dates": (UNNAMED_DATES,)}), Request(()))
    with suppress(DataError):  # dates that are ambiguous are dates all the same
        column = reader.read(UNNAMED_DATES, cells.frame.iloc[:, place])
        if column.kind != "date" or column.values.count() <= len(column.strays):
            return cells
    headers[place] = UNNAMED_DATES
    return replace(cells, frame=cells.frame.set_axis(headers, axis="columns"))


def _parts(cells: Cells, options: DataSpec, request: Request) -> dict[str, int]:
    """The positions of the columns that make the time. A table may hold the time itself instead."""
    wanted, headers = parts_of(options.time) if options.time in request.columns else (), list(cells.frame.columns)
    found = match_headers(wanted, headers)
    if not (absent := [part for part in wanted if part not in found]):
        return {part: found[part][0] for part in wanted}
    if found and not match_headers([str(options.time)], headers):
        hint = suggestion(absent[0], headers)
        raise DataError(f"The time is made of {listing(wanted)}, and the data lack {listing(absent)}.{hint}")
    return {}


def _places(cells: Cells, request: Request, joined: dict[str, list[int]]) -> dict[str, int]:
    """The position of each column to type, in the source's order. A `joined` one stands where its first part does."""
    headers = list(cells.frame.columns)
    hidden = {*cells.index, *joined, *(headers[place] for places in joined.values() for place in places)}
    others = [header for header in headers if header not in hidden] if request.everything else []
    matches = match_headers(request.columns, headers) | {name: places[:1] for name, places in joined.items()}
    taken = {place for places in matches.values() for place in places}
    matches = match_headers(others, ["" if place in taken else h for place, h in enumerate(headers)]) | matches
    for name, (first, *rest) in matches.items():
        if not all(cells.frame.iloc[:, first].equals(cells.frame.iloc[:, place]) for place in rest):
            raise DataError(
                f"The columns at positions {listing(place + 1 for place in (first, *rest))} are all named {name}, "
                "and their values differ. Give each its own name in the source."
            )
    return dict(sorted(((name, places[0]) for name, places in matches.items()), key=lambda pair: pair[1]))


def _reading(name: str, header: str, column: TypedColumn) -> ColumnReading:
    missing = int(pd.isna(column.values.array).sum()) - len(column.strays)
    levels = len(column.values.cat.categories) if column.kind == "label" else None
    return ColumnReading(name=name, header=header, kind=column.kind, missing=missing, levels=levels, how=column.how)


def _with_examples(cells: Cells, columns: dict[str, TypedColumn], options: DataSpec) -> Iterator[Finding]:
    """A guessed encoding is shown on headers and on the labels in use, but for those that name a row or a group."""
    for found in cells.findings:
        if found.code == "encoding-guessed":
            shown = (c for name, c in columns.items() if c.kind == "label" and name not in (options.id, options.group))
            texts = chain(cells.frame.columns, *(column.values.cat.categories for column in shown))
            example = listing(islice((text[:40] for text in texts if not text.isascii()), 3))
            yield reworded(found, "encoding-guessed", example=example) if example else found
        else:
            yield found
