"""The Laplace approximation to the deviance of a generalised linear mixed model, as glmer takes it.

At the effects' conditional modes it is the rows' deviance + |u|^2 + ln |Lambda' Z'WZ Lambda + I|, with the weights of
Fisher scoring. The parameters are theta, the coefficients, and for the negative binomial the root of alpha. The
gradient is exact: it follows the weights as the modes move, by implicit differentiation.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.halving import HALVINGS, halve
from prefect_parsimony.engines.mixed.layout import Layout
from prefect_parsimony.engines.mixed.newton import Deviance, DevianceDerivatives, DeviancePoint
from prefect_parsimony.engines.mixed.profiled import profiled_information
from prefect_parsimony.engines.mixed.system import Products, System

_STEPS = 60
_SETTLED = 1e-5  # Newton's method squares the error, so a step this small leaves next to none
_WIDTH = 1e-4


class _Modes(NamedTuple):
    eta: Floats
    effects: Floats
    scores: Floats
    penalised: float
    """The rows' deviance plus |u|^2."""
    settled: bool = False


class _Slopes(NamedTuple):
    eta: Floats
    variances: Floats
    weights: Floats
    residuals: Floats
    exact: System
    """With the observed information for weights."""
    yielding: Floats
    pull: Floats
    """The log-determinant's gradient in each row's offset, as the modes follow."""


