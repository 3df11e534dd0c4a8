"""A hash of a typed table that depends on its values alone, not on its format or the order of its columns."""

import hashlib
import json

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.labels import are_truth_values


def fingerprint(frame: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for name in sorted(frame.columns):
        values = frame[name]
        digest.update(json.dumps([name, values.dtype.kind, len(frame)]).encode())
        if isinstance(values.dtype, pd.CategoricalDtype):
            levels = pd.Series(values.cat.categories)
            digest.update(json.dumps((levels.str.lower() if are_truth_values(levels) else levels).tolist()).encode())
            digest.update(values.cat.codes.to_numpy().astype("<i4").data)
        elif values.dtype.kind == "M":
            digest.update(values.to_numpy().astype("<i8").data)
        else:
            numbers = values.to_numpy() + 0.0  # -0.0 becomes 0.0
            numbers[np.isnan(numbers)] = np.nan  # and every NaN the same one
            digest.update(numbers.astype("<f8", copy=False).data)
    return digest.hexdigest()
