"""Intervals and p-values, from refitting the chosen model of classes on the held-out rows."""

import numpy as np

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.newton import judged, on_basis
from prefect_parsimony.engines.categorical.predictor import ClassPredictor
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.intervals import Intervals, Sandwich, estimable_columns, t_intervals
from prefect_parsimony.schema.messages import listing, statement


def intervals(fitted: ClassPredictor, held: Sample, unit: str) -> Intervals:
    """Refit on the held-out rows with the columns that the training rows defined. Raises `Failure`."""
    design, presence = fitted.design, Presence.of(held)
    if absent := sorted(set(presence.names) ^ set(fitted.presence.names)):
        return Intervals(caveat=statement("holdout.classes", classes=listing(absent)))
    sandwich = Sandwich(held, unit)
    if refusal := sandwich.refusal():
        return refusal

    conditioned = Conditioned(design.matrix(held), design.intercept)
    basis = conditioned.basis(fitted.kept)
    solution = judged(on_basis(fitted.family, basis, held))
    to_scaled = fitted.family.mapping(basis.transform, len(presence))
    refitted = ClassPredictor(
        fitted.family, design, conditioned.scaling, basis.kept, to_scaled @ solution.point.parameters, presence
    )
    to_raw = fitted.family.mapping(conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)], len(presence))
    family = solution.family
    solver = np.linalg.solve(family.information(solution.point), (to_raw @ to_scaled).T).T
    variances, freedoms = sandwich.of_means(solver @ family.scores(solution.point) * len(held))
    # No variance is taken to be less than the model's own.
    variances = np.maximum(variances, np.vecdot(solver, to_raw @ to_scaled) * family.weights.mean())
    columns = [place.column or 0 for place in family.places(basis.rank, presence.names)]
    ses = np.sqrt(np.where(estimable_columns(conditioned, basis, fitted.kept)[columns], variances, 0))
    _, names, estimates = zip(*refitted.estimates(), strict=True)
    rows = t_intervals(names, np.array(estimates), ses, freedoms)
    return Intervals.of(sandwich.errors, rows, (each.name for each in fitted.estimates()))
