"""Intervals for the coefficients of both parts, from refitting the chosen model on the held-out rows."""

import numpy as np
import scipy
from statsmodels.regression.linear_model import OLS

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Intervals
from prefect_parsimony.engines.glm.intervals import FEWEST_GROUPS, FEWEST_TIMES, estimable_columns, sandwich_variances
from prefect_parsimony.engines.zero_inflated.influence import influence_on
from prefect_parsimony.engines.zero_inflated.likelihood import ZeroInflatedLikelihood
from prefect_parsimony.engines.zero_mass.fitting import Maximum, MixtureFit
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.trust import LEVEL, Errors, Interval


def intervals(fitted: MixtureFit, held: Sample, unit: str) -> Intervals:
    """An estimate's error is the sum of the rows' moves, so its variance is that of a mean. Raises `Failure`."""
    assert fitted.maximum
    groups, times = (0 if keys is None else len(np.unique(keys)) for keys in (held.group, held.time))
    by_group, by_time = groups >= FEWEST_GROUPS, times >= FEWEST_TIMES
    if unit == "groups" and not by_group:
        return Intervals(caveat=statement("holdout.groups", groups=groups, needed=FEWEST_GROUPS))
    if unit == "time" and not (by_group or by_time):
        raise Failure("too-few-rows")
    conditioned = [Conditioned(part.design.matrix(held), part.design.intercept) for part in fitted.parts]
    bases = [own.basis(part.kept) for own, part in zip(conditioned, fitted.parts, strict=True)]
    maximum = Maximum(ZeroInflatedLikelihood(held, bool(fitted.maximum.likelihood.scalars)), bases)
    maximum.judge()
    influence = influence_on(maximum)
    moves, rows = influence.moves / (1 - influence.leverage[:, None]), []
    for at, (own, basis, span) in enumerate(zip(conditioned, bases, maximum.problem.spans, strict=False)):
        to_raw = own.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform
        # A row that alone fixes a coefficient tells nothing of its error.
        unknown = np.hstack([influence.free[span], basis.columns[basis.leverage > 1 - 1e-8].T / np.sqrt(len(held))])
        is_known = np.linalg.norm(to_raw @ unknown, axis=1) < 1e-3 * np.linalg.norm(to_raw, axis=1)
        names = fitted.names(at)
        for place in np.flatnonzero(is_known & estimable_columns(own, basis, fitted.parts[at].kept)):
            mean = OLS(len(held) * moves[:, span] @ to_raw[place], np.ones(len(held)))
            (variance,), (freedom,) = sandwich_variances(mean, np.ones((1, 1)), held, by_group, by_time)
            if variance > 0:
                estimate = to_raw[place] @ maximum.peak.coefficients[0, span]
                rows.append(_interval(names[basis.kept[place]], estimate, np.sqrt(variance), freedom))
    errors: Errors = "clustered" if by_group else "serial" if unit == "time" else "robust"
    covered = {row.term for row in rows}
    absent = [each.name for each in fitted.estimates() if each.name not in covered]
    return Intervals(errors, rows, statement("holdout.terms", terms=listing(absent)) if absent else None)


def _interval(term: str, estimate: float, se: float, freedom: float) -> Interval:
    reach, p_value = se * scipy.stats.t.ppf((1 + LEVEL) / 2, freedom), 2 * scipy.stats.t.sf(abs(estimate / se), freedom)
    return Interval(term=term, estimate=estimate, se=se, low=estimate - reach, high=estimate + reach, p_value=p_value)
