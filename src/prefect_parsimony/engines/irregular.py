"""The folds whose training rows would teach a design something else than all the rows do."""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints, Labels, Values
from prefect_parsimony.data.formulas import gaps, levels
from prefect_parsimony.data.formulas.design import label_factors, users_of
from prefect_parsimony.data.formulas.tallies import TallyCells, cells_of, tally
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.formula.expressions import SPLINES, Call, Expression, columns_of, unguarded_columns, walk


def irregular_folds(blocks: tuple[Block, ...], sample: Sample, folds: Folds) -> Flags:
    """In every other fold, each block spans the same columns as it does in the design of all rows.

    The columns themselves may differ: beside its flag, a gap can be filled with any value.
    """
    irregular = np.full(folds.sizes.shape, any(block.learns_its_span for block in blocks))
    if irregular.all():
        return irregular
    labels = label_factors(blocks, sample.columns)
    outcomes = sample.target.outcomes(sample) if any(block.can_separate for block in blocks) else None
    users = users_of(blocks)
    for expression, values in labels.items():
        own = gaps.outcomes_for(users[expression], expression, values, outcomes)
        irregular |= _other_levels(values, levels.fewest_rows(users[expression], expression), own, folds)
    for block in blocks:
        for factor in block.term.factors:
            if block.fills and factor.expression not in labels:
                irregular |= _other_filling(block, factor.expression, sample, outcomes, folds)
    return irregular


def relearns(block: Block, sample: Sample, folds: Folds) -> bool:
    """Whether some fold may give the block other columns, and not only another span. A penalty depends on them."""
    calls = [node for factor in block.term.factors for node in walk(factor.expression) if isinstance(node, Call)]
    if any(call.function in ("scale", "poly", *SPLINES) and not call.option("raw") for call in calls):
        return True
    columns = [sample.columns[column] for column in block.term.columns]
    is_labelled = [isinstance(values, Labels) for values in columns]
    if not calls and all(is_labelled):
        return bool(irregular_folds((block,), sample, folds).any())
    if block.fills and any(gaps.gaps_in(values).any() for values in columns):
        return True
    return bool((calls or any(is_labelled)) and irregular_folds((block,), sample, folds).any())


def _other_levels(labels: Labels, fewest: int, outcomes: Ints | None, folds: Folds) -> Flags:
    groups = levels.groups_of(labels)
    rows = np.bincount(groups, minlength=len(labels.names) + 1)
    if fewest == 1 and not rows[-1]:
        return folds.unseen(labels)[0]
    # A label that is rare among all rows is so in every fold, and these share the last group.
    common = np.flatnonzero(rows[:-1] >= fewest)
    place = np.full(len(rows), len(common) + 1)
    place[common], place[-1] = np.arange(len(common)), len(common)
    cells, size = cells_of(place[groups], outcomes), len(common) + 2
    whole = tally(cells, size)
    moved = levels.homes(_training_tallies(cells, size, folds), fewest) != levels.homes(whole, fewest)
    return np.asarray(moved[..., whole.any(axis=1)].any(axis=-1))


def _other_filling(
    block: Block, expression: Expression, sample: Sample, outcomes: Ints | None, folds: Folds
) -> Flags | bool:
    holes = {column: gaps.gaps_in(sample.columns[column]) for column in columns_of(expression)}
    if not any(rows.any() for rows in holes.values()):
        return False
    parts = expression.arguments if isinstance(expression, Call) and expression.function == "lags" else (expression,)
    is_simple = len(block.term.factors) == 1 and all(len(set(columns_of(part))) == 1 for part in parts)
    irregular, absorbed = np.zeros(folds.sizes.shape, dtype=bool), False
    for column in unguarded_columns(expression):
        if holes[column].any():
            cells = gaps.gap_cells(block, column, sample.columns[column], outcomes)
            flagged = gaps.has_flag(tally(cells, 2))
            irregular |= gaps.has_flag(_training_tallies(cells, 2, folds)) != flagged
            if not (absorbed := is_simple and bool(flagged)):
                irregular |= _other_median(sample.columns[column], folds)
    return irregular | (not absorbed and not np.isfinite(gaps.on_filled_columns(expression, sample.columns, {})).all())


def _other_median(values: Values, folds: Folds) -> Flags | bool:
    """It stays where under half of the training values lie on either side of it, as often in a column with ties."""
    if isinstance(values, Labels):
        return True
    finite = np.isfinite(values)
    middle = gaps.median(values[finite])
    sides = np.select([~finite, values < middle, values > middle], [3, 0, 2], 1)
    below, at, above, _ = np.moveaxis(_training_tallies(cells_of(sides, None), 4, folds).sum(axis=-1), -1, 0)
    return np.asarray(2 * np.maximum(below, above) >= below + at + above)


def _training_tallies(cells: TallyCells, groups: int, folds: Folds) -> Ints:
    """Shaped (repeat, fold, group, outcome)."""
    if folds.train_before is not None:
        before = [tally(TallyCells(cells.places[:stop], cells.outcomes), groups) for stop in folds.train_before]
        return np.array([before] * folds.repeats)
    places = (folds.assignment.astype(np.int64) + 1) * groups * cells.outcomes + cells.places
    tested = np.array([tally(TallyCells(row, cells.outcomes), (folds.count + 1) * groups) for row in places])
    tested = tested.reshape(folds.repeats, folds.count + 1, groups, cells.outcomes)
    return np.asarray(tally(cells, groups) - tested[:, 1:])
