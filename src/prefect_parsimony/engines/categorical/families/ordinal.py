"""The proportional odds model: logit P(y <= j) = t_j - x'b, with rising thresholds t (McCullagh, 1980).

With F the logistic function, and a and b the logits above and below a row's class, its probability is
F(a) - F(b) = F(a) F(-b) (1 - exp(b - a)), which loses no digits in either tail. So the log-likelihood is that of two
logistic regressions and a barrier that keeps the thresholds apart. The thresholds come first among the parameters, and
take the place of the intercept.
"""

from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.categorical.families.base import ClassFamily, ClassPoint, ParameterRole
from prefect_parsimony.engines.firth import Slope, inverted
from prefect_parsimony.engines.working import WorkingFit

_LEAST_WEIGHT = 1e-12


class Ordinal(ClassFamily):
    @staticmethod
    def size_of(columns: int, classes: int) -> int:
        return columns + classes - 2

    @staticmethod
    def places(columns: int, labels: list[str]) -> list[ParameterRole]:
        thresholds = [ParameterRole(f"{below}|{above}", None) for below, above in pairwise(labels)]
        return [*thresholds, *(ParameterRole("", column) for column in range(1, columns))]

    @staticmethod
    def mapping(transform: Floats, classes: int) -> Floats:
        cuts = classes - 1
        matrix = np.eye(cuts + len(transform) - 1)
        matrix[:cuts, cuts:], matrix[cuts:, cuts:] = -transform[0, 1:], transform[1:, 1:]
        return matrix

    @staticmethod
    def probabilities(parameters: Floats, columns: Floats, classes: int) -> Floats:
        bounds = _bounds(parameters[: classes - 1])
        logits = bounds - (parameters[classes - 1 :] @ columns[1:])[:, None]
        return np.asarray(special.expit(logits[:, 1:]) * special.expit(-logits[:, :-1]) * -np.expm1(-np.diff(bounds)))

    def split(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The thresholds, and each row's linear predictor."""
        cuts = self.classes - 1
        return parameters[..., :cuts], parameters[..., cuts:] @ self.columns[1:]

    def start(self) -> Floats:
        thresholds = special.logit(np.cumsum(self.totals)[:-1] / self.totals.sum())
        return np.append(thresholds, np.zeros(len(self.columns) - 1))

    def projected(self, other: Self, parameters: Floats) -> Floats:
        thresholds, eta = other.split(parameters)
        return np.append(thresholds, self.columns[1:] @ eta / len(eta))

    def at(self, parameters: Floats) -> ClassPoint:
        """Its parts are F(-a) and F(b): the chances of a higher class than the row's own, and of a lower one."""
        thresholds, eta = self.split(parameters)
        bounds = _bounds(thresholds)
        against = np.stack([eta - bounds[1:][self.y], bounds[self.y] - eta])
        small = np.exp(-np.abs(against))
        surprise = (np.maximum(against, 0) + np.log1p(small)).sum(axis=0)
        deviance = 2 * float(self.weights @ surprise - self.totals @ np.log(-np.expm1(-np.diff(bounds))))
        chances = np.where(against > 0, 1.0, small) / (1 + small)
        return ClassPoint(parameters, deviance if np.isfinite(deviance) else np.inf, chances)

    def gradient(self, point: ClassPoint) -> Floats:
        higher, lower = point.parts * self.weights
        return self._gradient(point.parameters, higher, lower, self.totals)

    def gradients(self, parameters: Floats, weights: Floats) -> Floats:
        thresholds, eta = self.split(parameters)
        odds, steps = np.exp(eta, out=eta), np.exp(-thresholds)
        higher, lower = odds * (steps @ self.indicators[:-1]), (1 / steps) @ self.indicators[1:]
        higher *= weights / (1 + higher)
        lower *= weights / (odds + lower)
        return self._gradient(parameters, higher, lower, weights @ self.indicators.T)

    def _gradient(self, parameters: Floats, higher: Floats, lower: Floats, totals: Floats) -> Floats:
        of_thresholds = higher @ self.indicators[:-1].T - lower @ self.indicators[1:].T
        pushes = totals[..., 1:-1] * self._pushes(parameters)
        of_thresholds[..., 1:] += pushes
        of_thresholds[..., :-1] -= pushes
        return np.concatenate([of_thresholds, (lower - higher) @ self.columns[1:].T], axis=-1)

    def _pushes(self, parameters: Floats) -> Floats:
        """Per inner class, the slope of the barrier in its width; NaN if its thresholds have crossed."""
        widths = parameters[..., 1 : self.classes - 1] - parameters[..., : max(self.classes - 2, 0)]
        return np.where(widths > 0, 1 / np.expm1(widths), np.nan)

    def information(self, point: ClassPoint) -> Floats:
        above, below = point.parts * (1 - point.parts) * self.weights
        by_threshold = self.indicators[:-1] * above + self.indicators[1:] * below
        return self._with_barrier(self._of_logits(by_threshold), point.parameters, self.totals)

    def _of_logits(self, weights: Floats) -> Floats:
        """The information of logistic regressions with these weights, per threshold and row."""
        cuts, slopes = self.classes - 1, self.columns[1:]
        information = np.empty((*weights.shape[:-2], self.size, self.size))
        information[..., :cuts, :cuts] = weights.sum(axis=-1, keepdims=True) * np.eye(cuts)
        information[..., :cuts, cuts:] = -weights @ slopes.T
        information[..., cuts:, :cuts] = information[..., :cuts, cuts:].mT
        information[..., cuts:, cuts:] = (slopes * weights.sum(axis=-2, keepdims=True)) @ slopes.T
        return information

    def _with_barrier(self, information: Floats, parameters: Floats, totals: Floats) -> Floats:
        cuts, pushes = self.classes - 1, self._pushes(parameters)
        widening, curvatures = np.diff(np.eye(cuts), axis=0), totals[..., 1:-1] * pushes * (1 + pushes)
        information[..., :cuts, :cuts] += (widening.T * curvatures[..., None, :]) @ widening
        return information

    def penalised(self, parameters: Floats, weights: Floats) -> Slope:
        """The penalty is that of the logistic regressions of y <= j, for all j together, which share their slopes."""
        cuts, slopes, totals = self.classes - 1, self.columns[1:], weights @ self.indicators.T
        thresholds, eta = self.split(parameters)
        logits, upper, lower = thresholds[:, :, None] - eta[:, None], self.indicators[:-1], self.indicators[1:]
        below, above = special.expit(logits), special.expit(-logits)
        densities = below * above * weights[:, None]
        penalties, inverses = inverted(self._of_logits(densities))
        variances = inverses[:, range(cuts), range(cuts), None] - 2 * inverses[:, :cuts, cuts:] @ slopes
        variances += ((inverses[:, cuts:, cuts:] @ slopes) * slopes).sum(axis=1)[:, None]
        pulls = densities * variances * (0.5 - below)
        gradient = np.hstack([pulls.sum(axis=2), -pulls.sum(axis=1) @ slopes.T])
        against = (above * upper).sum(axis=1) * weights, (below * lower).sum(axis=1) * weights
        gradient += self._gradient(parameters, *against, totals)
        logliks = np.vecdot(weights, (special.log_expit(logits * (upper - lower)) * (upper + lower)).sum(axis=1))
        logliks += np.vecdot(totals[:, 1:-1], np.log(-np.expm1(-np.diff(thresholds))))
        inverses = inverted(self._with_barrier(self._of_logits(densities), parameters, totals))[1]
        return Slope(logliks + penalties, gradient, lambda each: np.vecdot(inverses, each[:, None]))

    def scores(self, point: ClassPoint) -> Floats:
        higher, lower = point.parts
        pushes = np.pad(self._pushes(point.parameters), 1)[self.y]
        of_thresholds = self.indicators[:-1] * (higher + pushes) - self.indicators[1:] * (lower + pushes)
        return np.asarray(np.vstack([of_thresholds, self.columns[1:] * (lower - higher)]) * self.weights)

    def margins(self, direction: Floats) -> Floats:
        thresholds, eta = self.split(direction)
        above, below = thresholds @ self.indicators[:-1] - eta, eta - thresholds @ self.indicators[1:]
        return np.append(above[self.y < self.classes - 1], below[self.y > 0])

    def margin_matrix(self) -> Any:
        above = np.vstack([self.indicators[:-1], -self.columns[1:]]).T[self.y < self.classes - 1]
        below = np.vstack([-self.indicators[1:], self.columns[1:]]).T[self.y > 0]
        return sparse.csr_array(np.vstack([above, below]))

    def working_fit(self, point: ClassPoint, loglik: float) -> WorkingFit:
        """With the distances between the thresholds held, so that they move as one intercept."""
        higher, lower = point.parts
        curvature = np.maximum(higher * (1 - higher) + lower * (1 - lower), _LEAST_WEIGHT)
        residuals = (lower - higher) / curvature
        return WorkingFit(
            k=self.size,
            rank=len(self.columns),
            loglik=loglik,
            weights=curvature * self.weights,
            response=self.split(point.parameters)[1] + residuals,
            residuals=residuals,
            has_scale=False,
            is_exact=False,
        )


def _bounds(thresholds: Floats) -> Floats:
    return np.concatenate([[-np.inf], thresholds, [np.inf]])
