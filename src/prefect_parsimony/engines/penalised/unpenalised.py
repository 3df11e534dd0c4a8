"""Columns that carry no penalty, as under a `penalty.factor` of zero in glmnet.

They are profiled out of each quadratic problem, as the intercept is: the other columns are replaced by their residuals
on them, and their own coefficients follow by substitution (Frisch and Waugh, 1933).
"""

import numpy as np
from scipy import linalg

from prefect_parsimony.data.arrays import Flags, Floats, Ints

_ALIASED = 1e-12


class Unpenalised:
    def __init__(self, flags: Flags) -> None:
        """`flags` marks them, per fit and column."""
        self.flags, self.ranks = flags, np.zeros(len(flags))
        self._inverses, self._slopes = dict[int, Floats](), dict[int, Floats]()

    def residuals(self, fit: int, root: Floats) -> Floats:
        """Of X' W^(1/2), in place. Their own rows become zero."""
        if self.flags.any():
            basis = root[own := self.flags[fit]]
            self._inverses[fit], self.ranks[fit] = linalg.pinvh(basis @ basis.T, rtol=_ALIASED, return_rank=True)
            self._slopes[fit] = self._inverses[fit] @ (basis @ root.T)
            root -= self._slopes[fit].T @ basis
            root[own] = 0
        return root

    def profiled(self, fits: Ints, gradient: Floats) -> Floats:
        """The gradient along those residuals, with a row for each of `fits`."""
        gradient = gradient.copy()
        for row, fit in zip(gradient, fits.tolist(), strict=True) if self._slopes else ():
            row -= row[self.flags[fit]] @ self._slopes[fit]
            row[self.flags[fit]] = 0
        return gradient

    def completed(self, fits: Ints, step: Floats, gradient: Floats) -> Floats:
        """A step of the other columns, in place, with the best step of these beside it."""
        for row, own, fit in zip(step, gradient, fits.tolist(), strict=True) if self._slopes else ():
            row[self.flags[fit]] = 0
            row[self.flags[fit]] = self._inverses[fit] @ own[self.flags[fit]] - self._slopes[fit] @ row
        return step
