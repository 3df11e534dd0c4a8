"""TreeSHAP (Lundberg and others, 2020) from the stored arrays.

A leaf of value v asks each of its columns to lie in an interval, as a share z of the training rows did. With o = 1 if a
row's value lies there and 0 if not, column j gets v (o_j - z_j) times the integral over t in [0, 1] of the product of
the other columns' z + t (o - z). That is a polynomial, so Gauss's rule is exact. For many rows it is worked out once
for every pattern of o, and each row looks its own up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.contributions import Contributions
from prefect_parsimony.engines.trees.arrays import Ensemble
from prefect_parsimony.schema.formula.expressions import Column

_EXACT_SPLITS = 127
"""Of one tree. Below the splits that hold the most rows, each step of a row's own path goes to that step's column."""
_LEAST_COVER = 1e-3  # rows, at a leaf that none of those counted reached
_CELLS_AT_ONCE = 2**16
_FEWEST_FOR_TABLES, _ROWS_PER_PATTERN = 2_000, 16
Condition = tuple[int, float, float]
"""A column, above one number and at most another."""


class _Leaf(NamedTuple):
    conditions: tuple[Condition, ...]
    shares: tuple[float, ...]
    node: int


def tree_contributions(
    ensemble: Ensemble, matrix: Floats, columns: Sequence[tuple[Column, ...]], typical: Floats
) -> Contributions:
    """To the sum of the leaves. `columns` are those behind each of the matrix's, and share its value equally.

    Trees that were stored without their cover take it from the `typical` rows.
    """
    baseline, values = shapley_values(ensemble if ensemble.cover is not None else ensemble.covered(typical), matrix)
    parts = {column: np.zeros(values.shape[1:]) for own in columns for column in own}
    for own, value in zip(columns, values, strict=True):
        for column in own:
            parts[column] += value / len(own)
    return Contributions("identity", np.zeros(values.shape[1:]) + baseline, parts)


def shapley_values(ensemble: Ensemble, matrix: Floats) -> tuple[Floats, Floats]:
    """The mean of the sum, and each column's part of each row's departure from it."""
    means, is_exact, leaves = _taken_apart(ensemble)
    # Columns are rows here, and in double precision, which the thresholds have. Infinity must lie inside an interval.
    columns = np.nan_to_num(np.array(matrix.T, dtype=float, order="C"), nan=np.finfo(float).max)
    values = np.zeros((len(columns), means.shape[1], len(matrix)))
    bits = int(np.log2(len(matrix) / _ROWS_PER_PATTERN)) if len(matrix) >= _FEWEST_FOR_TABLES else 0
    for group in _sharing([leaf for leaf in leaves if len(leaf.conditions) <= bits], bits):
        _look_up(group, means, columns, values)
    for batch in _batches(ensemble, bits):
        _work_out(batch, means, columns, values)
    _follow_paths(ensemble, means, is_exact, columns, values)
    shape = ensemble.nodes.value.shape[1:]
    baseline = means[ensemble.roots].sum(axis=0).reshape(shape)
    return baseline, values.transpose(0, 2, 1).reshape(len(columns), len(matrix), *shape)


@lru_cache(maxsize=8)
def _taken_apart(ensemble: Ensemble) -> tuple[Floats, Flags, list[_Leaf]]:
    """Each node's mean, the splits that are shared exactly, and the leaves that end those."""
    nodes, levels = ensemble.nodes, [ensemble.roots]
    assert ensemble.cover is not None
    while len(inner := levels[-1][nodes.left[levels[-1]] >= 0]):
        levels[-1:] = inner, np.concatenate([nodes.left[inner], nodes.right[inner]])
    cover = np.maximum(ensemble.cover, _LEAST_COVER).astype(float)
    means, tree = nodes.value.reshape(len(cover), -1).astype(float), np.full(len(cover), -1)
    for inner in reversed(levels[:-1]):
        left, right = nodes.left[inner], nodes.right[inner]
        cover[inner] = cover[left] + cover[right]
        means[inner] = (means[left] * cover[left, None] + means[right] * cover[right, None]) / cover[inner, None]
    tree[ensemble.roots] = np.arange(len(ensemble.roots))
    for inner in levels[:-1]:
        tree[nodes.left[inner]] = tree[nodes.right[inner]] = tree[inner]
    splits = np.flatnonzero((nodes.left >= 0) & (tree >= 0))
    splits = splits[np.lexsort((-cover[splits], tree[splits]))]
    is_exact = np.zeros(len(cover), dtype=bool)
    is_exact[splits[np.arange(len(splits)) - tree[splits].searchsorted(tree[splits]) < _EXACT_SPLITS]] = True
    return means, is_exact, list(_leaves(ensemble, cover, is_exact))


