"""Reading the rows to predict for: in the training data's conventions, unless they show their own."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from prefect_parsimony.data.reading.cells import Cells, reworded
from prefect_parsimony.data.reading.dates import ISO
from prefect_parsimony.data.reading.reader import type_cells
from prefect_parsimony.data.reading.table import Request, Table, stray_facts
from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.timeline import span_of
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.schema.errors import DataError, SpecError, suggestion
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import DataSpec

OPTIONS = (
    *("sheet", "encoding", "separator", "header_row", "columns", "skip_rows"),
    *("decimal", "thousands", "date_format", "missing", "query"),
)
_DECIDED_IN_TRAINING = ("similar-labels", "label-looks-missing", "zero-padded")
_CONVENTIONS = {"decimal", "thousands", "date_format"}


def options_for(trained: DataSpec, given: Mapping[str, Any]) -> DataSpec:
    """Only a convention that is `given` now binds. Those of the training spec join what its reader settled."""
    for key in given:
        if key not in OPTIONS:
            raise SpecError(f"{key} is no reading option. They are {listing(OPTIONS, 20)}.{suggestion(key, OPTIONS)}")
    options = DataSpec.checked(trained.model_dump(exclude=_CONVENTIONS, exclude_defaults=True) | dict(given))
    return options.model_copy(update={"missing": tuple(dict.fromkeys((*trained.missing, *options.missing)))})


def as_options(message: str, spell: Callable[[str], str]) -> str:
    """Advice on a key of the spec as advice on the option that stands for it, since a prediction has no spec."""
    return re.sub(r"`data\.(\w+)`", lambda key: f"`{spell(key[1])}`" if key[1] in OPTIONS else key[0], message)


def request_for(document: Document) -> Request:
    kinds = document.kinds
    labels, numbers, dates = (frozenset(n for n in kinds if kinds[n] == kind) for kind in ("label", "number", "date"))
    return Request(tuple(kinds), False, labels, numbers, dates, document.job.response, _settled(document))


def typed(document: Document, cells: Cells, options: DataSpec) -> Table:
    table = type_cells(cells, "", options, request_for(document))
    for found in table.findings:
        if found.level == "refusal":
            raise DataError(found.message)
    for name, unit, trained in _other_units(document, table):
        if trained:
            raise DataError(f"{name} is in {unit}, but the model was fitted on {trained}. Convert it to {trained}.")
    for name, strays in table.strays.items():
        raise DataError(statement("mixed-column.predict", **stray_facts(name, strays)).message)
    return table


def warnings_of(document: Document, table: Table) -> Iterator[Finding]:
    for found in table.findings:
        if found.key in ("rows-skipped.footer", "rows-skipped.total", "rows-skipped.subtotal", "totals-row.inner"):
            yield reworded(found, "totals-row.predict")
        elif found.level == "warning" and found.code not in _DECIDED_IN_TRAINING:
            yield found
    for name, unit, _ in _other_units(document, table):
        yield finding("warning", "mixed-column.unit", column=name, unit=unit)


def _settled(document: Document) -> dict[str, dict[str, str]]:
    declared = {"decimal": document.reading.decimal_mark, "date_format": document.reading.date_format}
    known = {name: declared | document.how.get(name, {}) for name in document.kinds}
    for name in (name for name, kind in document.kinds.items() if kind == "date"):
        known[name].setdefault("timezone", "UTC" if _was_in_utc(document, name) else zones.OWN)
    return {name: {key: way for key, way in how.items() if way and way != ISO} for name, how in known.items()}


def _was_in_utc(document: Document, name: str) -> bool:
    """Formats 1 and 2 named no zone, and took times to UTC unless they were days."""
    if document.format_version > 2:
        return False
    days = document.ranges.get(name, ())
    if name != document.reading.time:
        return any(day % 1 for day in days)
    size, unit = span_of(document.reading.frequency or "observed")
    return (unit == "second" and size < 86_400) or any(day % 1 for day in (*days, document.seen.last_time or 0))


def _other_units(document: Document, table: Table) -> Iterator[tuple[str, str, str | None]]:
    """Each column with a unit that it did not have in training, that unit, and the one it had."""
    for column in table.source.columns:
        unit, trained = column.how.get("unit"), document.how.get(column.name, {}).get("unit")
        if unit and unit != trained:
            yield column.name, unit, trained
