"""The candidates of a study, once its searches have run."""

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.engines.pool import Lineup, Pool
from prefect_parsimony.runtime.threads import side_by_side
from prefect_parsimony.selection.study import Study

_MANY_ROWS = 2_000  # on fewer, a search is mostly the interpreter's work


def line_up(study: Study) -> Lineup:
    pools: list[Pool] = []
    each = side_by_side if len(study.sample) >= _MANY_ROWS else map
    for pool in each(lambda search: search.explore(study.evaluator), study.searches):
        for earlier in pools:
            if pool.search and earlier.search and _kind(pool) == _kind(earlier):
                pool = pool.part(np.flatnonzero(~_also_in(pool, earlier)))
        if len(pool):
            pools.append(pool)
    return Lineup(tuple(pools))


def _kind(pool: Pool) -> tuple[object, ...]:
    """A model that two searches of one kind both reach competes once."""
    return pool.whole.name, pool.whole.kind, pool.whole.intercept, pool.whole.is_benchmark


def _also_in(pool: Pool, other: Pool) -> Flags:
    keys = list(dict.fromkeys(block.term.key for each in (pool, other) for block in each.whole.blocks))

    def packed(each: Pool) -> np.ndarray:
        flags = np.zeros((len(each), len(keys) + 1), dtype=bool)
        flags[:, [keys.index(block.term.key) for block in each.whole.blocks]] = each.members
        bits = np.packbits(flags, axis=1)
        return bits.view(f"S{bits.shape[1]}").ravel()

    return np.isin(packed(pool), packed(other))
