"""The chosen model of classes: its coefficients, and the checks that only a formula model has."""

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical import proportional_odds
from prefect_parsimony.engines.categorical.families import Ordinal
from prefect_parsimony.engines.categorical.fitting import ClassFit
from prefect_parsimony.engines.fitted import Examination
from prefect_parsimony.engines.glm.diagnostics import FEWEST_EVENTS, collinear_terms, variance_inflation
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.trust import Coefficient


def extended(plain: Examination, fit: ClassFit, model: Model, sample: Sample) -> Examination:
    inflation, events = variance_inflation(fit), _events(fit) / max(fit.basis.rank - model.intercept, 1)  # type: ignore[arg-type]
    found = [*plain.findings, *collinear_terms(model, inflation)]
    checked = plain.checked | {"collinearity", "few-events"}
    if events < FEWEST_EVENTS:
        found.append(finding("warning", "few-events", ratio=events, needed=FEWEST_EVENTS))
    family = fit.solution.family
    is_independent = sample.weights is None and sample.group is None and sample.time is None
    is_testable = is_independent and not fit.separated
    if isinstance(family, Ordinal) and is_testable and (test := proportional_odds.test(family, fit.solution.point)):
        checked.add("misspecified")
        if test.is_broken:
            found.append(finding("warning", "misspecified.odds", statistic=test.statistic, freedom=test.freedom))
    diagnostics = plain.model.diagnostics.model_copy(update={"inflation": inflation, "events_per_parameter": events})
    chosen = plain.model.model_copy(update={"coefficients": _coefficients(fit), "diagnostics": diagnostics})
    return Examination(chosen, found, checked)


def _events(fit: ClassFit) -> float:
    """The rows behind one set of slopes: the rarest class, or the smaller side of an ordinal response's best split."""
    counts = np.bincount(fit.solution.family.y)
    if fit.family is not Ordinal:
        return float(counts.min())
    below = np.cumsum(counts)
    return float(np.minimum(below, counts.sum() - below).max())


def _coefficients(fit: ClassFit) -> list[Coefficient]:
    spreads = (fit.basis.columns @ np.linalg.inv(fit.basis.transform)).std(axis=0)
    places, found = fit.family.places(len(fit.kept), fit.presence.names), []
    for (_, term, estimate), (_, column), scaled in zip(fit.estimates(), places, fit.parameters, strict=True):
        is_slope = column is not None and (column > 0 or not fit.design.intercept)
        found.append(
            Coefficient(term=term, estimate=estimate, standardised=scaled * spreads[column] if is_slope else None)
        )
    return found
