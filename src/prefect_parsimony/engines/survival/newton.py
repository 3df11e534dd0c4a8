"""The maximum of one likelihood by Newton's method, and those of many subsets of its columns together."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.survival.likelihoods import TimeLikelihood
from prefect_parsimony.schema.failure import Failure

_MOST_STEPS, _MOST_HALVINGS, _STEPS_TOGETHER = 100, 30, 30
_LAST_STEP = 1e-5  # in any row's linear predictor
_LARGEST_STEP = 5.0  # a longer one may overshoot to where the likelihood is level, and no gradient leads back
_LARGEST_EFFECT = 12.0  # of one column. Beyond it, only the plain fit can tell a maximum from such a place
# Where there is no maximum the gains vanish, while the steps go on at one length.
_NO_GAIN, _LONG_STEP, _STEPS_ADRIFT = 1e-7, 0.02, 3
_ENOUGH = 0.25  # of what the gradient promises. The information leaves out the curvature of the penalty
_FEW_PARAMETERS = 10
_MOST_INFLATION = 1e7
_CELLS_AT_ONCE = 2**17


class TimeMaximum(NamedTuple):
    parameters: Floats
    loglik: float
    separated: bool
    """The likelihood has none, as when a level has no events, so this is that under Firth's penalty."""


@np.errstate(all="ignore")
def maximum(likelihood: TimeLikelihood, events: int) -> TimeMaximum:
    """Raises `Failure`. A large model that is separated only for want of events is not worth a penalty."""
    parameters = _maximise(likelihood)
    if separated := parameters is None:
        if not firth.is_used():
            raise Failure("separation")
        if len(likelihood.columns) > max(events / 2, _FEW_PARAMETERS):
            raise Failure("too-few-rows.events", {"events": events})
        parameters = _maximise(likelihood, penalised=True)
    if parameters is None:
        raise Failure("not-converged.times")
    return TimeMaximum(parameters, float(likelihood.logliks(parameters)), separated)


def _maximise(likelihood: TimeLikelihood, *, penalised: bool = False) -> Floats | None:
    def objective(parameters: Floats) -> tuple[float, Floats | float]:
        with suppress(np.linalg.LinAlgError):
            penalty, slope = likelihood.penalty(parameters) if penalised else (0.0, 0.0)
            return float(likelihood.logliks(parameters)) + penalty, slope
        return -np.inf, 0.0

    parameters, adrift = likelihood.start(), 0
    value, slope = objective(parameters)
    for _ in range(_MOST_STEPS * (1 + penalised)):
        gradient = likelihood.gradients(parameters) + slope
        try:
            step = np.linalg.solve(likelihood.information(parameters), gradient)
        except np.linalg.LinAlgError:
            return None
        if (length := np.abs(step @ likelihood.columns).max()) < _LAST_STEP:
            return parameters + step
        adrift = adrift + 1 if gradient @ step < _NO_GAIN and length > _LONG_STEP else 0
        if adrift == _STEPS_ADRIFT or not np.isfinite(length):
            return None
        step *= min((_LARGEST_STEP + np.abs(parameters @ likelihood.columns).max() / 2) / length, 1)
        for _ in range(_MOST_HALVINGS):
            reached, slope = objective(parameters + step)
            if reached >= value + _ENOUGH * (gradient @ step) - 1e-13 * abs(value):
                break
            step /= 2
        else:
            return None
        parameters, value = parameters + step, reached
    return None


class Subsets:
    """It starts each subset from the quadratic around one point, and goes on by the BFGS updates of that information
    (Nocedal and Wright, Numerical Optimization, section 6.1), so that a step costs only a gradient."""

    def __init__(self, likelihood: TimeLikelihood, anchor: Floats) -> None:
        self.likelihood, self._information = likelihood, likelihood.information(anchor)
        self._pull = self._information @ anchor + likelihood.gradients(anchor)
        self._reach = np.abs(likelihood.columns).max(axis=1)

    def maxima(self, flags: Flags) -> tuple[Floats, Flags]:
        """A row of parameters for each row of flags, and which of them settled. There is no safeguard."""
        parameters, settled = np.zeros(flags.shape), np.zeros(len(flags), dtype=bool)
        widest = int(flags.sum(axis=1).max())
        step = max(_CELLS_AT_ONCE // max(self.likelihood.columns.shape[1], widest**2), 1)
        for start in range(0, len(flags), step):
            some = slice(start, start + step)
            with suppress(np.linalg.LinAlgError):
                self._climb(flags[some], parameters[some], settled[some])
        return parameters, settled & (np.abs(parameters) * self._reach < _LARGEST_EFFECT).all(axis=1)

    def _climb(self, flags: Flags, parameters: Floats, settled: Flags) -> None:
        # Each subset's own columns come first, and those that pad its system get a row of the identity.
        own = np.argsort(~flags, axis=1, kind="stable")[:, : max(flags.sum(axis=1).max(), 1)]
        used, identity = np.take_along_axis(flags, own, axis=1), np.eye(own.shape[1])
        systems = np.where(
            used[:, :, None] & used[:, None, :], self._information[own[:, :, None], own[:, None, :]], identity
        )
        sizes = systems.diagonal(axis1=1, axis2=2)
        inverses = np.linalg.inv(systems * (1 + 1e-12 * identity))
        inflation = inverses.diagonal(axis1=1, axis2=2) * sizes
        active = np.flatnonzero(((inflation > 0) & (inflation < _MOST_INFLATION)).all(axis=1))
        own, used, inverses = own[active], used[active], inverses[active]
        gradients: Floats = self._pull[own] * used
        for taken in range(_STEPS_TOGETHER):  # the first leads from zero to the start, and so says nothing
            step = (inverses @ gradients[:, :, None])[:, :, 0]
            parameters[active[:, None], own] += step
            lengths = np.vecdot(np.abs(step), self._reach[own])
            settled[active] = (lengths < _LAST_STEP) & (taken > 0)
            if not (going := np.isfinite(lengths) & ~settled[active]).all():
                active, own, used = active[going], own[going], used[going]
                inverses, gradients, step = inverses[going], gradients[going], step[going]
            if not len(active):
                return
            following = np.take_along_axis(self.likelihood.gradients(parameters[active]), own, axis=1) * used
            if taken:
                _update(inverses, step, gradients - following)
            gradients = following


def _update(inverses: Floats, steps: Floats, changes: Floats) -> None:
    curvatures, moved = np.vecdot(steps, changes), (inverses @ changes[:, :, None])[:, :, 0]
    rho = np.where(curvatures > 0, 1 / curvatures, 0)[:, None]
    half = rho * ((1 + rho * np.vecdot(changes, moved)[:, None]) * steps / 2 - moved)
    inverses += half[:, :, None] * steps[:, None, :] + steps[:, :, None] * half[:, None, :]
