"""The spec's `monotone`, checked against the table and given to the entries' models."""

from dataclasses import replace

import pandas as pd

from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines.directions import HoldsDirections
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.entries import Entry

_SIGNS = {"increasing": 1, "decreasing": -1}


def with_directions(spec: Spec, table: Table, target: Target, entries: list[Entry]) -> list[Entry]:
    """A benchmark stays free, unless an average takes it in. Raises `SpecError`."""
    if not spec.monotone:
        return entries
    _check(spec, table, target, entries)
    directions = tuple(sorted((name, _SIGNS[word]) for name, word in spec.monotone.items()))
    averaged = {name for entry in entries for name in entry.spec.own_keys.references()}

    def directed(entry: Entry) -> Entry:
        model = replace(entry.model, directions=directions)
        is_free = model.is_benchmark and averaged.isdisjoint(
            [entry.spec.name, *spec.candidates[entry.position].aliases]
        )
        if is_free or not model.directions_in_use:
            return entry
        return replace(
            entry, model=model.engine.directed(model) if isinstance(model.engine, HoldsDirections) else model
        )

    return list(map(directed, entries))


def _check(spec: Spec, table: Table, target: Target, entries: list[Entry]) -> None:
    if target.classes and not target.ordered:
        raise SpecError(f"monotone: the classes of {spec.response} have no order to rise in. Give them one by `order`.")
    used = {column.name for entry in entries for column in entry.model.columns}
    for name in spec.monotone:
        if name not in used:
            hint = " Add it to a formula." if name in table.headers else suggestion(name, used)
            raise SpecError(f"monotone: no candidate has a predictor {name!r}.{hint}")
        if name in table.frame and isinstance(table.frame[name].dtype, pd.CategoricalDtype):
            raise SpecError(
                f"monotone: {name} holds labels, which have no order. Give it as numbers, without factor()."
            )
