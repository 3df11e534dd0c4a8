"""The least deviance, by Newton steps on an approximate Hessian that the last few gradients correct."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.halving import halve
from prefect_parsimony.engines.mixed.layout import Layout, positive_part
from prefect_parsimony.engines.mixed.system import System

_STEPS = 200
_HALVINGS = 25
_SECANTS = 5
_LAST_STEP = 30  # a corrected step divides the gain that is left by more than this
_NEAR = 1.0  # the expected gain in deviance below which the surface is taken to be quadratic
_ROUNDING = 1e-3  # a gain that no step can realise is let go if it is smaller


@dataclass(frozen=True, eq=False)
class DeviancePoint:
    parameters: Floats
    """Theta, and then any that the deviance is not profiled over."""
    deviance: float
    """Minus twice the log-likelihood, up to a constant."""
    system: System
    coefficients: Floats
    effects: Floats
    scores: Floats
    """The effects are Lambda Lambda' times these."""
    dispersion: float
    """The residual variance or, for a discrete family, alpha."""


class DevianceDerivatives(NamedTuple):
    gradient: Floats
    hessian: Floats
    """Positive semidefinite."""
    slopes: list[Floats]
    """The gradient in each grouping factor's covariance."""


class Deviance(ABC):
    layout: Layout

    @abstractmethod
    def evaluate(self, parameters: Floats, near: DeviancePoint | None) -> DeviancePoint | None:
        """None where the deviance is not finite."""

    @abstractmethod
    def derivatives(self, point: DeviancePoint) -> DevianceDerivatives: ...

    def at(self, parameters: Floats, near: DeviancePoint | None = None) -> DeviancePoint | None:
        try:
            point = self.evaluate(parameters, near)
        except np.linalg.LinAlgError:
            return None
        return point if point and np.isfinite(point.deviance) else None


def minimise(deviance: Deviance, point: DeviancePoint | None, tolerance: float) -> tuple[DeviancePoint | None, bool]:
    """The last point, and whether it is a minimum."""
    secants: list[tuple[Floats, Floats]] = []
    last = None
    for _ in range(_STEPS):
        if point is None:
            break
        try:
            gradient, hessian, slopes = deviance.derivatives(point)
            secants = [*secants[1 - _SECANTS :], (point.parameters - last[0], gradient - last[1])] if last else []
            step = _step(gradient, hessian, [])
            decrement = -float(gradient @ step)
            steps = [_step(gradient, hessian, secants), step] if secants and decrement > tolerance else [step]
        except np.linalg.LinAlgError:
            break
        if not np.isfinite(decrement):
            break
        trials = (_descend(deviance, point, each, gradient) for each in steps if decrement > tolerance)
        following = next(filter(None, trials), None)
        last = (point.parameters, gradient) if following and decrement < _NEAR else None
        if following and point.deviance - following.deviance < tolerance / 100 and decrement < _ROUNDING:
            following = last = None
        if not (following := following or _off_the_boundary(deviance, point, slopes, tolerance)):
            return point, decrement < max(_ROUNDING, tolerance)
        if secants and decrement < _LAST_STEP * tolerance and _is_inside(following):
            return following, True
        point = following
    return point, False


def _step(gradient: Floats, hessian: Floats, secants: list[tuple[Floats, Floats]]) -> Floats:
    for moved, change in secants:  # the update of Broyden, Fletcher, Goldfarb and Shanno
        expected = hessian @ moved
        if moved @ change > 0.02 * (moved @ expected) > 0:
            hessian = hessian + change[:, None] * change / (moved @ change)
            hessian -= expected[:, None] * expected / (moved @ expected)
    ridge = 1e-9 * np.abs(hessian.diagonal()) + 1e-12
    return np.asarray(-np.linalg.solve(hessian + np.diag(ridge), gradient))


def _descend(deviance: Deviance, point: DeviancePoint, step: Floats, gradient: Floats) -> DeviancePoint | None:
    step = step / max(1.0, np.abs(step).max() / (1 + 2 * np.abs(point.parameters).max()))
    if (expected := -float(gradient @ step)) <= 0:
        return None
    return halve(
        lambda share: deviance.at(point.parameters + share * step, point),
        lambda trial, share: trial.deviance < point.deviance - share * expected / 10,
        _HALVINGS,
    )


def _is_inside(point: DeviancePoint) -> bool:
    return all(np.linalg.svd(factor, compute_uv=False)[-1] > 1e-2 for factor in point.system.factors)


def _off_the_boundary(
    deviance: Deviance, point: DeviancePoint, slopes: list[Floats], tolerance: float
) -> DeviancePoint | None:
    """Theta's gradient vanishes along with a variance, even where the deviance would fall if that variance grew."""
    layout = deviance.layout
    if _is_inside(point):
        return None
    downhill = [positive_part(-slope * each.free) for slope, each in zip(slopes, layout.groupings, strict=True)]
    if (steepest := max(np.abs(each).max() for each in downhill)) < 1e-2:
        return None
    for variance in (1e-2, 1e-4):
        theta = layout.widened(point.parameters, [variance * each / steepest for each in downhill])
        trial = deviance.at(np.concatenate([theta, point.parameters[len(theta) :]]), point)
        if trial and trial.deviance < point.deviance - tolerance:
            return trial
    return None
