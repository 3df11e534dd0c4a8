"""The levels of a factor of labels: one for a missing label, one for the rare ones, and their order."""

from collections.abc import Iterable

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints, Labels
from prefect_parsimony.data.formulas.bases import Learned
from prefect_parsimony.data.formulas.tallies import cells_of, one_sided, tally
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.schema.formula.expressions import CONDITIONS, Call, Expression, key_of, walk

MISSING, OTHER = "(missing)", "(other)"


def strays_key(expression: Expression) -> str:
    return f"strays({key_of(expression)})"


def fewest_rows(block: Block, expression: Expression) -> int:
    """That a label needs for a level of its own. The outcomes of a condition and the intervals of cut() need one."""
    is_chosen = isinstance(expression, Call) and expression.function in ("cut", *CONDITIONS)
    return 1 if is_chosen else max(block.rare_labels, 1)


def takes_new_labels(block: Block, expression: Expression) -> bool:
    """Under filling a gap is always scored, so the TRUE of is.na() is too."""
    tests_gaps = any(isinstance(node, Call) and node.function == "is.na" for node in walk(expression))
    return block.rare_labels > 0 or (block.fills and tests_gaps)


def groups_of(labels: Labels) -> Ints:
    """Each row's place among the labels, which are followed by the missing label and by the pool of rare ones."""
    return np.where(labels.codes < 0, len(labels.names), labels.codes)


def homes(counts: Ints, fewest: int) -> Ints:
    """Per group of a tally, or of a stack of them, the group whose level it takes; -1 if there is none.

    A missing or pooled level that would separate has no estimate, and joins the commonest label.
    """
    rows = counts.sum(axis=-1)
    missing, pool = rows.shape[-1] - 2, rows.shape[-1] - 1
    own = rows >= fewest
    own[..., pool] = False
    pooled, labelled = (counts * ~own[..., None]).sum(axis=-2), rows * own
    labelled[..., missing] = 0
    commonest, has_label = labelled.argmax(axis=-1), labelled.any(axis=-1)
    pool_home = np.where(pooled.any(axis=-1), np.where(one_sided(pooled) & has_label, commonest, pool), -1)
    found = np.where(own, np.arange(pool + 1), pool_home[..., None])
    separates = own[..., missing] & one_sided(counts[..., missing, :]) & has_label
    found[..., missing] = np.where(separates, commonest, found[..., missing])
    return found


def learn(labels: Labels, fewest: int, outcomes: Ints | None) -> tuple[list[str], Learned]:
    """The levels; and whether there were gaps, the levels for missing and other labels, and each level's share."""
    names, total = (*labels.names, MISSING, OTHER), max(len(labels.codes), 1)
    rows = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1).tolist()
    if not rows[0] and all(count >= fewest or not count for count in rows):
        shares = {name: count / total for name, count in zip(labels.names, rows[1:], strict=True) if count}
        return list(shares), {"gaps": False, "missing": None, "other": None, "shares": shares}
    counts = tally(cells_of(groups_of(labels), outcomes), len(names))
    home, shares = homes(counts, fewest), {}
    sizes = np.bincount(home + 1, counts.sum(axis=1))[1:]
    for level in np.flatnonzero(sizes):
        shares[names[level]] = shares.get(names[level], 0.0) + float(sizes[level]) / total
    missing, other = (names[level] if level >= 0 else None for level in home[-2:])
    return list(shares), {"gaps": rows[0] > 0, "missing": missing, "other": other, "shares": shares}


def positions(labels: Labels, levels: list[str], strays: Learned) -> Ints:
    """Per row, its level; -1 if training gave it none."""
    known = {name: position for position, name in enumerate(levels)}
    other, missing = (known.get(strays.get(kind, ""), -1) for kind in ("other", "missing"))
    return np.asarray(np.array([*(known.get(name, other) for name in labels.names), missing])[labels.codes])


def indicators(block: Block, factor: int, labels: Labels, levels: list[str], strays: Learned) -> tuple[Floats, Flags]:
    """The columns of the block's factor at that position, and the rows that the block cannot place.

    A missing or new label that it allows for, and that training has no level for, takes each level's share.
    """
    codes, first = positions(labels, levels, strays), int(block.margins[factor])
    columns = (codes[:, None] == np.arange(first, max(len(levels), first + 1))).astype(float)
    unplaced = codes < 0
    if strays and unplaced.any():
        takes_new = takes_new_labels(block, block.term.factors[factor].expression)
        allowed = unplaced & np.where(labels.codes < 0, block.fills, takes_new)
        columns[allowed] = [strays["shares"][level] for level in levels[first:]] or 0.0
        unplaced &= ~allowed
    return columns, unplaced


def in_order(expression: Expression, levels: list[str]) -> list[str]:
    """As readers of coefficients expect them: sorted, with any reference first, and the made-up levels last."""
    function, subject = (expression.function, expression.arguments[0]) if isinstance(expression, Call) else ("", None)
    if function == "cut":
        return levels
    if function == "factor" and isinstance(subject, Call):
        ordered = in_order(subject, levels)
    else:
        made_up = [level for level in (MISSING, OTHER) if level in levels]
        ordered = [*_sorted(level for level in levels if level not in made_up), *made_up]
    reference = expression.option("ref") if isinstance(expression, Call) else None
    if isinstance(reference, int):
        reference = ordered[reference - 1] if reference <= len(ordered) else None
    return sorted(ordered, key=lambda level: level != reference)


def _sorted(names: Iterable[str]) -> list[str]:
    names = list(names)
    try:
        return sorted(names, key=float)
    except ValueError:
        return sorted(names, key=str.casefold)
