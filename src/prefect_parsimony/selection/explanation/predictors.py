"""The columns that a model predicts from, as a reader thinks of them."""

from collections.abc import Iterator
from typing import NamedTuple

from prefect_parsimony.data.formulas.terms import Block, columns_in
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.formula.expressions import Column


class Predictor(NamedTuple):
    name: str
    lagged: bool
    columns: tuple[Column, ...]
    """One, or all the lags of one."""
    grouping: bool = False


def blocks_in_use(model: Model) -> Iterator[Block]:
    """Without the terms that a penalty removed."""
    if model.parts:
        yield from (block for part in model.parts for block in blocks_in_use(part))
        return
    left = set(model.terms)
    yield from (block for block in model.blocks if block.term.label in left)
    yield from model.other_blocks


def group_columns(model: Model) -> set[str]:
    """Those whose labels name a random term's groups, and must not be shown."""
    return {column.name for block in blocks_in_use(model) if block.grouping for column in block.term.columns}


def predictors_of(model: Model) -> list[Predictor]:
    groups, found = group_columns(model), dict[tuple[str, bool], list[Column]]()
    for column in columns_in(tuple(blocks_in_use(model))):
        found.setdefault((column.name, column.lag > 0), []).append(column)
    return [Predictor(name, lagged, tuple(own), name in groups) for (name, lagged), own in sorted(found.items())]


def predictor_columns(model: Model) -> list[Column]:
    """Without those that name groups."""
    return [column for predictor in predictors_of(model) if not predictor.grouping for column in predictor.columns]