class Laplace(Deviance):
    def __init__(self, layout: Layout, columns: Floats, family: Family, sample: Sample, guess: Floats) -> None:
        """`guess` is a linear predictor, from which the first search for the modes starts."""
        self.layout, self.columns, self.family, self.sample, self.guess = layout, columns, family, sample, guess
        self.fixed = slice(layout.parameters[-1].stop, layout.parameters[-1].stop + columns.shape[1])

    def evaluate(self, parameters: Floats, near: DeviancePoint | None) -> DeviancePoint | None:
        layout, coefficients = self.layout, parameters[self.fixed]
        alpha = float(parameters[-1] ** 2) if self.family.has_alpha else 0.0
        factors, base = layout.factors(parameters), self.columns @ coefficients + self.sample.offset
        effects, scores = np.zeros((2, layout.size))
        modes = _Modes(self.predictor(near) if near else self.guess, effects, scores, self._deviance(base, alpha))
        # The first step sets out from a guess. If it gains nothing, the search starts again without effects.
        modes = self._step(modes, base, factors, alpha, tries=1) or modes._replace(eta=base)
        for _ in range(_STEPS - 1):
            if modes.settled or (following := self._step(modes, base, factors, alpha)) is None:
                break
            modes = following
        eta, effects, scores, least, settled = modes
        if not settled:
            return None
        system = System(Products(layout, self._fisher(eta, alpha)[0]), factors)
        if self.family.has_alpha:
            least = self._minus_twice_loglik(eta, alpha) + float(effects @ scores)
        return DeviancePoint(parameters, least + system.log_determinant, system, coefficients, effects, scores, alpha)

    def _step(
        self, now: _Modes, base: Floats, factors: list[Floats], alpha: float, tries: int = HALVINGS
    ) -> _Modes | None:
        """Newton's, toward the conditional modes. `base` is the linear predictor without the effects."""
        layout, (weights, residuals) = self.layout, self._newton(now.eta, alpha)
        system = System(Products(layout, weights), factors)
        sums = layout.transposed @ (weights * (now.eta - base) + residuals)
        target = system.conditional.times(sums)
        step, turn = target - now.effects, sums - system.products.times(target) - now.scores

        def at(share: float) -> _Modes:
            effects, scores = now.effects + share * step, now.scores + share * turn
            eta = base + layout.matrix @ effects
            settled = share == 1 and np.abs(eta - now.eta).max() < _SETTLED
            return _Modes(eta, effects, scores, self._deviance(eta, alpha) + effects @ scores, settled)

        most = now.penalised + 1e-11 * abs(now.penalised)
        return halve(at, lambda trial, _: trial.settled or trial.penalised <= most, tries)

    def predictor(self, point: DeviancePoint) -> Floats:
        return np.asarray(self.columns @ point.coefficients + self.sample.offset + self.layout.matrix @ point.effects)

    def _at_modes(self, point: DeviancePoint) -> _Slopes:
        layout, system, alpha = self.layout, point.system, point.dispersion
        eta, variances = self.predictor(point), system.conditional.variances(layout)
        weights, residuals = self._newton(eta, alpha)
        exact = system if self.family.canonical else System(Products(layout, weights), system.factors)
        rise = self._fisher(eta + _WIDTH, alpha)[0] - self._fisher(eta - _WIDTH, alpha)[0]
        pull = variances * rise / (2 * _WIDTH)
        yielding = layout.matrix @ exact.conditional.times(layout.transposed @ pull)
        return _Slopes(eta, variances, weights, residuals, exact, yielding, pull - weights * yielding)

    def marginal_scores(self, point: DeviancePoint) -> Floats:
        """The log-likelihood's gradient in each row's offset."""
        found = self._at_modes(point)
        return found.residuals - found.pull / 2

    def derivatives(self, point: DeviancePoint) -> DevianceDerivatives:
        layout, columns, system = self.layout, self.columns, point.system
        eta, variances, weights, residuals, exact, yielding, pull = self._at_modes(point)
        slopes: list[Floats] = [
            trace - scores.T @ scores + (pulls.T @ scores + scores.T @ pulls) / 2
            for trace, scores, pulls in zip(
                system.traces(), layout.by_level(point.scores), layout.by_level(layout.transposed @ pull), strict=True
            )
        ]
        gradient, curvature = layout.chain(system.factors, slopes)
        gradient = np.concatenate([gradient, (pull - 2 * residuals) @ columns])
        weighted, directions = columns * weights[:, None], layout.directions(system.factors, point.scores)
        own, cross, fixed = profiled_information(exact, directions, layout.transposed @ weighted, columns.T @ weighted)
        fixed = fixed + 1e-13 * np.trace(fixed) * np.eye(len(fixed))
        hessian = np.block(
            [[own + curvature + 2 * cross.T @ np.linalg.solve(fixed, cross), 2 * cross.T], [2 * cross, 2 * fixed]]
        )
        if not self.family.has_alpha:
            return DevianceDerivatives(gradient, hessian, slopes)
        below, here, above = (
            self._along_alpha(eta, (point.parameters[-1] + shift) ** 2, variances, yielding)
            for shift in (-_WIDTH, 0, _WIDTH)
        )
        bend = max(abs(below - 2 * here + above) / _WIDTH**2, 1.0)
        return DevianceDerivatives(
            np.append(gradient, (above - below) / (2 * _WIDTH)), block_diag(hessian, bend), slopes
        )

    def _along_alpha(self, eta: Floats, alpha: float, variances: Floats, yielding: Floats) -> float:
        """A function with the deviance's derivative in alpha."""
        weights, residuals = self._fisher(eta, alpha)
        return float(self._minus_twice_loglik(eta, alpha) + variances @ weights + yielding @ residuals)

    def _fisher(self, eta: Floats, alpha: float) -> tuple[Floats, Floats]:
        family, sample = self.family, self.sample
        return family.fisher_terms(sample.observed, sample.prior_weights, eta, family.link.mean(eta), alpha)

    def _newton(self, eta: Floats, alpha: float) -> tuple[Floats, Floats]:
        """Each row's observed information and score."""
        weights, residuals = self._fisher(eta, alpha)
        if self.family.canonical:
            return weights, residuals
        fall = self._fisher(eta - _WIDTH, alpha)[1] - self._fisher(eta + _WIDTH, alpha)[1]
        return np.maximum(fall / (2 * _WIDTH), 1e-6 * weights), residuals

    def _deviance(self, eta: Floats, alpha: float) -> float:
        family, sample = self.family, self.sample
        mean = family.link.mean(eta)
        if isinstance(sample.target, Event) and family.largest_mean == 1:
            return -2 * float(np.log(np.abs(1 - sample.y - mean)).sum())
        deviance = float(sample.prior_weights @ family.deviances(sample.observed, mean, alpha))
        return deviance if np.isfinite(deviance) else np.inf

    def _minus_twice_loglik(self, eta: Floats, alpha: float) -> float:
        return -2 * float(self.family.logliks(self.sample, self.family.link.mean(eta), alpha).sum())
