"""The coefficients that keep a design's directions, which make a convex cone."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.sweeps import ROUNDING, Sweep
from prefect_parsimony.schema.failure import Failure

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

    def broken(self, slopes: Floats) -> Iterator[Sweep]:
        """The sweeps along which these coefficients of the design go the wrong way."""
        for sweep in self.sweeps:
            if len(self._crossed(sweep, slopes, self._unit(sweep, slopes), self._refinements)):
                yield sweep

    def nearest(self, target: Floats, root: Floats, to_slopes: Floats) -> Floats:
        """The point that minimises |root (point - target)|, where `to_slopes` @ point are the design's coefficients.

        That is the target less its projection on the polar cone, which non-negative least squares finds. The faces come
        by cutting planes (Kelley, 1960). `root` is upper triangular. Raises `Failure`.
        """
        inverse = scipy.linalg.solve_triangular(root, np.eye(len(root)))
        whitened, to_slopes = root @ target, to_slopes @ inverse
        # Every coefficient's rounding enters every other's, so the largest sets the tolerance.
        unit, point = float(np.abs(to_slopes * self._sizes[:, None]).max() * np.abs(whitened).max()), whitened
        unit = min(unit, float(np.abs(to_slopes @ whitened * self._sizes).max())) or unit
        for _ in range(_CUTS):
            if len(self._faces):
                point = _projected(whitened, self._faces @ to_slopes)
            crossed = [self._crossed(sweep, to_slopes @ point, unit, self._refinements) for sweep in self.sweeps]
            known = {face.tobytes() for face in self._faces}
            if not (new := [face for face in np.concatenate(crossed) if face.tobytes() not in known]):
                return np.asarray(inverse @ point)
            self._faces = np.vstack([self._faces, new])
        raise Failure("not-converged")

    def _unit(self, sweep: Sweep, slopes: Floats) -> float:
        return float(np.abs(slopes * self._sizes)[sweep.places].max())

    def _crossed(self, sweep: Sweep, slopes: Floats, unit: float, refinements: int) -> Floats:
        """The steps that go back by more than rounding."""
        while True:
            steps = sweep.worst(slopes)
            crossed = steps @ slopes < -ROUNDING * unit * (1 + np.abs(steps / self._sizes).sum(axis=1))
            if crossed.any() or (refinements := refinements - 1) < 0 or not sweep.refine(slopes, 10 * ROUNDING * unit):
                return steps[crossed]


def _projected(point: Floats, faces: Floats) -> Floats:
    normals = faces / np.maximum(np.linalg.norm(faces, axis=1, keepdims=True), 1e-300)
    try:
        weights = scipy.optimize.nnls(normals.T, -point, maxiter=30 * max(normals.shape))[0]
    except RuntimeError:
        raise Failure("not-converged") from None
    found = point + weights @ normals
    if len(active := normals[weights > 0]):  # faces that nearly oppose each other have large weights, and lose digits
        found -= np.linalg.lstsq(active, active @ found)[0]
    return np.asarray(found)
