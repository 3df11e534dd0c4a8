"""A GLM or an additive model, fitted again under directions that its free fit goes against.

Each Newton step is projected on the cone of coefficients that keep them. The smoothing stays that of the free fit, as
with mgcv's `pcls`, and so does k.
"""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.additive.fitting import AdditiveFit
from prefect_parsimony.engines.cone import Cone
from prefect_parsimony.engines.glm import separation
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.fitting import GlmFit, dispersion_of
from prefect_parsimony.engines.glm.irls import Problem, Solution, flat_predictor, information_of, means_of
from prefect_parsimony.engines.halving import HALVINGS, halve
from prefect_parsimony.engines.sweeps import Directions, Sweep
from prefect_parsimony.schema.failure import Failure

_STEPS = 100
_SETTLED = 1e-11  # the Newton decrement, as a share of the deviance
_RIDGE = 1e-10  # keeps the Hessian positive definite where rows have lost their weight


@np.errstate(all="ignore")
def held(free: GlmFit, directions: Directions, *, is_exact: bool) -> GlmFit:
    """Raises `Failure`."""
    family, design, sample = free.family, free.design, free.sample
    signed = tuple((name, sign * family.link.sign) for name, sign in directions)
    cone = Cone(Sweep.each(design, sample, signed), sample, design, is_exact=is_exact)
    if isinstance(free, AdditiveFit):
        columns, transform, penalty = free.columns.matrix, free.columns.transform, free.optimum.penalty
        if family.discrete and sample.weights is not None:  # it was smoothed under weights with a mean of one
            penalty = penalty * sample.weights.mean()
    else:
        columns, penalty = free.basis.columns, np.zeros(free.basis.rank)
        transform = np.eye(len(free.scaling.spread))[:, free.kept] @ free.basis.transform
    to_slopes = transform / free.scaling.spread[:, None]
    if not any(cone.broken(to_slopes @ free.solution.coefficients)):
        return free
    rows = sample
    if free.separated:
        rows = separation.with_pseudo_responses(
            family, free.basis.columns, sample, separation.penalised(family, free.basis.columns, sample)
        )
    found = _maximum(Problem(family, columns, rows), free.solution, penalty, cone, to_slopes)
    at = Problem(family, columns, sample).at(found.coefficients, found.alpha)
    solution = replace(at, converged=True, drifting=free.solution.drifting, separated=free.separated)
    coefficients = (transform @ solution.coefficients)[free.kept]
    return replace(
        free,
        coefficients=_without_dust(coefficients, free.coefficients),
        log_variance=family.log_variance(sample, solution.mean).item(),
        dispersion=dispersion_of(family, solution),
        solution=solution,
    )


def _maximum(problem: Problem, free: Solution, penalty: Floats, cone: Cone, to_slopes: Floats) -> Solution:
    def height(solution: Solution) -> float:
        return solution.deviance + float(penalty @ solution.coefficients**2)

    def stepped(start: Solution) -> tuple[Floats, float]:
        """Newton's step, as far as the cone allows, and its decrement."""
        weights, scores = family.fisher_terms(problem.y, problem.prior_weights, start.eta, start.mean, start.alpha)
        hessian = information_of(problem.columns, weights) + np.diag(penalty)
        try:
            root = np.linalg.cholesky(hessian + _RIDGE * np.diag(hessian.diagonal())).T
        except np.linalg.LinAlgError:
            raise Failure("not-converged") from None
        gradient = scores @ problem.columns - penalty * start.coefficients
        target = start.coefficients + np.linalg.solve(root, np.linalg.solve(root.T, gradient))
        point = cone.nearest(target, root, to_slopes)
        return point, float(np.sum((root @ (point - start.coefficients)) ** 2))

    family, sample = problem.family, problem.sample
    current = problem.at(stepped(free)[0], free.alpha)
    if family.least_squares:
        return current
    level = problem.at(flat_predictor(family, sample) * means_of(problem.columns), free.alpha)
    if height(level) < height(current) and (problem.columns @ level.coefficients).std() < _RIDGE:
        current = level
    for _ in range(_STEPS if np.isfinite(current.deviance) else 0):
        if family.has_alpha:
            current = problem.at(current.coefficients, Counts(sample).best_alpha(current.mean))
        point, decrement = stepped(start := current)
        if decrement <= _SETTLED * (current.deviance + problem.prior_weights.mean() * family.discrete):
            return problem.at(point, current.alpha)
        step = point - start.coefficients
        following = halve(
            lambda share: problem.at(start.coefficients + share * step, start.alpha),  # noqa: B023
            lambda trial, _: height(trial) < height(start),
            HALVINGS,
        )
        if following is None:
            return current
        current = following
    raise Failure("not-converged")


def _without_dust(coefficients: Floats, free: Floats) -> Floats:
    """A coefficient that is held at zero is exactly zero."""
    return np.where(np.abs(coefficients) < 1e-13 * np.abs(free), 0.0, coefficients)
