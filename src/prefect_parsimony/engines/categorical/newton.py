"""Maximum likelihood by Newton's method with step halving, and the judgement of where it ends."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.categorical.families import ClassFamily, ClassPoint
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.halving import halve
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.failure import Failure

_STEPS = 200
_LAST_STEP = 1e-3  # in any logit; the error that is left is about its square
_DRIFT = 0.1  # a logit without an estimate moves by about 1 at every step
_SINGULAR = 1e-13
_LEVEL = 1e-14  # of the deviance


@dataclass(frozen=True, eq=False)
class ClassSolution:
    family: ClassFamily
    point: ClassPoint
    converged: bool
    drift: Floats | None = None
    """The next step, if the likelihood has levelled off where the rows no longer fix every parameter."""
    separated: bool = False
    """The likelihood has no maximum, and this is that of Firth's penalised one."""

    @property
    def loglik(self) -> float:
        return -self.point.deviance / 2


def on_basis(family: type[ClassFamily], basis: Basis, sample: Sample) -> ClassFamily:
    presence = Presence.of(sample)
    return family(np.ascontiguousarray(basis.columns.T), presence.codes(sample), sample.prior_weights, len(presence))


def maximise(family: ClassFamily, near: ClassSolution | None = None) -> ClassSolution:
    """It starts from `near`, a fit of the same rows on other columns, if that is better than a constant."""
    if family.size > limits.DESIGN_COLUMNS:
        raise Failure("not-converged.parameters", {"k": family.size, "most": limits.DESIGN_COLUMNS})
    with np.errstate(all="ignore"):
        point = family.at(family.start())
        if family.classes == 1:
            return ClassSolution(family, point, converged=True)
        if near and (warm := family.at(family.projected(near.family, near.point.parameters))).deviance < point.deviance:
            point = warm
        return _maximise_from(family, point)


def _maximise_from(family: ClassFamily, point: ClassPoint) -> ClassSolution:
    least = float(family.weights.mean())
    for _ in range(_STEPS):
        gradient = family.gradient(point)
        step, is_sound = _solved(family.information(point), gradient)
        if not np.isfinite(decrement := float(gradient @ step)):
            break
        movement = np.abs(family.margins(step)).max()
        is_over = movement < _LAST_STEP or decrement <= _LEVEL * (point.deviance + least)
        following = None if is_over else _descend(family, point, step, decrement)
        if following is None and movement < _DRIFT and is_sound:
            last = family.at(point.parameters + step)
            return ClassSolution(family, last if np.isfinite(last.deviance) else point, converged=True)
        if following is None:
            return ClassSolution(family, point, converged=False, drift=step)
        point = following
    return ClassSolution(family, point, converged=False)


def _solved(information: Floats, gradient: Floats) -> tuple[Floats, bool]:
    """The step, and whether the information is far enough from singular for a small one to prove a maximum."""
    factor, step, fault = lapack.dposv(information, gradient)
    if not fault:
        return step, bool(factor.diagonal().min() ** 2 > _SINGULAR * information.diagonal().max())
    if np.isfinite(information).all():
        return np.linalg.lstsq(information, gradient)[0], False
    return np.full(len(gradient), np.nan), False


def _descend(family: ClassFamily, point: ClassPoint, step: Floats, decrement: float) -> ClassPoint | None:
    return halve(
        lambda share: family.at(point.parameters + share * step),
        lambda trial, share: trial.deviance < point.deviance - share * decrement / 4,
    )


def separated(solution: ClassSolution) -> bool:
    """Whether some direction helps a row and harms none, so that no estimate exists (Albert and Anderson, 1984).

    The parameters or their drift nearly always show one. Otherwise a linear programme looks for it.
    """
    family = solution.family
    for direction in (solution.drift, solution.point.parameters):
        if direction is not None and (margins := family.margins(direction)).min() > -1e-7 * margins.max():
            return True
    matrix = family.margin_matrix()
    best = scipy.optimize.linprog(-matrix.sum(axis=0), A_ub=-matrix, b_ub=np.zeros(matrix.shape[0]), bounds=(-1, 1))
    return bool(best.status == 0 and (matrix @ best.x).max() > 1e-4)


def penalised(family: ClassFamily, training: Flags) -> tuple[Floats, Flags]:
    """Per set of training rows, the parameters under Firth's penalty, and whether they settled."""
    weights = np.array([rows * family.weights / firth.unit_of(family.weights[rows]) for rows in training])
    start, cells = np.tile(family.start(), (len(weights), 1)), family.size * max(family.size, len(family.y))
    return firth.maximise(lambda parameters, fits: family.penalised(parameters, weights[fits]), start, cells)


def estimate(family: ClassFamily, near: ClassSolution | None = None) -> ClassSolution:
    """By maximum likelihood or, if the rows are separated, with the penalty. Raises `Failure`."""
    solution = maximise(family, near)
    if solution.converged or not (firth.is_used() and separated(solution)):
        return solution
    parameters, settled = penalised(family, np.ones((1, len(family.y)), dtype=bool))
    if not settled[0]:
        raise Failure("not-converged.classes")
    with np.errstate(all="ignore"):
        return ClassSolution(family, family.at(parameters[0]), converged=True, separated=True)


def judged(family: ClassFamily, near: ClassSolution | None = None, *, penalises: bool = False) -> ClassSolution:
    """The fit to all the rows. Raises `Failure` if it may not compete."""
    if too_few_rows(family.size, len(family.y)):
        raise Failure("too-few-rows", {"rows": len(family.y)})
    if family.classes == 1:
        raise Failure("perfect-fit")
    solution = (estimate if penalises else maximise)(family, near)
    if not solution.converged:
        raise Failure("separation.classes" if separated(solution) else "not-converged.classes")
    return solution
