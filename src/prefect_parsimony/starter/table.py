"""The table as `init` reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from prefect_parsimony.errors import DataError, SpecError, suggestion
from prefect_parsimony.reading.cells import match_headers
from prefect_parsimony.reading.columns import Column, ColumnReader
from prefect_parsimony.reading.layout import lacks_header
from prefect_parsimony.reading.sources import read_cells
from prefect_parsimony.reading.table import Request
from prefect_parsimony.record.messages import listing
from prefect_parsimony.spec.data import DataSpec


@dataclass(frozen=True)
class Reading:
    response: str
    outcome: Column
    given: dict[str, str]
    """The columns that the user named, by role, as the table spells them."""
    columns: dict[str, Column]
    """Every other column that can be read and named, in the table's order."""
    unusable: dict[str, str]
    """Why each of the rest cannot."""
    as_labels: Callable[[str], Column]
    """A column as `data.categorical` would have it read."""


def read(data: str, response: str, options: DataSpec, given: dict[str, str]) -> Reading:
    cells, _ = read_cells(options, Path.cwd(), data)
    headers = list(cells.frame.columns)

    def header_for(name: str) -> str:
        if found := match_headers([name], headers):
            return str(headers[found[name][0]])
        hint = (
            " If the file has no header, name its columns with --columns."
            if lacks_header(cells)
            else suggestion(name, headers)
        )
        raise SpecError(f"There is no column {name!r}. The columns are {listing(headers, 30)}.{hint}")

    response, given = header_for(response), {role: header_for(name) for role, name in given.items()}
    if len({response, *given.values()}) <= len(given):
        flags = listing(f"--{role}" for role in given)
        raise SpecError(f"The response and {flags} each need a column of their own.")
    reader = ColumnReader(cells, options, Request((), response=response))
    outcome = reader.read(response, cells.frame.iloc[:, headers.index(response)])
    columns, unusable = {}, {}
    for place, name in enumerate(headers):
        if headers.count(name) > 1 or "`" in name:
            unusable[name] = "a formula cannot name it"
        elif name and name != response:
            try:
                columns[name] = reader.read(name, cells.frame.iloc[:, place])
            except DataError as error:
                if name in given.values():
                    raise
                unusable[name] = str(error).rstrip(".")
    return Reading(response, outcome, given, columns, unusable, lambda name: reader.labels(name, cells.frame[name]))
