"""The Hessians X'WX of a stack of fits, and the linear systems that they give on some of the columns."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Flags, Floats, Ints

_SOLVED_TOGETHER, _FEWEST_TOGETHER = 24, 4  # with few columns and many fits, one call is quicker than one each


def is_tall(width: int, rows: int) -> bool:
    return width <= 2 * rows


class Curvature(ABC):
    @staticmethod
    def empty(count: int, width: int, rows: int) -> "Curvature":
        return Tall(count, width) if is_tall(width, rows) else Wide(count, width, rows)

    @abstractmethod
    def renew(self, fit: int, root: Floats) -> None:
        """`root` is X' W^(1/2)."""

    @abstractmethod
    def times(self, vectors: Floats, fits: Ints) -> Floats:
        """H v, for a vector of each of these fits."""

    @abstractmethod
    def compact(self, fit: int, active: Ints) -> Floats:
        """A new symmetric matrix whose eigenvalues, zeros aside, are those of H on the active columns."""

    def solve(self, fits: Ints, active: Flags, right: Floats, ridge: Floats) -> Floats:
        """(H + ridge I) b = right on each fit's active columns, with zeros elsewhere."""
        solutions = np.zeros_like(right)
        for place, fit in enumerate(fits.tolist()):
            if len(own := active[place].nonzero()[0]):
                solutions[place][own] = self._solve(fit, own, right[place][own], ridge[place])
        return solutions

    def _solve(self, fit: int, active: Ints, right: Floats, ridge: float) -> Floats:
        return _shifted_solve(self.compact(fit, active), right, ridge)


class Tall(Curvature):
    def __init__(self, count: int, width: int) -> None:
        self.hessians = np.zeros((count, width, width))

    def renew(self, fit: int, root: Floats) -> None:
        np.matmul(root, root.T, out=self.hessians[fit])

    def times(self, vectors: Floats, fits: Ints) -> Floats:
        return _each_times(self.hessians, vectors, fits)

    def compact(self, fit: int, active: Ints) -> Floats:
        hessian = self.hessians[fit]
        return hessian.copy() if len(active) == len(hessian) else hessian.take(active, 0).take(active, 1)

    def solve(self, fits: Ints, active: Flags, right: Floats, ridge: Floats) -> Floats:
        if len(fits) < _FEWEST_TOGETHER or not 0 < (most := int(active.sum(axis=1).max())) <= _SOLVED_TOGETHER:
            return super().solve(fits, active, right, ridge)
        # Each fit's active columns come first, and those that pad its system get a row of the identity.
        places, own = np.arange(len(fits))[:, None], np.argsort(~active, axis=1, kind="stable")[:, :most]
        used, width = active[places, own], active.shape[1]
        systems = self.hessians.take(((fits[:, None] * width + own) * width)[:, :, None] + own[:, None, :])
        systems *= used[:, :, None] & used[:, None, :]
        systems.reshape(len(fits), most * most)[:, :: most + 1] += np.where(used, ridge[:, None], 1.0)
        solutions = np.zeros_like(right)
        solutions[places, own] = np.linalg.solve(systems, (right[places, own] * used)[:, :, None])[:, :, 0]
        return solutions


class Wide(Curvature):
    """With far more columns than rows, H is never formed."""

    def __init__(self, count: int, width: int, rows: int) -> None:
        self.roots = np.zeros((count, width, rows))

    def renew(self, fit: int, root: Floats) -> None:
        self.roots[fit] = root

    def times(self, vectors: Floats, fits: Ints) -> Floats:
        return _each_times(self.roots, _each_times(self.roots.mT, vectors, fits), fits)

    def compact(self, fit: int, active: Ints) -> Floats:
        root = self.roots[fit][active]
        return root.T @ root if self._by_rows(active) else root @ root.T

    def _by_rows(self, active: Ints) -> bool:
        return len(active) > 2 * self.roots.shape[2]

    def _solve(self, fit: int, active: Ints, right: Floats, ridge: float) -> Floats:
        if not self._by_rows(active):
            return super()._solve(fit, active, right, ridge)
        root = self.roots[fit][active]  # Woodbury's identity
        return (right - root @ _shifted_solve(root.T @ root, right @ root, ridge)) / ridge


def _each_times(matrices: Floats, vectors: Floats, fits: Ints) -> Floats:
    """Without copying the fits' matrices."""
    if 2 * len(fits) < len(matrices) and matrices[0].size > _SOLVED_TOGETHER**2:
        return np.array([matrices[fit] @ vector for fit, vector in zip(fits, vectors, strict=True)])
    padded = np.zeros((len(matrices), vectors.shape[1], 1))
    padded[fits, :, 0] = vectors
    return (matrices @ padded)[fits, :, 0]


def _shifted_solve(matrix: Floats, right: Floats, ridge: float) -> Floats:
    """By Cholesky's method, in place. Raises `LinAlgError`."""
    matrix.ravel()[:: len(matrix) + 1] += ridge
    _, solution, failed = lapack.dposv(matrix.T, right, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError
    return np.asarray(solution)
