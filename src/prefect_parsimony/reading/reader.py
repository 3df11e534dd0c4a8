"""The one reader: a source in, a typed table out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import RECORDED_FORMAT, Cells, match_headers, reworded
from prefect_parsimony.reading.columns import ColumnReader
from prefect_parsimony.reading.fingerprint import fingerprint
from prefect_parsimony.reading.layout import lacks_header
from prefect_parsimony.reading.sources import Data, read_cells
from prefect_parsimony.reading.table import Column, Request, Table
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.data import ColumnReading, Source
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.spec.data import DataSpec


def read_raw(options: DataSpec, folder: Path, data: Data = None) -> pd.DataFrame:
    """Every column with its cells as found, in the rows that `read_table` gives."""
    return read_cells(options, folder, data)[0].frame


def read_table(options: DataSpec, request: Request, folder: Path, data: Data = None) -> Table:
    """`data` overrides `options.source`. A relative `data` starts at the working directory, the source at `folder`."""
    return type_cells(*read_cells(options, folder, data, request.response), options, request)


def type_cells(cells: Cells, location: str, options: DataSpec, request: Request) -> Table:
    places = _places(cells, request)
    reader = ColumnReader(cells, options, request)
    columns = {name: reader.read(name, cells.frame.iloc[:, place]) for name, place in places.items()}
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, cells.frame.index, copy=False)
    read = [_reading(name, cells.frame.columns[places[name]], column) for name, column in columns.items()]
    if request.columns and not places.keys() & request.columns and lacks_header(cells):
        cells = replace(cells, findings=(finding("refusal", "missing-column.no-header"), *cells.findings))
    source = Source(location=location, format=cells.format, how=cells.how, fingerprint=fingerprint(frame), columns=read)
    strays = {name: column.strays for name, column in columns.items() if len(column.strays)}
    findings = chain(_with_examples(cells, columns, options), *(column.findings for column in columns.values()))
    others = sorted(set(range(cells.frame.shape[1])) - set(places.values()))
    unused = cells.frame.iloc[:, others] if RECORDED_FORMAT.get() > 2 else None
    headers = tuple(filter(None, cells.frame.columns))
    return Table(frame, headers, source, strays, tuple(findings), dict(cells.skipped), unused)


def _places(cells: Cells, request: Request) -> dict[str, int]:
    """The position of each column to type, in the source's order."""
    headers = list(cells.frame.columns)
    others = [header for header in headers if header not in cells.index] if request.everything else []
    matches = match_headers(request.columns, headers)
    taken = {place for places in matches.values() for place in places}
    matches = match_headers(others, ["" if place in taken else h for place, h in enumerate(headers)]) | matches
    for name, (first, *rest) in matches.items():
        if not all(cells.frame.iloc[:, first].equals(cells.frame.iloc[:, place]) for place in rest):
            raise DataError(
                f"The columns at positions {listing(place + 1 for place in (first, *rest))} are all named {name}, "
                "and their values differ. Give each its own name in the source."
            )
    return dict(sorted(((name, places[0]) for name, places in matches.items()), key=lambda pair: pair[1]))


def _reading(name: str, header: str, column: Column) -> ColumnReading:
    missing = int(pd.isna(column.values.array).sum()) - len(column.strays)
    levels = len(column.values.cat.categories) if column.kind == "label" else None
    return ColumnReading(name=name, header=header, kind=column.kind, missing=missing, levels=levels, how=column.how)


def _with_examples(cells: Cells, columns: dict[str, Column], options: DataSpec) -> Iterator[Finding]:
    """A guessed encoding is shown on headers and on the labels in use, but for those that name a row or a group."""
    for found in cells.findings:
        if found.code == "encoding-guessed":
            shown = (c for name, c in columns.items() if c.kind == "label" and name not in (options.id, options.group))
            texts = chain(cells.frame.columns, *(column.values.cat.categories for column in shown))
            example = listing(islice((text[:40] for text in texts if not text.isascii()), 3))
            yield reworded(found, "encoding-guessed", example=example) if example else found
        else:
            yield found
