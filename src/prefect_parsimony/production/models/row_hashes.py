"""Hashes by which a later table shows that it has a model's training rows. No value can be recovered from them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.production.models.document import Seen

ANCHOR_ROWS = 32
MARK_ROWS = 8


def hashes_of(frame: pd.DataFrame, columns: Iterable[str]) -> Ints:
    return np.asarray(pd.util.hash_pandas_object(frame[sorted(set(columns))], index=False))


def runs_of(hashes: Ints, length: int) -> Ints:
    """Per row, one hash of it and the rows just before it."""
    runs = hashes.copy()
    for back in range(1, length):
        runs[back:] = runs[back:] * np.uint64(1_000_003) + hashes[:-back]
    return runs


def digest_of(hashes: Ints) -> str:
    """Of the last rows."""
    return f"{runs_of(hashes[-ANCHOR_ROWS:], ANCHOR_ROWS)[-1]:x}"


def marks_of(hashes: Ints) -> Ints:
    """Runs in the order of the hashes. A row that repeats is left out, since any sample might hold it."""
    values, counts = np.unique(hashes, return_counts=True)
    return runs_of(values[counts == 1], MARK_ROWS)[MARK_ROWS - 1 :] >> 24


def marks_found(hashes: Ints, seen: Seen) -> int:
    """A mark lasts only if the table has all its rows, and no new row falls between them."""
    return int(np.isin(seen.marks, marks_of(hashes).astype(np.int64)).sum())


def has_training_rows(hashes: Ints, seen: Seen) -> bool:
    """Whether the table holds most of them. Rows that all repeat leave no marks, so only the same table shows."""
    return (len(hashes) == seen.rows and digest_of(hashes) == seen.digest) or marks_found(hashes, seen) > 0
