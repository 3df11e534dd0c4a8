"""The one place where a design matrix becomes well conditioned: centred, scaled and orthogonalised by QR."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.failure import Failure

# A column is aliased when the earlier ones leave less than this share of its spread, or only its rounding error.
_ALIASED = 1e-10
_ROUNDING = 1e-14
MARGIN = 1e4  # nearer than this to its floor, whether a column is aliased may depend on the order of the columns
_NOTHING = 1e-100  # keeps a column of zeros under its floor
_CELLS_AT_ONCE = 2**17
# Cross-products lose as many digits as their condition number has, and below this size they save no time.
_WORST_CONDITION = 1e5
_FEW_CELLS = 2**13


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    spread: Floats

    @classmethod
    def fit_in_place(cls, matrix: Floats, intercept: bool) -> "Scaling":
        """Give every column a largest magnitude of one, about its mean if there is an intercept in column 0."""
        with np.errstate(all="ignore"):
            centre = matrix.mean(axis=0) if intercept else np.zeros(matrix.shape[1])
            centre[:1] = 0
            spread = np.maximum(matrix.max(axis=0) - centre, centre - matrix.min(axis=0))
        if not np.isfinite(spread).all():
            raise Failure("not-converged.overflow")
        scaling = cls(centre, np.where(spread > 0, spread, 1.0))
        scaling.apply_in_place(matrix)
        return scaling

    @classmethod
    def standardising(cls, matrix: Floats) -> "Scaling":
        """To a mean of zero and a standard deviation of one."""
        with np.errstate(all="ignore"):
            spread = matrix.std(axis=0)
        if not np.isfinite(spread).all():
            raise Failure("not-converged.overflow")
        return cls(matrix.mean(axis=0), np.where(np.ptp(matrix, axis=0) > 0, spread, 1.0))

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> "Scaling":
        return cls(np.array(state["centre"], dtype=float), np.array(state["spread"], dtype=float))

    def state(self) -> dict[str, Any]:
        return {"centre": self.centre.tolist(), "spread": self.spread.tolist()}

    def apply_in_place(self, matrix: Floats) -> Floats:
        with np.errstate(all="ignore"):
            matrix -= self.centre
            matrix /= self.spread
        return matrix

    def floors(self, r_factor: Floats, prior_weights: float) -> Floats:
        """Per column, the remainder below which it is aliased. `prior_weights` is the total weight of the rows."""
        rounding = _ROUNDING * np.sqrt(prior_weights) * np.abs(self.centre) / self.spread
        return np.maximum(_ALIASED * np.linalg.norm(r_factor, axis=0), rounding) + _NOTHING

    def to_raw(self) -> Floats:
        """The matrix that turns coefficients of the scaled columns into those of the original ones."""
        transform = np.diag(1 / self.spread)
        transform[0] -= self.centre / self.spread
        return transform


def rows_of(matrix: Floats, rows: Ints) -> Floats:
    """Some rows of a design matrix. It is stored by columns, and is gathered several times as fast that way."""
    return matrix.T.take(rows, axis=1).T


def r_factor_of(matrix: Floats) -> Floats:
    """The square R of a QR decomposition, which keeps all that least squares needs from the rows.

    A tall matrix is reduced a piece at a time (the TSQR of Demmel, Grigori, Hoemmen and Langou, 2012).
    """
    rows, width = matrix.shape
    if rows >= 2 * width and matrix.size > _FEW_CELLS and (quick := _by_cross_products(matrix)) is not None:
        return quick
    step = max(_CELLS_AT_ONCE // width, 8 * width)
    if rows > step:
        pieces = [np.linalg.qr(matrix[start : start + step], mode="r") for start in range(0, rows, step)]
        return r_factor_of(np.vstack(pieces))
    r_factor = np.zeros((width, width))
    if rows:
        r_factor[: min(rows, width)] = np.linalg.qr(matrix, mode="r")
    return r_factor


def _by_cross_products(matrix: Floats) -> Floats | None:
    """The Cholesky factor of X'X, which is R in a fraction of the time. None unless it keeps eleven digits."""
    with np.errstate(all="ignore"):
        products = matrix.T @ matrix
        lengths = np.sqrt(products.diagonal())
        products /= np.outer(lengths, lengths)
    if not (np.isfinite(products).all() and lengths.min() > _NOTHING):
        return None
    r_factor, failed = lapack.dpotrf(products)
    if failed or lapack.dpocon(r_factor, np.abs(products).sum(axis=0).max())[0] * _WORST_CONDITION < 1:
        return None
    return np.asarray(r_factor * lengths)


def independent(matrix: Floats, floors: Floats) -> Ints:
    """The columns that add something to those before them. As in R, of two aliased columns the later one goes."""
    if (np.abs(r_factor_of(matrix).diagonal()) > floors).all():
        return np.arange(matrix.shape[1])
    directions = np.zeros(matrix.shape[::-1])
    kept: list[int] = []
    for position, column in enumerate(matrix.T):
        found = directions[: len(kept)]
        for _ in range(2):
            column = column - (found @ column) @ found
        if (length := np.linalg.norm(column)) > floors[position]:
            directions[len(kept)] = column / length
            kept.append(position)
    return np.array(kept, dtype=int)


@dataclass(frozen=True, eq=False)
class Basis:
    """Orthogonal columns of unit mean square that span some columns of a design."""

    columns: Floats
    kept: Ints
    transform: Floats
    """From coefficients of `columns` to those of the scaled design's `kept` columns."""

    @property
    def rank(self) -> int:
        return len(self.kept)

    def of_the_design(self, coefficients: Floats) -> Floats:
        return self.transform @ coefficients

    @cached_property
    def leverage(self) -> Floats:
        """Without weights."""
        return np.asarray(np.einsum("ij,ij->i", self.columns, self.columns) / len(self.columns))


class Conditioned:
    """A design matrix, which this takes over and scales in place, ready to give a basis for any of its columns."""

    def __init__(self, matrix: Floats, intercept: bool) -> None:
        self.scaling = Scaling.fit_in_place(matrix, intercept)
        self.matrix = matrix
        self.r_factor = r_factor_of(matrix)
        self.floors = self.scaling.floors(self.r_factor, len(matrix))

    def basis(self, columns: Ints | None = None) -> Basis:
        columns = np.arange(self.matrix.shape[1]) if columns is None else columns
        r_factor, kept = r_factor_of(self.r_factor[:, columns]), columns
        if not (np.abs(r_factor.diagonal()) > self.floors[columns]).all():
            kept = columns[independent(self.r_factor[:, columns], self.floors[columns])]
        if not len(kept):
            raise Failure("not-converged.empty")
        r_factor = r_factor if len(kept) == len(columns) else r_factor_of(self.r_factor[:, kept])
        transform = np.linalg.inv(r_factor) * np.sqrt(len(self.matrix))
        source = self.matrix if len(kept) == self.matrix.shape[1] else self.matrix[:, kept]
        return Basis((transform.T @ source.T).T, kept, transform)
