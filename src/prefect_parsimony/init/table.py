"""The table as `init` reads it, which is how a run of its spec will."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from prefect_parsimony.data.reading.cells import Cells, match_headers
from prefect_parsimony.data.reading.columns import ColumnReader, TypedColumn
from prefect_parsimony.data.reading.layout import lacks_header
from prefect_parsimony.data.reading.reader import with_dates_named
from prefect_parsimony.data.reading.sources import Data, read_cells
from prefect_parsimony.data.reading.table import Request
from prefect_parsimony.init import dating
from prefect_parsimony.schema.errors import DataError, SpecError, suggestion
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec.data import DataSpec, JoinedName, parts_of


@dataclass(frozen=True)
class Reading:
    response: str
    outcome: TypedColumn
    given: dict[str, str]
    """The columns that the user named, by role, as the table spells them; and a time that several columns make."""
    columns: dict[str, TypedColumn]
    """Every other column that can be read and named, in the table's order."""
    unusable: dict[str, str]
    """Why each of the rest cannot."""
    as_labels: Callable[[str], TypedColumn]
    """A column as `data.categorical` would have it read."""
    dates: list[str]
    """The dates that a run takes for such only as its time, or under `data.dates`."""


def read(data: Data, response: str, options: DataSpec, given: dict[str, str], forecasts: bool = False) -> Reading:
    cells = with_dates_named(read_cells(options, Path.cwd(), data, response)[0], options)
    headers = list(cells.frame.columns)
    response, given = _header(cells, response), {role: _header(cells, name, role) for role, name in given.items()}
    named = [response, *(part for name in given.values() for part in parts_of(name) or [name])]
    if len(set(named)) < len(named):
        flags = listing(f"--{role}" for role in given)
        raise SpecError(f"The response and {flags} each need a column of their own.")
    reader = ColumnReader(cells, options, Request((), response=response))
    outcome = reader.read(response, cells.frame.iloc[:, headers.index(response)])
    time, columns, unusable, dates = given.get("time"), {}, {}, []
    is_sought = forecasts and not time
    for place, name in enumerate(headers):
        if headers.count(name) > 1 or "`" in name:
            unusable[name] = "a formula cannot name it"
        elif name and name != response:
            own = cells.frame.iloc[:, place]
            try:
                columns[name] = plain = (reader.time if name == time else reader.read)(name, own)
                if name not in named and dating.may_be_dates(plain, is_sought=is_sought):
                    dated = reader.time(name, own)
                    if dating.are_dates(name, plain, dated, is_sought=is_sought):
                        columns[name] = dated
                        dates.append(name)
            except DataError as error:
                if name in named:
                    raise
                if name not in columns or (forecasts and dating.may_be_dates(plain, is_sought=False)):
                    columns.pop(name, None)
                    unusable[name] = str(error).rstrip(".")
    joined: tuple[str, TypedColumn] | None
    if time and (parts := parts_of(time)):
        joined = time, reader.joined(time, {part: cells.frame[part] for part in parts})
    else:
        free = {name: column for name, column in columns.items() if name not in named or name == time}
        joined = dating.joined_time(free, cells.frame, reader, is_sought=forecasts)
    if joined and (time is None or time in (joined[0], *parts_of(joined[0]))):
        given["time"] = joined[0]
        # Outside a forecast a month or an hour stays a predictor, since the time's own terms may lack its cycle.
        taken = parts_of(joined[0])[: None if forecasts else 1]
        columns = {name: column for name, column in columns.items() if name not in taken} | dict([joined])
    return Reading(
        response, outcome, given, columns, unusable, lambda name: reader.labels(name, cells.frame[name]), dates
    )


def _header(cells: Cells, name: str, role: str | None = None) -> str:
    headers = list(cells.frame.columns)
    if found := match_headers([name], headers):
        return str(headers[found[name][0]])
    if role == "time" and "," in name:
        return JoinedName.of([_header(cells, part) for part in name.split(",")])
    lacks_names = " If the file has no header, name its columns with --columns."
    hint = lacks_names if lacks_header(cells) else suggestion(name, headers)
    raise SpecError(f"There is no column {name!r}. The columns are {listing(headers, 30)}.{hint}")
