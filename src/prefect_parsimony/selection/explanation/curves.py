"""The leading candidates' fitted means along the only predictor."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Labels
from prefect_parsimony.data.formulas.design import label_factors
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import Call
from prefect_parsimony.schema.record.trust import Curve, Curves
from prefect_parsimony.selection.decision.choice import Decision

_POINTS = 81


def curves(sample: Sample, decision: Decision, chosen: Fitted, names: Mapping[int, str]) -> Curves | None:
    """The chosen model and the other picks, when all candidates use the same single column of numbers."""
    if len(sample.columns) != 1 or sample.target.shape or sample.context:
        return None
    ((column, x),) = sample.columns.items()
    if isinstance(x, Labels):
        return None
    known = np.isfinite(x)
    x = x[known]
    if not len(x) or not np.ptp(x):
        return None
    lineup = decision.board.lineup
    if any(pool.engine.predicts_from for pool in lineup.pools):
        return None
    labels = label_factors(tuple(block for pool in lineup.pools for block in pool.whole.all_blocks), sample.columns)
    if any(isinstance(each, Call) and each.function == "factor" for each in labels):
        return None
    grid, ones = np.linspace(x.min(), x.max(), _POINTS), np.ones(_POINTS)
    along = Sample(np.arange(_POINTS), ones, {column: grid})
    along = along if sample.exposure is None else replace(along, exposure=ones)
    others = [*decision.picks.values(), decision.by_cv.leader, *np.flatnonzero(decision.board.eligible)[[0, -1]]]
    fitted = []
    for number in list(dict.fromkeys([decision.chosen, *(int(each) for each in others if each in names)]))[:4]:
        with suppress(Failure):
            means = (chosen if number == decision.chosen else lineup.model(number).fit(sample)).predict(along).mean
            fitted.append(Curve(name=names[number], y=[mean if np.isfinite(mean) else None for mean in means]))
    exposure = 1.0 if sample.exposure is None else sample.exposure
    return Curves(
        predictor=f"lag({column.name}, {column.lag})" if column.lag else column.name,
        x=grid.tolist(),
        observed=binned(x, (sample.observed / exposure)[known], (sample.prior_weights * exposure)[known]),
        fitted=fitted,
    )
