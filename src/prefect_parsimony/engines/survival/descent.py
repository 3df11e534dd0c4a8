"""Penalised Cox fits that move from one lambda to the next.

The objective is glmnet's (Simon, Friedman, Hastie and Tibshirani, 2011), with Efron's ties: minus the log partial
likelihood per row, plus the penalty on the standardised columns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised.curvature import Curvature
from prefect_parsimony.engines.penalised.descent import Descent
from prefect_parsimony.engines.penalised.model import column_bounds, unpenalised_columns
from prefect_parsimony.engines.penalised.unpenalised import Unpenalised
from prefect_parsimony.engines.survival.families import CoxFamily
from prefect_parsimony.engines.survival.predictors import CoxPredictor
from prefect_parsimony.schema.failure import Failure

_MOST_STEPS, _MOST_HALVINGS = 200, 40
_SLOW = 0.05  # the Hessian is renewed after a step that gains more than this share of the one before
_ROUNDING = 1e-9  # a standardised column that varies less within the risk sets is constant


class StandardisedCox:
    """One design on one set of rows. Raises `Failure`."""

    def __init__(self, model: Model, sample: Sample) -> None:
        self.family, self.rows = CoxFamily(model, sample, sort=True), len(sample)
        # A penalty shrinks towards the reference level, so that must not depend on the order of the rows.
        self.design, self.scaled = Design.learn(model.blocks, True, sample, sort=True)
        self.scaling = Scaling.standardising(self.scaled)
        columns = self.family.sets.centred(self.scaling.apply_in_place(self.scaled).T[1:])
        columns[np.abs(columns).max(axis=1, initial=0) < _ROUNDING] = 0
        self.likelihood, self.width = self.family.likelihood(columns.T), len(columns)
        self.unpenalised, self.bounds = unpenalised_columns(model, self.design), column_bounds(model, self.design)

    def predictor(self, coefficients: Floats) -> CoxPredictor:
        """For one lambda or several. It keeps the columns that are left at any."""
        left = np.flatnonzero(np.atleast_2d(coefficients)[:, : self.width].any(axis=0))
        return self.family.predictor(self.design, self.scaling, left + 1, coefficients[..., left], self.scaled)


class _Shape(NamedTuple):
    centre: Floats
    spread: Floats


class CoxDescent(Descent):
    """Proximal Newton steps for several fits, of which the narrower are padded with zeros."""

    def __init__(self, problems: Sequence[StandardisedCox], alpha: float, tolerance: float) -> None:
        count, width, self._rows = (
            len(problems),
            max(each.width for each in problems),
            max(each.rows for each in problems),
        )
        flags = np.array([np.pad(each.unpenalised, (0, width - each.width)) for each in problems])
        shape = _Shape(np.zeros((count, width)), np.ones((count, width)))
        super().__init__(shape, Curvature.empty(count, width, self._rows), Unpenalised(flags), alpha)  # type: ignore[arg-type]
        self.problems, self.tolerance, self.scale = problems, tolerance, np.ones(count)
        self.diagonal = np.array([each.family.events / each.rows for each in problems])
        self.bounds = np.array([np.pad(each.bounds, (0, width - each.width)) for each in problems])
        self._losses, self._slopes = np.zeros(count), np.zeros((count, width))
        for fit in range(count):
            self._losses[fit] = self._loss(fit, self.coefficients[fit])
            self._arrive(fit, renews=True)

    def gradient(self) -> Floats:
        return self.unpenalised.profiled(self.fits, self._slopes)

    def _loss(self, fit: int, coefficients: Floats) -> float:
        problem = self.problems[fit]
        return -float(problem.likelihood.logliks(coefficients[: problem.width])) / problem.rows

    def _arrive(self, fit: int, *, renews: bool) -> None:
        problem = self.problems[fit]
        own = self.coefficients[fit, : problem.width]
        self._slopes[fit, : problem.width] = problem.likelihood.gradients(own) / problem.rows
        if renews:
            root = np.zeros((self.coefficients.shape[1], self._rows))
            root[: problem.width, : len(problem.family.order)] = problem.likelihood.root(own) / np.sqrt(problem.rows)
            self.curvature.renew(fit, self.unpenalised.residuals(fit, root))

    def _penalty(self, fit: int, coefficients: Floats, lasso: float) -> float:
        own = coefficients[~self.unpenalised.flags[fit]]
        return float(self.ridge[fit] * own @ own / 2 + lasso * np.abs(own).sum())

    def _descend(self, lasso: float) -> None:
        fits, last = self.fits, np.zeros(len(self.fits))
        for _ in range(_MOST_STEPS):
            start, gradient = self.coefficients[fits], self._slopes[fits]
            target = self._minimum(fits, gradient + self.curvature.times(start, fits), lasso)
            steps, going = self.unpenalised.completed(fits, target - start, gradient), []
            for fit, step in zip(fits.tolist(), steps, strict=True):
                gain = self._advance(fit, step, lasso)
                if is_far := gain > self.tolerance * self.diagonal[fit]:
                    going.append(fit)
                self._arrive(fit, renews=bool(is_far and gain > _SLOW * last[fit]))
                last[fit] = gain
            if not len(fits := np.array(going, dtype=int)):
                return
        raise Failure("not-converged.penalised")

    def _advance(self, fit: int, step: Floats, lasso: float) -> float:
        """Take the step, halved until the objective does not rise, and give what the objective lost."""
        before = self._losses[fit] + self._penalty(fit, self.coefficients[fit], lasso)
        for _ in range(_MOST_HALVINGS):
            coefficients = self.coefficients[fit] + step
            loss = self._loss(fit, coefficients)
            if (gain := before - loss - self._penalty(fit, coefficients, lasso)) >= -1e-13 * before:
                self.coefficients[fit], self._losses[fit] = coefficients, loss
                return float(gain)
            step = step / 2
        raise Failure("not-converged.penalised")
