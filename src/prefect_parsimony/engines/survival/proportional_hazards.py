"""Whether a Cox model's effects change with time: the score test of R's `cox.zph` (Grambsch and Therneau, 1994).

Each column gets a second one, its product with the Kaplan-Meier risk just before the event.
"""

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.targets.censored import curve_of
from prefect_parsimony.engines.examination import Checklist
from prefect_parsimony.engines.survival.families import CoxFamily
from prefect_parsimony.engines.survival.likelihoods import PartialLikelihood
from prefect_parsimony.engines.survival.newton import maximum
from prefect_parsimony.engines.survival.predictors import RiskPredictor
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.survival import HazardTest

_LEVEL = 0.01
_LEAST_GAIN = 0.005  # in log-likelihood per event; many events would show a change too small to matter
_EVENTS_PER_COLUMN = 3


def check(checks: Checklist, family: CoxFamily, likelihood: PartialLikelihood, fit: RiskPredictor) -> None:
    """`likelihood` has the fit's kept columns. A change counts if one term shows it at that level over all terms.

    A score test holds only at the maximum, so a penalised fit's columns are fitted again without the penalty.
    """
    sets = family.sets
    if not np.ptp(sets.times) or family.events < _EVENTS_PER_COLUMN * len(fit.kept):
        return
    try:
        coefficients = maximum(likelihood, family.events).parameters
    except Failure:
        return
    clock = curve_of(family.sample).risks(np.nextafter(sets.times, -np.inf))
    gradient, information = _added(likelihood, coefficients, clock - clock.mean())

    def test(term: str | None, columns: Ints) -> HazardTest:
        step, _, freedom, _ = np.linalg.lstsq(information[np.ix_(columns, columns)], gradient[columns], rcond=1e-10)
        statistic, freedom = max(float(gradient[columns] @ step), 0), max(int(freedom), 1)
        return HazardTest(term=term, statistic=statistic, freedom=freedom, p_value=special.chdtrc(freedom, statistic))

    spans = zip(fit.design.blocks, fit.design.spans(), strict=True)
    terms = [
        test(block.term.label, own) for block, span in spans if len(own := np.flatnonzero(np.isin(fit.kept, span)))
    ]
    changing = [
        each.term
        for each in sorted(terms, key=lambda each: each.p_value)
        if each.p_value < _LEVEL / len(terms) and (each.statistic - each.freedom) / (2 * family.events) > _LEAST_GAIN
    ]
    found = [finding("warning", "changing-hazards", terms=listing(changing))] if changing else []
    checks.note("changing-hazards", found, hazards=[*terms, test(None, np.arange(len(fit.kept)))])


def _added(likelihood: PartialLikelihood, coefficients: Floats, clock: Floats) -> tuple[Floats, Floats]:
    """The gradient and the information of the new columns, beyond what the model's own account for."""
    residuals = likelihood.columns[:, likelihood.sets.events] - likelihood.moments(coefficients)[2]
    own, shared, new = (likelihood.information(coefficients, clock**power) for power in range(3))
    slopes = np.linalg.lstsq(own, shared, rcond=1e-12)[0].T
    return residuals @ clock - slopes @ residuals.sum(axis=1), new - slopes @ shared
