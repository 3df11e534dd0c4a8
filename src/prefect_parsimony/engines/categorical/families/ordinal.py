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

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.engines.categorical.families.base import Family, Place, Point
from prefect_parsimony.engines.working import WorkingFit

_LEAST_WEIGHT = 1e-12


class Ordinal(Family):
    @staticmethod
    def size_of(columns: int, classes: int) -> int:
        return columns + classes - 2

    @staticmethod
    def places(columns: int, labels: list[str]) -> list[Place]:
        thresholds = [Place(f"{below}|{above}", None) for below, above in pairwise(labels)]
        return [*thresholds, *(Place("", column) for column in range(1, columns))]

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

    def at(self, parameters: Floats) -> Point:
        """Its parts are F(-a) and F(b): the chances of a higher class than the row's own, and of a lower one."""
        thresholds, eta = self.split(parameters)
        bounds = _bounds(thresholds)
        against = np.stack([eta - bounds[1:][self.y], bounds[self.y] - eta])
        small = np.exp(-np.abs(against))
        surprise = (np.maximum(against, 0) + np.log1p(small)).sum(axis=0)
        deviance = 2 * float(self.weights @ surprise - self.totals @ np.log(-np.expm1(-np.diff(bounds))))
        chances = np.where(against > 0, 1.0, small) / (1 + small)
        return Point(parameters, deviance if np.isfinite(deviance) else np.inf, chances)

    def gradient(self, point: Point) -> Floats:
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

    def information(self, point: Point) -> Floats:
        cuts, slopes = self.classes - 1, self.columns[1:]
        above, below = point.parts * (1 - point.parts) * self.weights
        by_threshold = self.indicators[:-1] * above + self.indicators[1:] * below
        pushes, widening = self._pushes(point.parameters), np.diff(np.eye(cuts), axis=0)
        information = np.empty((self.size, self.size))
        information[:cuts, :cuts] = (widening.T * (self.totals[1:-1] * pushes * (1 + pushes))) @ widening
        information[:cuts, :cuts] += np.diag(by_threshold.sum(axis=1))
        information[:cuts, cuts:] = -by_threshold @ slopes.T
        information[cuts:, :cuts] = information[:cuts, cuts:].T
        information[cuts:, cuts:] = (slopes * (above + below)) @ slopes.T
        return information

    def scores(self, point: Point) -> Floats:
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

    def working_fit(self, point: Point, loglik: float) -> WorkingFit:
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
