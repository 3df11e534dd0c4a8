"""Out-of-fold probabilities, with all regular folds fitted together from the fit to all rows.

A fold's information there is the whole less that of the rows it leaves out. BFGS updates (Nocedal and Wright,
Numerical Optimization, section 6.1) then correct its inverse, so that each further step costs only a gradient.
"""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth, refitting
from prefect_parsimony.engines.categorical.families import FAMILIES, ClassFamily, ClassPoint
from prefect_parsimony.engines.categorical.newton import ClassSolution, maximise, on_basis, penalised, separated
from prefect_parsimony.engines.categorical.predictor import FLOOR
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.irregular import irregular_folds
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold

_CELLS_AT_ONCE = 2**17
_STEPS = 25
_LAST_STEP = 1e-5  # a bound on its change in any logit


def out_of_fold(model: Model, sample: Sample, folds: Folds, need: Need, basis: Basis | None = None) -> OutOfFold:
    """Raises `Failure` if a fold fails."""
    pending = irregular_folds(model.blocks, sample, folds)
    if pending.all():
        return refitting.remembering(model, sample, folds, need)
    basis = basis or SharedDesign(model, sample).basis(np.ones(len(model.blocks), dtype=bool))[0]
    start = maximise(on_basis(FAMILIES[str(model.family)], basis, sample))
    is_separated = not start.converged and firth.is_used() and separated(start)
    if not (start.converged or is_separated) or len(Presence.of(sample)) < len(sample.target.classes):
        return refitting.remembering(model, sample, folds, need)
    probabilities = np.full((*folds.assignment.shape, len(sample.target.classes)), np.nan)
    with np.errstate(all="ignore"):
        pending = (_penalised if is_separated else _together)(start, folds, pending, probabilities)
    predicted = np.maximum(probabilities, FLOOR)
    if need == "log_density":
        predicted = np.log(predicted[:, np.arange(len(sample)), start.family.y])
    result = refitting.out_of_fold(model, sample, folds, need, pending, predicted)
    return replace(result, separated=result.separated or is_separated)


def _together(start: ClassSolution, folds: Folds, irregular: Flags, probabilities: Floats) -> Flags:
    """Fill in `probabilities`, and return the folds that need the plain fit."""
    family, pending = start.family, np.ones_like(irregular)
    whole, regular = family.information(start.point), np.argwhere(~irregular)
    step = max(_CELLS_AT_ONCE // max(len(family.y) * (family.classes - 1), family.size**2), 1)
    for some in np.split(regular, range(step, len(regular), step)):
        training = np.array([folds.training(repeat, fold) for repeat, fold in some])
        informations = np.array([whole - _information_of(start, np.flatnonzero(~rows)) for rows in training])
        parameters, settled = _refit(start, training * family.weights, informations, whole)
        _predict(family, folds, some[settled], parameters[settled], probabilities, pending)
    return pending


def _penalised(start: ClassSolution, folds: Folds, irregular: Flags, probabilities: Floats) -> Flags:
    """Likewise where all the rows are separated. So then is every fold that has all the classes and columns."""
    family, pending, regular = start.family, np.ones_like(irregular), np.argwhere(~irregular)
    step = max(_CELLS_AT_ONCE // len(family.y), 1)
    for some in np.split(regular, range(step, len(regular), step)):
        training = np.array([folds.training(repeat, fold) for repeat, fold in some])
        usable = firth.keep_their_rank(family.columns, training) & (training @ family.indicators.T > 0).all(axis=1)
        if usable.any():
            parameters, settled = penalised(family, training[usable])
            _predict(family, folds, some[usable][settled], parameters[settled], probabilities, pending)
    return pending


def _predict(
    family: ClassFamily, folds: Folds, places: Ints, parameters: Floats, probabilities: Floats, pending: Flags
) -> None:
    for (repeat, fold), own in zip(places, parameters, strict=True):
        rows = np.flatnonzero(folds.testing(repeat, fold))
        probabilities[repeat, rows] = family.probabilities(own, family.columns[:, rows], family.classes)
        pending[repeat, fold] = False


def _information_of(start: ClassSolution, rows: Ints) -> Floats:
    point = start.point
    return start.family.take(rows).information(ClassPoint(point.parameters, np.nan, point.parts[:, rows]))


def _refit(start: ClassSolution, weights: Floats, informations: Floats, whole: Floats) -> tuple[Floats, Flags]:
    """The parameters for each row of weights, with no safeguard, and which of them settled.

    Separated rows do not settle, since their steps never shrink.
    """
    family, settled = start.family, np.zeros(len(weights), dtype=bool)
    reach = np.sqrt(2 * (1 + np.einsum("cr,cr->r", family.columns, family.columns).max()))
    parameters = np.tile(start.point.parameters, (len(weights), 1))
    # A fold that alone holds a class or a direction has no estimate for it. The ridge shows that in the inverse.
    ridge = 1e-10 * whole.diagonal().max()
    inverses = np.linalg.inv(informations + ridge * np.eye(family.size))
    well_posed = np.abs(inverses).max(axis=(1, 2)) * ridge < 1e-4
    active = np.flatnonzero(well_posed & (weights @ family.indicators.T > 0).all(axis=1))
    inverses, weights = inverses[active], weights[active]
    gradients = family.gradients(parameters[active], weights) if len(active) else parameters[active]
    for _ in range(_STEPS):
        steps = _times(inverses, gradients)
        parameters[active] += steps
        lengths = reach * np.sqrt(np.vecdot(steps, steps))
        settled[active] = lengths < _LAST_STEP
        if not (going := lengths >= _LAST_STEP).any():
            break
        if not going.all():
            active, inverses, weights = active[going], inverses[going], weights[going]
            steps, gradients = steps[going], gradients[going]
        following = family.gradients(parameters[active], weights)
        _update(inverses, steps, gradients - following)
        gradients = following
    return parameters, settled


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[:, :, None])[:, :, 0]


def _update(inverses: Floats, steps: Floats, changes: Floats) -> None:
    """H += s a' + a s', with a = (1 + y'Hy / s'y) s / 2 s'y - Hy / s'y, for the step s and the gradient's fall y."""
    curvature, moved = np.vecdot(steps, changes)[:, None], _times(inverses, changes)
    other = ((1 + np.vecdot(changes, moved)[:, None] / curvature) * steps / 2 - moved) / curvature
    inverses += np.stack([steps, other], axis=2) @ np.stack([other, steps], axis=1)
