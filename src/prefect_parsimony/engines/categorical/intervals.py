"""Intervals and p-values, from refitting the chosen model of classes on the held-out rows."""

import numpy as np
import scipy
from statsmodels.regression.linear_model import OLS

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.fitting import ClassPredictor, on_basis
from prefect_parsimony.engines.categorical.newton import Solution, judged
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Intervals
from prefect_parsimony.engines.glm.intervals import FEWEST_GROUPS, FEWEST_TIMES, estimable_columns, sandwich_variances
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.trust import LEVEL, Errors, Interval


def intervals(fitted: ClassPredictor, held: Sample, unit: str) -> Intervals:
    """Refit on the held-out rows with the columns that the training rows defined. Raises `Failure`."""
    design, presence = fitted.design, Presence.of(held)
    if absent := sorted(set(presence.names) ^ set(fitted.presence.names)):
        return Intervals(caveat=statement("holdout.classes", classes=listing(absent)))
    groups, times = (0 if keys is None else len(np.unique(keys)) for keys in (held.group, held.time))
    if unit == "groups" and groups < FEWEST_GROUPS:
        return Intervals(caveat=statement("holdout.groups", groups=groups, needed=FEWEST_GROUPS))
    if unit == "time" and groups < FEWEST_GROUPS and times < FEWEST_TIMES:
        raise Failure("too-few-rows")
    errors: Errors = "clustered" if groups >= FEWEST_GROUPS else "serial" if unit == "time" else "robust"

    conditioned = Conditioned(design.matrix(held), design.intercept)
    basis = conditioned.basis(fitted.kept)
    solution = judged(on_basis(fitted.family, basis, held))
    to_scaled = fitted.family.mapping(basis.transform, len(presence))
    refitted = ClassPredictor(
        fitted.family, design, conditioned.scaling, basis.kept, to_scaled @ solution.point.parameters, presence
    )
    to_raw = fitted.family.mapping(conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)], len(presence))
    ses, freedoms = _errors(solution, to_raw @ to_scaled, held, groups >= FEWEST_GROUPS, times >= FEWEST_TIMES)
    estimable, places = (
        estimable_columns(conditioned, basis, fitted.kept),
        fitted.family.places(basis.rank, presence.names),
    )
    rows = []
    for (_, term, estimate), place, se, freedom in zip(refitted.estimates(), places, ses, freedoms, strict=True):
        if estimable[place.column or 0] and 0 < se < np.inf:
            reach, p_value = (
                se * scipy.stats.t.ppf((1 + LEVEL) / 2, freedom),
                2 * scipy.stats.t.sf(abs(estimate / se), freedom),
            )
            low, high = estimate - reach, estimate + reach
            rows.append(Interval(term=term, estimate=estimate, se=se, low=low, high=high, p_value=p_value))
    shown = {row.term for row in rows}
    lacking = [estimate.name for estimate in fitted.estimates() if estimate.name not in shown]
    return Intervals(errors, rows, statement("holdout.terms", terms=listing(lacking)) if lacking else None)


def _errors(solution: Solution, to_raw: Floats, held: Sample, by_group: bool, by_time: bool) -> tuple[Floats, Floats]:
    """Sandwich errors with their degrees of freedom, and never less than the model's own.

    An estimate's error is the mean of the rows' influences, so the errors of a regression on a constant apply to it.
    """
    family, rows = solution.family, len(held)
    solver = np.linalg.solve(family.information(solution.point), to_raw.T).T
    influences = solver @ family.scores(solution.point) * rows
    found = [
        sandwich_variances(OLS(each, np.ones(rows)), np.ones((1, 1)), held, by_group, by_time) for each in influences
    ]
    variances, freedoms = np.array(found)[:, :, 0].T
    own = np.vecdot(solver, to_raw) * family.weights.mean()
    return np.sqrt(np.maximum(variances, own)), freedoms
