"""The coefficients that keep a design's directions, which make a convex cone."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.sweeps import Sweep
from prefect_parsimony.schema.failure import Failure

_ROUNDING = 1e-14
_MOST_CROSSED = 1e-10
_PIVOTS_PER_COLUMN = 30
_CUTS = 200
_REFINEMENTS = 12
_ROWS_FOR_SPREADS = 500


class Cone:
    """Its faces are the steps of the sweeps. They are very many, so each is added when it is first crossed."""

    def __init__(self, sweeps: Sequence[Sweep], sample: Sample, design: Design, *, is_exact: bool = True) -> None:
        """Unless it `is_exact`, a curve may go back a little between the points of a grid."""
        self.sweeps, self._refinements = sweeps, _REFINEMENTS if is_exact else 0
        some = sample.take(slice(None, None, len(sample) // _ROWS_FOR_SPREADS + 1))
        sizes = np.abs(design.matrix(some)).max(axis=0)
        self._sizes = np.where(sizes > 0, sizes, 1.0)
        """Of the design's columns, on which their rounding depends."""
        self._faces = np.zeros((0, len(sizes)))
        self._active: Ints = np.zeros(0, dtype=int)

    def broken(self, slopes: Floats) -> Iterator[Sweep]:
        """The sweeps along which these coefficients of the design go the wrong way."""
        for sweep in self.sweeps:
            if len(self._crossed(sweep, slopes, self._unit(sweep, slopes))):
                yield sweep

    def nearest(self, target: Floats, root: Floats, to_slopes: Floats) -> Floats:
        """The point that minimises |root (point - target)|, where `to_slopes` @ point are the design's coefficients.

        That is the target less its projection on the polar cone, which non-negative least squares finds. The faces come
        by cutting planes (Kelley, 1960). `root` is upper triangular. Raises `Failure`.
        """
        inverse = scipy.linalg.solve_triangular(root, np.eye(len(root)))
        whitened, to_slopes = root @ target, to_slopes @ inverse
        # Every coefficient's rounding enters every other's, so the largest sets the tolerance.
        unit = float(np.abs(to_slopes @ whitened * self._sizes).max())
        point: Floats = whitened
        for _ in range(_CUTS):
            if len(self._faces):
                point, self._active = _projected(whitened, self._faces @ to_slopes, self._active)
            crossed = [self._crossed(sweep, to_slopes @ point, unit) for sweep in self.sweeps]
            known = {face.tobytes() for face in self._faces}
            if not (new := [face for face in np.concatenate(crossed) if face.tobytes() not in known]):
                return np.asarray(inverse @ point)
            self._faces = np.vstack([self._faces, new])
        raise Failure("not-converged")

    def _unit(self, sweep: Sweep, slopes: Floats) -> float:
        return float(np.abs(slopes * self._sizes)[sweep.places].max())

    def _crossed(self, sweep: Sweep, slopes: Floats, unit: float) -> Floats:
        """The steps that go back by more than rounding."""
        floor = _ROUNDING * (unit or 1.0)
        errors = floor / self._sizes
        for _ in range(self._refinements):
            if len(crossed := sweep.crossed(slopes, errors, floor)) or not sweep.refine(slopes, errors, floor):
                return crossed
        return sweep.crossed(slopes, errors, floor)


def _projected(point: Floats, faces: Floats, active: Ints) -> tuple[Floats, Ints]:
    """The nearest point, and the faces that it lies on, by Lawson and Hanson's method from those that were `active`.

    Most faces nearly coincide, and on such input SciPy's `nnls` can stop far from the answer without a word.
    """
    normals, size = faces / np.linalg.norm(faces, axis=1, keepdims=True), np.linalg.norm(point)
    weights, is_open, entering = np.zeros(len(active)), np.ones(len(faces), dtype=bool), 0
    for count in range(_PIVOTS_PER_COLUMN * len(point)):
        before = active[:-1]
        while len(active) and ((trial := np.linalg.lstsq(normals[active].T, -point)[0]) <= 0).any():
            shares = np.where(trial <= 0, weights / np.maximum(weights - trial, 1e-300), np.inf)
            stays = np.arange(len(active)) != shares.argmin()
            active, weights = active[stays], (weights + shares.min() * (trial - weights))[stays]
        weights, found = trial if len(active) else np.zeros(0), point
        for _ in range(2 if len(active) else 0):
            found = found - np.linalg.lstsq(normals[active], normals[active] @ found)[0]
        slack = normals @ found
        if count and np.array_equal(active, before):  # only rounding let the last face in
            is_open[entering] = False
        entering = int(np.where(is_open & ~np.isin(np.arange(len(faces)), active), slack, np.inf).argmin())
        if not is_open[entering] or entering in active or slack[entering] > -_ROUNDING * size / 10:
            break
        active, weights = np.append(active, entering), np.append(weights, 0)
    if slack.min() < -_MOST_CROSSED * size:
        raise Failure("not-converged")
    return found, active
