"""Interactions of two terms, proposed only on evidence that the number of pairs tried cannot explain.

Pairs fall into three classes, by how many of their terms the model has. The classes share the level equally, and so do
the pairs of a class (Bonferroni), so the few pairs among found terms need less evidence than the many others. A pair
of many columns, as of two factors, is costly to test, so only the strongest few among found terms are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import r_factor_of
from prefect_parsimony.data.formulas.terms import Block, Term
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.working import JointFit, WorkingFit
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.search.guided import joint
from prefect_parsimony.selection.search.guided.climbing import Climber
from prefect_parsimony.selection.search.guided.columns import Columns
from prefect_parsimony.selection.search.guided.quadratic import Quadratic
from prefect_parsimony.selection.search.guided.surface import Linearised
from prefect_parsimony.selection.search.space import Moves, Space

LEVEL = 0.05
_TESTED = (24, 8, 8)  # by the number of the pair's terms that the model lacks
_MOST_COLUMNS, _ROWS_PER_COLUMN = 16, 10
_MOST_WIDE_COLUMNS, _ROWS_PER_WIDE_COLUMN, _WIDE_TESTED = 100, 100, 3
_ALIASED = 1e-7


@dataclass(frozen=True)
class ProposedTerm:
    block: Block
    width: int
    hurdle: float
    """What it must add to twice the log-likelihood."""


def possible_pairs(space: Space) -> Flags:
    """Flags above the diagonal, for main effects that may stand together and whose interaction is not a term yet."""
    terms = [block.term for block in space.whole.blocks]
    main = np.array([len(term.factors) == 1 and term.smoothed is None for term in terms], dtype=bool)
    pairs = np.triu(np.outer(main, main) & ~space.clashes, 1)
    users: dict[object, list[int]] = {}
    for place, term in enumerate(terms):
        if main[place]:
            for column in term.columns:
                users.setdefault(column, []).append(place)
        elif len(term.factors) == 2:
            pairs[np.ix_(space.needs[place], space.needs[place])] = False
    for places in users.values():
        pairs[np.ix_(places, places)] = False
    return pairs


def interaction(whole: Model, first: int, second: int) -> Block:
    one, other = whole.blocks[first], whole.blocks[second]
    return replace(one, term=Term((*one.term.factors, *other.term.factors)), margins=(True, True))


def propose(climber: Climber, member: Flags, pairs: Flags) -> list[ProposedTerm]:
    """Those of the pairs that the model's residuals call for, the strongest first."""
    space, surface = climber.space, climber.surface
    widths, strengths = surface.widths(), np.zeros((len(member), len(member)))
    if isinstance(surface, Linearised):
        paired = np.flatnonzero(pairs.any(axis=0) | pairs.any(axis=1))
        strengths[np.ix_(paired, paired)] = _strengths(surface, member, paired)
    usable = ~climber.barred[:-1]
    lacking, sizes = (~space.covered(member)).astype(int), np.outer(widths, widths)
    narrow = sizes <= np.clip(surface.rows // _ROWS_PER_COLUMN, 1, _MOST_COLUMNS)
    room = 0 if before_format(3) else min(surface.rows // _ROWS_PER_WIDE_COLUMN, _MOST_WIDE_COLUMNS)
    affordable = narrow | ((sizes <= room) & np.outer(1 - lacking, 1 - lacking).astype(bool))
    first, second = np.nonzero(np.pad(pairs, (0, len(member) - len(pairs))) & affordable & np.outer(usable, usable))
    classes = lacking[first] + lacking[second]
    counts, order = np.bincount(classes, minlength=3), np.argsort(-strengths[first, second], kind="stable")
    is_narrow = narrow[first, second][order]
    order = order[is_narrow | (np.cumsum(~is_narrow) <= _WIDE_TESTED)]
    known = {block.term.key for block in space.whole.blocks}
    tested = [
        pair
        for kind, most in enumerate(_TESTED)
        for pair in order[classes[order] == kind][:most].tolist()
        if interaction(space.whole, first[pair], second[pair]).term.key not in known
    ]
    if not tested:
        return []
    first, second = first[tested], second[tested]
    levels = LEVEL / np.count_nonzero(counts) / counts[classes[tested]]
    blocks = tuple(
        interaction(space.whole, one, other) for one, other in zip(first.tolist(), second.tolist(), strict=True)
    )
    if isinstance(surface, Linearised):
        p_values, freedom = _robust_tests(surface, member, space.covered(member), blocks, first, second)
    else:  # the hurdle alone guards them
        p_values, freedom = np.zeros(len(blocks)), widths[first] * widths[second]
    return [
        ProposedTerm(blocks[place], int(freedom[place]), float(special.chdtri(freedom[place], levels[place])))
        for place in np.argsort(p_values / levels, kind="stable")
        if p_values[place] < levels[place]
    ]


def _strengths(surface: Linearised, member: Flags, terms: Ints) -> Floats:
    """For all pairs of the terms at once, a rough score statistic of their centred products, as a normal deviate."""
    fit, columns = surface.working(member), surface.columns
    own = np.isin(columns.terms, terms)
    centred = columns.matrix[:, own]
    if isinstance(fit, JointFit):
        (weights, scores), scale = joint.whitened(fit), 1.0
    else:
        weights, scores = fit.weights, fit.scores[None]
        scale = fit.squares / len(weights)
    centred -= weights @ centred / weights.sum()
    squares = np.sum([((centred.T * each) @ centred) ** 2 for each in scores], axis=0)
    spread = centred**2 * np.sqrt(weights)[:, None]
    variances = (spread.T @ spread) * scale
    statistics = np.divide(squares, variances, out=np.zeros_like(squares), where=variances > 0)
    starts = np.searchsorted(columns.terms[own], terms)
    sums = np.add.reduceat(np.add.reduceat(statistics, starts), starts, axis=1)
    freedom = np.outer(columns.widths[terms], columns.widths[terms]) * len(scores)
    # Wilson and Hilferty's cube root makes statistics of different degrees of freedom comparable.
    return np.asarray((np.cbrt(sums / freedom) - 1 + 2 / 9 / freedom) * np.sqrt(freedom))


def _robust_tests(
    surface: Linearised, member: Flags, covered: Flags, blocks: tuple[Block, ...], first: Ints, second: Ints
) -> tuple[Floats, Ints]:
    """Each pair's p-value beside the model and its own terms, and its degrees of freedom.

    The Wald test has HC3 errors (MacKinnon and White, 1985). Products have rows of high leverage, so with plain errors
    an outlier or an uneven variance would pass for an interaction. A row that is alone in its cell is fitted exactly.
    Without that row the term could not be estimated, so its deleted residual is that of the model without the term.
    """
    p_values, freedom = np.ones(len(blocks)), np.ones(len(blocks), dtype=int)
    try:
        products = Columns.of(blocks, surface.whole.intercept, surface.evaluator.sample)
    except Failure:
        return p_values, freedom
    fit = surface.working(member)
    if isinstance(fit, JointFit):
        return _score_tests(surface.columns.joined(products), fit, member, covered, first, second)
    left = fit.whitened(fit.residuals[:, None])
    model = fit.whitened(surface.columns.design(member))
    model = _basis(model, float(np.linalg.norm(model)))
    leverage = np.einsum("ij,ij->i", model, model)
    absent = np.setdiff1d([*first, *second], np.flatnonzero(covered)).tolist()
    lacked = dict(zip(absent, _remainders(fit, surface.columns, absent, model), strict=True))
    for place, product in enumerate(_remainders(fit, products, range(len(blocks)), model)):
        lacking = [lacked[term] for term in (first[place], second[place]) if not covered[term]]
        size = float(np.linalg.norm([each.size for each in lacking]))
        mains = _basis(np.hstack([each.columns for each in lacking]), size) if lacking else left[:, :0]
        own = _basis(product.columns - mains @ (mains.T @ product.columns), product.size)
        added = np.column_stack([mains, own])
        spare = surface.rows - model.shape[1] - added.shape[1]
        if not own.size or spare < 1:
            continue
        residuals = left[:, 0]
        effects, residuals = residuals @ own, residuals - added @ (residuals @ added)
        free = 1 - leverage - np.einsum("ij,ij->i", added, added)
        deleted = residuals / np.maximum(free, _ALIASED)
        if not before_format(3):
            deleted = np.where(free > _ALIASED, deleted, left[:, 0] / np.maximum(1 - leverage, _ALIASED))
        influence = own * deleted[:, None]
        freedom[place] = own.shape[1]
        wald = effects @ np.linalg.lstsq(influence.T @ influence, effects)[0]
        p_values[place] = special.fdtrc(freedom[place], spare, wald / freedom[place])
    return p_values, freedom


def _score_tests(
    columns: Columns, fit: JointFit, member: Flags, covered: Flags, first: Ints, second: Ints
) -> tuple[Floats, Ints]:
    """Likewise for classes, whose variance the model fixes. The pairs' products are the last terms of `columns`."""
    quadratic, statistics, freedom = Quadratic(columns, fit), np.zeros(len(first)), np.ones(len(first), dtype=int)
    by_lacking: dict[tuple[int, ...], list[int]] = {}
    for place, pair in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        by_lacking.setdefault(tuple(term for term in pair if not covered[term]), []).append(place)
    for lacking, places in by_lacking.items():
        beside, into = np.pad(member, (0, len(first))), np.append(-1, np.add(places, len(member)))
        beside[list(lacking)] = True
        k, loglik = quadratic.estimate(beside, Moves(np.full(len(into), -1), into))
        statistics[places], freedom[places] = np.maximum(2 * (loglik[1:] - loglik[0]), 0), np.maximum(k[1:] - k[0], 1)
    return special.chdtrc(freedom, statistics), freedom


class _Remainder(NamedTuple):
    columns: Floats
    size: float
    """The norm that they had before."""


def _remainders(fit: WorkingFit, columns: Columns, terms: Sequence[int], basis: Floats) -> list[_Remainder]:
    """What an orthonormal basis leaves of each term's whitened columns. All share two passes over the basis."""
    if not len(terms):
        return []
    whitened = fit.whitened(np.vstack([columns.of_term(term).T for term in terms]).T).T
    parts = np.split(whitened, np.cumsum(columns.widths[list(terms)])[:-1])
    remainders = [_Remainder(part.T, float(np.linalg.norm(part))) for part in parts]
    whitened -= (whitened @ basis) @ basis.T  # in place, and so in each part
    return remainders


def _basis(columns: Floats, size: float) -> Floats:
    """Orthonormal, and without the directions that are next to nothing beside `size`."""
    if not columns.size:
        return columns
    _, singular, axes = np.linalg.svd(r_factor_of(columns))
    kept = singular > _ALIASED * size
    return np.asarray(((axes[kept] / singular[kept, None]) @ columns.T).T)
