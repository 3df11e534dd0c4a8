"""Hashes by which a later table shows that it has a model's training rows. No value can be recovered from them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.production.models.document import Seen

MARK_ROWS = 8


def hashes_of(frame: pd.DataFrame, columns: Iterable[str]) -> Ints:
    return np.asarray(pd.util.hash_pandas_object(frame[sorted(set(columns))], index=False))


def runs_of(hashes: Ints, length: int) -> Ints:
    """Per row, one hash of it and the rows just before it."""
    runs = hashes.copy()
    for back in range(1, length):
        runs[back:] = runs[back:] * np.uint64(1_000_003) + hashes[:-back]
    return runs


def marks_of(hashes: Ints) -> Ints:
    """Runs in the order of the hashes. A row that repeats is left out, since any sample might hold it."""
    values, counts = np.unique(hashes, return_counts=True)
    return runs_of(values[counts == 1], MARK_ROWS)[MARK_ROWS - 1 :] >> 24


def marks_found(hashes: Ints, seen: Seen) -> int:
    """A mark lasts only if the table has all its rows, and no new row falls between them."""
    return int(np.isin(seen.marks, marks_of(hashes).astype(np.int64)).sum())
