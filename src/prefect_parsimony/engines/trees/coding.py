"""What the trees split: standardised columns, with a factor's levels in the order of their mean responses.

One split can then part the high levels from the low ones (Breiman et al., 1984), where dummies need one for each.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formats import before_format

_ROWS_PER_LEVEL = 50  # with fewer on average, the order would repeat the rows' own noise
_PRIOR_ROWS = 10


@dataclass(frozen=True, eq=False)
class Coding:
    design: Design
    codes: dict[int, Floats]
    """By the first of a factor's dummies in the design, a number for each level. They make one column."""
    scaling: Scaling

    @classmethod
    def learn(cls, design: Design, matrix: Floats, y: Floats | None, weights: Floats) -> tuple["Coding", Floats]:
        """It uses the training matrix up. Without one response to order them by, the levels stay dummies."""
        codes = {}
        if y is not None and not before_format(3):
            weights = weights / weights.mean()
            residuals = weights * (y - np.average(y, weights=weights))
            for block, span in zip(design.blocks, design.spans(), strict=True):
                if block.term.key in design.levels and 2 < len(span) <= len(y) / _ROWS_PER_LEVEL:
                    dummies = matrix[:, span.start : span.stop]
                    codes[span.start] = residuals @ dummies / (weights @ dummies + _PRIOR_ROWS)
        scaling = Scaling.standardising(matrix := _coded(matrix, codes))
        return cls(design, codes, scaling), single(scaling.apply_in_place(matrix))

    @classmethod
    def restored(cls, design: Design, state: Mapping[str, Any]) -> "Coding":
        codes = {int(start): np.array(own, dtype=float) for start, own in state.get("level_codes", {}).items()}
        return cls(design, codes, Scaling.restored(state))

    @property
    def places(self) -> Ints:
        """Of its columns in the design."""
        return _places(self.design.spans()[-1].stop, self.codes)

    @property
    def terms(self) -> Ints:
        """For each of its columns, the place of its term."""
        return np.searchsorted([span.stop for span in self.design.spans()], self.places, side="right")

    def state(self) -> dict[str, Any]:
        codes = {str(start): own.tolist() for start, own in self.codes.items()}
        return self.scaling.state() | ({"level_codes": codes} if codes else {})

    def matrix(self, sample: Sample) -> Floats:
        return single(self.scaling.apply_in_place(_coded(self.design.matrix(sample), self.codes)))


def single(matrix: Floats) -> Floats:
    """In single precision, as scikit-learn compares them, so that a stored tree splits as it was grown."""
    with np.errstate(over="ignore"):
        return matrix.astype(np.float32)


def _places(width: int, codes: Mapping[int, Floats]) -> Ints:
    stays = np.ones(width, dtype=bool)
    for start, own in codes.items():
        stays[start + 1 : start + len(own)] = False
    return np.flatnonzero(stays)


def _coded(matrix: Floats, codes: Mapping[int, Floats]) -> Floats:
    for start, own in codes.items():
        matrix[:, start] = matrix[:, start : start + len(own)] @ own
    return matrix[:, _places(matrix.shape[1], codes)] if codes else matrix