def _leaves(ensemble: Ensemble, cover: Floats, is_exact: Flags) -> Iterator[_Leaf]:
    """From left to right, so that neighbours share most of their conditions."""
    nodes = ensemble.nodes
    pending: list[tuple[int, dict[int, tuple[float, float, float]]]] = [(root, {}) for root in ensemble.roots.tolist()]
    while pending:
        node, path = pending.pop()
        if is_exact[node]:
            column, threshold = int(nodes.column[node]), float(nodes.threshold[node])
            low, high, share = path.get(column, (-np.inf, np.inf, 1.0))
            sides = (nodes.right[node], max(low, threshold), high), (nodes.left[node], low, min(high, threshold))
            pending += [(to, path | {column: (*ends, share * cover[to] / cover[node])}) for to, *ends in sides]
        elif path:
            conditions = tuple((column, low, high) for column, (low, high, _) in path.items())
            yield _Leaf(conditions, tuple(share for *_, share in path.values()), node)


@cache
def _gauss(depth: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss((depth + 1) // 2)
    return (nodes + 1) / 2, weights / 2


def _weights(shares: Floats, inside: Floats) -> Floats:
    """Per leaf, condition and row, the share of the leaf's value that the condition's column gets."""
    t, weights = _gauss(shares.shape[1])
    z = shares[:, :, None]
    met, unmet = z + t * (1 - z), z * (1 - t)
    products = np.log(met / unmet).transpose(0, 2, 1) @ inside
    products += np.log(unmet).sum(axis=1)[:, :, None]
    np.exp(products, out=products)
    if_unmet = -weights / (1 - t)
    found = (weights * (1 - z) / met - if_unmet) @ products
    found *= inside
    found += (if_unmet @ products)[:, None]
    return np.asarray(found)


class _Batch(NamedTuple):
    """Leaves with equally many conditions."""

    columns: Ints
    lows: Floats
    highs: Floats
    shares: Floats
    nodes: Ints


@lru_cache(maxsize=8)
def _batches(ensemble: Ensemble, most_looked_up: int) -> list[_Batch]:
    by_depth: dict[int, list[_Leaf]] = {}
    for leaf in _taken_apart(ensemble)[2]:
        if len(leaf.conditions) > most_looked_up:
            by_depth.setdefault(len(leaf.conditions), []).append(leaf)
    found = []
    for leaves in by_depth.values():
        conditions, shares, nodes = map(np.array, zip(*leaves, strict=True))
        columns, lows, highs = conditions.transpose(2, 0, 1)
        found.append(_Batch(columns.astype(int), lows, highs, shares, nodes))
    return found


def _work_out(batch: _Batch, means: Floats, columns: Floats, values: Floats) -> None:
    count, depth = batch.columns.shape
    rows = min(columns.shape[1], max(_CELLS_AT_ONCE // depth // min(count, 16), 1))
    step, outputs = max(_CELLS_AT_ONCE // depth // rows, 1), means.shape[1]
    flat = values.reshape(-1, values.shape[2])
    for first in range(0, count, step):
        some = _Batch._make(each[first : first + step] for each in batch)
        targets, places = np.unique(some.columns.reshape(-1, 1) * outputs + np.arange(outputs), return_inverse=True)
        amounts = means[some.nodes].repeat(depth, axis=0).ravel()
        adding = sparse.csc_array((amounts, places.ravel(), np.arange(0, len(amounts) + 1, outputs)))
        for start in range(0, columns.shape[1], rows):
            own = columns[:, start : start + rows][some.columns]
            inside = ((own > some.lows[:, :, None]) & (own <= some.highs[:, :, None])).astype(float)
            flat[targets, start : start + rows] += adding @ _weights(some.shares, inside).reshape(-1, own.shape[2])


def _sharing(leaves: Sequence[_Leaf], bits: int) -> Iterator[list[_Leaf]]:
    """Runs of leaves that have at most so many conditions between them."""
    run, conditions = list[_Leaf](), set[Condition]()
    for leaf in leaves:
        if len(conditions := conditions.union(leaf.conditions)) > bits:
            yield run
            run, conditions = [], set(leaf.conditions)
        run.append(leaf)
    if run:
        yield run


@cache
def _patterns(bits: int) -> Ints:
    """Per bit and number, whether it is set."""
    return np.arange(2**bits) >> np.arange(bits)[:, None] & 1


def _look_up(leaves: Sequence[_Leaf], means: Floats, columns: Floats, values: Floats) -> None:
    bit_of = {each: bit for bit, each in enumerate(dict.fromkeys(each for leaf in leaves for each in leaf.conditions))}
    codes = np.zeros(columns.shape[1], dtype=np.uint16)
    for column, low, high in reversed(bit_of):
        own = columns[column]
        codes += codes
        codes += own <= high if low == -np.inf else own > low if high == np.inf else (own > low) & (own <= high)
    used, codes = np.flatnonzero(np.bincount(codes := codes.astype(np.intp))), codes
    place_of = {column: place for place, column in enumerate(dict.fromkeys(column for column, *_ in bit_of))}
    inside, table = _patterns(len(bit_of))[:, used].astype(float), np.zeros((len(place_of), means.shape[1], len(used)))
    for leaf in leaves:
        weights = _weights(np.array([leaf.shares]), inside[None, [bit_of[each] for each in leaf.conditions]])[0]
        table[[place_of[column] for column, *_ in leaf.conditions]] += weights[:, None] * means[leaf.node, :, None]
    whole = np.zeros(used[-1] + 1)
    for column, place in place_of.items():
        for output, own in enumerate(table[place]):
            whole[used] = own
            values[column, output] += whole.take(codes, mode="clip")


def _follow_paths(ensemble: Ensemble, means: Floats, is_exact: Flags, columns: Floats, values: Floats) -> None:
    nodes, rows = ensemble.nodes, columns.shape[1]
    if not (is_rest := (nodes.left >= 0) & ~is_exact).any():
        return
    step, flat = max(_CELLS_AT_ONCE // rows, 1), values.reshape(-1)
    for first in range(0, len(ensemble.roots), step):
        node = np.repeat(roots := ensemble.roots[first : first + step], rows)
        row = np.tile(np.arange(rows), len(roots))
        while len(moving := np.flatnonzero(nodes.left[node] >= 0)):
            node, row = node[moving], row[moving]
            column = nodes.column[node].astype(np.intp)
            goes_left = columns.reshape(-1)[column * rows + row] <= nodes.threshold[node]
            following, rest = np.where(goes_left, nodes.left[node], nodes.right[node]), np.flatnonzero(is_rest[node])
            for output, change in enumerate((means[following[rest]] - means[node[rest]]).T):
                np.add.at(flat, (column[rest] * means.shape[1] + output) * rows + row[rest], change)
            node = following


@lru_cache(maxsize=2)
def in_turns(ensemble: Ensemble, count: int) -> list[Ensemble]:
    """The trees of each of so many sums, to which they add in turn."""
    return [replace(ensemble, roots=ensemble.roots[turn::count]) for turn in range(count)]
