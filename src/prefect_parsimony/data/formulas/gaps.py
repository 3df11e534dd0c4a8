"""Gaps in the columns behind a factor of numbers: each takes the training median, and a flag marks its rows."""

from collections.abc import Mapping

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints, Labels, Values
from prefect_parsimony.data.formulas.bases import Learned
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.tallies import LEAST, TallyCells, cells_of, one_sided
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.schema.formula.expressions import Column, Expression, columns_of, key_of, unguarded_columns
from prefect_parsimony.schema.formula.tokens import quote

FLAG = "flag of "


def gaps_in(values: Values) -> Flags:
    """An infinite number is a gap too."""
    return values.codes < 0 if isinstance(values, Labels) else ~np.isfinite(values)


def outcomes_for(block: Block, subject: Expression, values: Values, outcomes: Ints | None) -> Ints | None:
    """Those that settle whether a column's or a factor's gaps get a mark. Unmarked gaps count as one-sided."""
    if outcomes is None or not block.can_separate:
        return None
    return np.where(gaps_in(values), LEAST, outcomes) if key_of(subject) in block.unmarked else outcomes


def gap_cells(block: Block, column: Column, values: Values, outcomes: Ints | None) -> TallyCells:
    """For a tally of the rows without a gap and of those with one."""
    return cells_of(gaps_in(values), outcomes_for(block, column, values, outcomes))


def has_flag(tally: Ints) -> Flags:
    """From the tally of `gap_cells`, or a stack of them. A flag that separates has no estimate."""
    return np.asarray(~one_sided(tally).any(axis=-1))


def flag_key(column: Column) -> str:
    return f"{FLAG}{key_of(column)}"


def spell(column: Column) -> str:
    return f"lag({quote(column.name)}, {column.lag})" if column.lag else quote(column.name)


def filled(expression: Expression, columns: Mapping[Column, Values], learned: dict[str, Learned]) -> Floats:
    """The factor on every row. Where a function has no finite value even so, it takes its training mean."""
    if isinstance(expression, Column):
        return np.asarray(fill(expression, columns[expression], learned))
    values = on_filled_columns(expression, columns, learned)
    finite, key = np.isfinite(values), f"mean({key_of(expression)})"
    if key not in learned:
        shares = np.where(finite, values, 0) / np.maximum(finite.sum(axis=0), 1)
        learned[key] = {"value": shares.sum(axis=0).tolist()}
    return values if finite.all() else np.where(finite, values, learned[key]["value"])


def on_filled_columns(expression: Expression, columns: Mapping[Column, Values], learned: dict[str, Learned]) -> Floats:
    """Whatever `learned` lacks is learned from these rows. A column that the factor tests for gaps keeps them."""
    own = {column: columns[column] for column in columns_of(expression)}
    for column in unguarded_columns(expression):
        own[column] = fill(column, own[column], learned)
    return np.asarray(Evaluator(own, learned).factor(expression))


def fill(column: Column, values: Values, learned: dict[str, Learned]) -> Values:
    """Labels inside arithmetic, as in `I(x * (g == "a"))`, can have no level of their own, and take the commonest."""
    gaps, key = gaps_in(values), f"fill({key_of(column)})"
    whole = not np.count_nonzero(gaps)
    if key not in learned:
        learned[key] = {"value": _typical(values if whole else values[~gaps])}
    if whole:
        return values
    value = learned[key]["value"]
    if not isinstance(values, Labels):
        return np.where(gaps, value, values)
    names = tuple(dict.fromkeys([*values.names, value]))
    return Labels(np.where(gaps, names.index(value), values.codes), names)


def _typical(values: Values) -> float | str:
    if isinstance(values, Labels):
        return values.names[np.bincount(values.codes).argmax()] if len(values.codes) else "false"
    return median(values)


def median(values: Floats) -> float:
    """Zero for no values. Every fit takes one for each column, and np.median is several times slower."""
    if not len(values):
        return 0.0
    half = len(values) // 2
    parted = np.partition(values, half)
    return float(parted[half] if len(values) % 2 else parted[:half].max() / 2 + parted[half] / 2)
