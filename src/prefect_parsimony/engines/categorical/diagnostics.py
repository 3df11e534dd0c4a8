"""The chosen model of classes: its coefficients, and the checks that only a formula model has."""

import numpy as np

from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical import proportional_odds
from prefect_parsimony.engines.categorical.families import ClassFamily, Ordinal
from prefect_parsimony.engines.categorical.newton import ClassSolution
from prefect_parsimony.engines.categorical.predictor import ClassPredictor
from prefect_parsimony.engines.examination import Checklist, Examination
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.trust import Coefficient


def extended(
    plain: Examination, fit: ClassPredictor, basis: Basis, solution: ClassSolution, sample: Sample
) -> Examination:
    family, checks = solution.family, Checklist(plain)
    checks.collinearity(fit.design, basis)
    checks.events(_events(family), basis.rank - fit.design.intercept)
    is_independent = sample.weights is None and sample.group is None and sample.time is None
    is_testable = is_independent and not solution.separated
    if isinstance(family, Ordinal) and is_testable and (test := proportional_odds.test(family, solution.point)):
        broken = finding("warning", "misspecified.odds", statistic=test.statistic, freedom=test.freedom)
        checks.note("misspecified", [broken] if test.is_broken else [])
    return checks.examination(coefficients=_coefficients(fit, basis))


def _events(family: ClassFamily) -> float:
    """The rows behind one set of slopes: the rarest class, or the smaller side of an ordinal response's best split."""
    counts = np.bincount(family.y)
    if not isinstance(family, Ordinal):
        return float(counts.min())
    below = np.cumsum(counts)
    return float(np.minimum(below, counts.sum() - below).max())


def _coefficients(fit: ClassPredictor, basis: Basis) -> list[Coefficient]:
    spreads = (basis.columns @ np.linalg.inv(basis.transform)).std(axis=0)
    places, found = fit.family.places(len(fit.kept), fit.presence.names), []
    for (_, term, estimate), (_, column), scaled in zip(fit.estimates(), places, fit.parameters, strict=True):
        is_slope = column is not None and (column > 0 or not fit.design.intercept)
        found.append(
            Coefficient(term=term, estimate=estimate, standardised=scaled * spreads[column] if is_slope else None)
        )
    return found
