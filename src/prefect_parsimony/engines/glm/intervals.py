"""Intervals for a GLM's coefficients, from refitting it on the held-out rows."""

import numpy as np

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.irls import maximise, working_regression
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.intervals import Intervals, Sandwich, estimable_columns, t_intervals
from prefect_parsimony.schema.failure import Failure


def intervals(fitted: LinearPredictor, held: Sample, unit: str) -> Intervals:
    """Refit on the held-out rows with the columns that the training rows defined. Raises `Failure`."""
    family, design = fitted.family, fitted.design
    judgement.require_support(family, held)
    # A row that alone fixes a coefficient tells nothing of its error, so the two are left out together.
    alone = Conditioned(design.matrix(held), design.intercept).basis(fitted.kept).leverage > 1 - 1e-8
    if alone.all():
        raise Failure("too-few-rows")
    held = held.take(~alone)
    conditioned = Conditioned(design.matrix(held), design.intercept)
    basis = conditioned.basis(fitted.kept)
    solution = maximise(family, basis, held)
    judgement.judge(family, basis, held, solution)

    sandwich = Sandwich(held, unit)
    if refusal := sandwich.refusal():
        return refusal
    weights, residuals = working_regression(family, held, solution)
    to_raw, roots = conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform, np.sqrt(weights)
    variances, freedoms = sandwich.variances(residuals * roots, basis.columns * roots[:, None], to_raw)
    ses = np.sqrt(np.where(estimable_columns(conditioned, basis, fitted.kept) & (variances > 0), variances, 0))
    names = design.names()
    rows = t_intervals([names[column] for column in basis.kept], to_raw @ solution.coefficients, ses, freedoms)
    return Intervals.of(sandwich.errors, rows, (names[column] for column in fitted.kept))
