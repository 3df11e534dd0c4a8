"""The multinomial logit: ln(p_j / p_0) = x'b_j for each class j after the first.

With p the probabilities of those classes, a row adds (y - p) x to the gradient and (diag(p) - pp') xx' to the
information. The parameters run class by class.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.categorical.families.base import ClassFamily, ClassPoint, ParameterRole
from prefect_parsimony.engines.firth import Slope, inverted
from prefect_parsimony.engines.working import JointFit

_CELLS_AT_ONCE = 2**16


class Multinomial(ClassFamily):
    @staticmethod
    def size_of(columns: int, classes: int) -> int:
        return columns * (classes - 1)

    @staticmethod
    def places(columns: int, labels: list[str]) -> list[ParameterRole]:
        return [ParameterRole(label, column) for label in labels[1:] for column in range(columns)]

    @staticmethod
    def mapping(transform: Floats, classes: int) -> Floats:
        return np.kron(np.eye(classes - 1), transform)

    @staticmethod
    def probabilities(parameters: Floats, columns: Floats, classes: int) -> Floats:
        odds = np.exp(_below_the_largest(_logits(parameters, columns)))
        return np.asarray(odds / odds.sum(axis=0)).T

    def start(self) -> Floats:
        return np.outer(np.log(self.totals[1:] / self.totals[0]), self.columns.mean(axis=1)).ravel()

    def projected(self, other: Self, parameters: Floats) -> Floats:
        return np.asarray(_logits(parameters, other.columns)[1:] @ self.columns.T).ravel() / len(self.y)

    def at(self, parameters: Floats) -> ClassPoint:
        logits = _below_the_largest(_logits(parameters, self.columns))
        odds = np.exp(logits)
        total = odds.sum(axis=0)
        deviance = 2 * float(self.weights @ (np.log(total) - np.einsum("jr,jr->r", logits, self.indicators)))
        return ClassPoint(parameters, deviance if np.isfinite(deviance) else np.inf, odds[1:] / total)

    def gradient(self, point: ClassPoint) -> Floats:
        return np.asarray(self._residuals(point) @ self.columns.T).ravel()

    def gradients(self, parameters: Floats, weights: Floats) -> Floats:
        odds = parameters.reshape(-1, len(self.columns)) @ self.columns
        stacked = np.exp(odds, out=odds).reshape(len(parameters), self.classes - 1, -1)
        stacked *= 1 / (1 + stacked.sum(axis=1, keepdims=True))
        stacked -= self.indicators[1:]
        stacked *= weights[:, None]
        return -np.asarray(odds @ self.columns.T).reshape(parameters.shape)

    def information(self, point: ClassPoint) -> Floats:
        width, size, roots = len(self.columns), self.size, np.sqrt(self.weights)
        information, own = np.zeros((size, size)), np.zeros((size, width))
        step = max(_CELLS_AT_ONCE // size, 256)
        for start in range(0, len(self.y), step):
            rows = slice(start, start + step)
            columns = self.columns[:, rows] * roots[rows]
            stacked = (point.parts[:, None, rows] * columns).reshape(size, -1)
            information -= stacked @ stacked.T
            own += stacked @ columns.T
        for start in range(0, size, width):
            information[start : start + width, start : start + width] += own[start : start + width]
        return information

    def penalised(self, parameters: Floats, weights: Floats) -> Slope:
        """As if each class had h / 2 more rows, with h its leverage in the Poisson form (Kosmidis and Firth, 2011)."""
        columns, shape = self.columns, (len(parameters), self.classes - 1, len(self.columns))
        logits = np.pad(parameters.reshape(shape) @ columns, ((0, 0), (1, 0), (0, 0)))
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1)
        logliks = np.vecdot(weights, (logits * self.indicators).sum(axis=1) - np.log(totals))
        shares = odds / totals[:, None]
        stacked = (shares[:, 1:, None] * columns).reshape(len(parameters), self.size, -1)
        weighted = stacked * weights[:, None]
        informations = -weighted @ stacked.mT
        own_blocks = "fjajb->fjab"
        blocks = np.einsum(own_blocks, informations.reshape(*shape, *shape[1:]))  # a view
        blocks += (weighted @ columns.T).reshape(blocks.shape)
        penalties, inverses = inverted(informations)
        own = ((np.einsum(own_blocks, inverses.reshape(*shape, *shape[1:])) @ columns) * columns).sum(axis=2)
        across = ((inverses @ stacked).reshape(*shape, -1) * columns).sum(axis=2)
        variances = np.pad(own - 2 * across, ((0, 0), (1, 0), (0, 0))) + (shares[:, 1:] * across).sum(axis=1)[:, None]
        counts = self.indicators + shares * variances / 2
        residuals = (counts - shares * counts.sum(axis=1, keepdims=True))[:, 1:] * weights[:, None]
        gradient = (residuals @ columns.T).reshape(parameters.shape)
        return Slope(logliks + penalties, gradient, lambda each: np.vecdot(inverses, each[:, None]))

    def scores(self, point: ClassPoint) -> Floats:
        return np.asarray(self._residuals(point)[:, None] * self.columns).reshape(self.size, -1)

    def margins(self, direction: Floats) -> Floats:
        logits = _logits(direction, self.columns)
        return np.asarray(np.einsum("jr,jr->r", logits, self.indicators) - logits).ravel()

    def margin_matrix(self) -> Any:
        design, own = sparse.csr_array(self.columns.T), self.indicators
        return sparse.block_array(
            [
                [sparse.diags_array(own[each] - (each == rival)) @ design for each in range(1, self.classes)]
                for rival in range(self.classes)
            ]
        )

    def working_fit(self, point: ClassPoint, loglik: float) -> JointFit:
        return JointFit(
            k=self.size,
            rank=self.size,
            loglik=loglik,
            weights=point.parts * self.weights,
            response=_logits(point.parameters, self.columns)[1:],
            residuals=self._residuals(point),
            has_scale=False,
            is_exact=False,
            shares=point.parts,
        )

    def _residuals(self, point: ClassPoint) -> Floats:
        return (self.indicators[1:] - point.parts) * self.weights


def _logits(parameters: Floats, columns: Floats) -> Floats:
    """Per class and row; zero for the first class."""
    return np.concatenate([np.zeros(len(columns)), parameters]).reshape(-1, len(columns)) @ columns


def _below_the_largest(logits: Floats) -> Floats:
    return np.asarray(logits - logits.max(axis=0))
