"""A hash of a typed table that depends on its values alone, not on its format or the order of its columns."""

import hashlib
import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from prefect_parsimony.reading.labels import are_truth_values

_BLOCK = 1 << 15


def fingerprint(frame: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for name in sorted(frame.columns):
        digest.update(json.dumps([name, frame[name].dtype.kind, len(frame)]).encode())
        for block in _blocks(frame[name]):
            digest.update(block)
    return digest.hexdigest()


def _blocks(values: pd.Series) -> Iterator[bytes | memoryview]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = pd.Series(values.cat.categories)
        yield json.dumps((levels.str.lower() if are_truth_values(levels) else levels).tolist()).encode()
        yield values.cat.codes.to_numpy().astype("<i4").data
    elif values.dtype.kind == "M":
        yield values.to_numpy().astype("<i8").data
    else:
        numbers = values.to_numpy()
        for start in range(0, len(numbers), _BLOCK):
            block = numbers[start : start + _BLOCK] + 0.0  # -0.0 becomes 0.0
            block[np.isnan(block)] = np.nan  # and every NaN the same one
            yield block.astype("<f8", copy=False).data
