"""Names for the arrays that pass between modules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Labels:
    """A column of labels, as positions in `names`; -1 is missing."""

    codes: Ints
    names: tuple[str, ...]

    def __getitem__(self, rows: Any) -> "Labels":
        return Labels(self.codes[rows], self.names)


Values = Floats | Labels


def is_missing(values: Values) -> Flags:
    return values.codes < 0 if isinstance(values, Labels) else np.isnan(values)


def ranks_of(keys: Ints | None) -> Ints:
    """Each key's position among the distinct ones."""
    return np.unique(np.asarray(keys), return_inverse=True)[1]
