"""Penalised fits to one set of rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised.descent import EXACT, Descent
from prefect_parsimony.engines.penalised.model import Shrunk, alpha_of, column_bounds, strength_of, unpenalised_columns
from prefect_parsimony.engines.penalised.stack import FoldStack
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record.trust import Coefficient


@dataclass(eq=False)
class PenalisedFit(LinearPredictor):
    """`kept` has the intercept and the columns that are left."""

    def aliased(self) -> list[str]:
        return []

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return Intervals(caveat=statement("holdout.penalised"))

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        examined = super().examine(model, sample, folds, seed)
        coefficients = [
            Coefficient(term=term, estimate=estimate, standardised=size if column else None)
            for (_, term, estimate), column, size in zip(self.estimates(), self.kept, self.coefficients, strict=True)
        ]
        shown = {"coefficients": coefficients, "dispersion": self.dispersion if self.family.extra_parameters else None}
        return examined._replace(model=examined.model.model_copy(update=shown))


class PenalisedRegression:
    """One design on one set of rows, fitted at one lambda after another. Raises `Failure`."""

    def __init__(self, model: Model, sample: Sample, tolerance: float = EXACT) -> None:
        self.family, self.sample, self.stamp = family_of(model), sample, sample.stamp()
        require_support(self.family, sample)
        # A penalty shrinks towards the reference level, so that must not depend on the order of the rows.
        self.design, matrix = Design.learn(model.blocks, True, sample, sort=True)
        self.stack = FoldStack.of(self.family, [matrix.T[1:]], [sample], [unpenalised_columns(model, self.design)])
        self.descent = Descent.of(self.stack, alpha_of(model), tolerance)
        self.descent.bounds[0] = column_bounds(model, self.design)
        self._terms = np.repeat([block.term.label for block in model.blocks], list(map(len, self.design.spans())))

    def size(self) -> float:
        return 1 + self.descent.degrees_of_freedom(0) + self.family.extra_parameters

    def _eta(self) -> Floats:
        return self.stack.linear(self.descent.coefficients) + self.descent.intercept + self.stack.offset

    def deviance(self) -> float:
        eta = self._eta()
        return float(self.stack.deviance(eta, self.family.link.mean(eta))[0] * self.sample.prior_weights.sum())

    def shrink(self, model: Model) -> Shrunk:
        self.descent.move_to(strength_of(model))
        is_left = (self.descent.coefficients[0] != 0) | self.stack.unpenalised[0]
        left = tuple(dict.fromkeys(self._terms[is_left].tolist()))
        return Shrunk.of(model, left=left, k=self.size(), stamp=self.stamp)

    def fit(self, strength: float) -> PenalisedFit:
        family, stack, descent = self.family, self.stack, self.descent
        descent.move_to(strength)
        coefficients, size = np.append(descent.intercept, descent.coefficients), self.size()
        kept = np.flatnonzero(np.append(1.0, descent.coefficients))
        residual_df = max(len(self.sample) - size + family.extra_parameters, 1)
        fitted = PenalisedFit(
            family=family,
            design=self.design,
            scaling=Scaling(np.append(0.0, stack.centre), np.append(1.0, stack.spread)),
            kept=kept,
            coefficients=coefficients[kept],
            log_variance=family.log_variance(self.sample, family.link.mean(self._eta())[0]).item(),
            dispersion=0.0 if family.discrete else self.deviance() / residual_df,
        )
        fitted.stamp, fitted.df, fitted.separated = self.stamp, size, bool(stack.separated[0])
        return fitted


class Shrinks(Protocol):
    def shrink(self, model: Model) -> Shrunk: ...


def shrunk_on(pool: Pool, sample: Sample, fitter: Callable[[Model, Sample], Shrinks] = PenalisedRegression) -> Pool:
    """The pool with `Shrunk` models, which are fitted now unless they were on these rows."""
    models, stamp = [pool.model(member) for member in range(len(pool))], sample.stamp()
    if all(isinstance(model, Shrunk) and model.stamp == stamp for model in models):
        return pool
    shrunk: dict[Model, Shrunk] = {}
    try:
        regression = fitter(pool.whole, sample)
        for model in sorted(models, key=strength_of, reverse=True):
            shrunk[model] = regression.shrink(model)
    except Failure as failure:
        shrunk = {model: Shrunk.failed(model, failure, stamp) for model in models} | shrunk
    return replace(pool, listed=tuple(shrunk[model] for model in models))
