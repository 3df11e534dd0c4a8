"""For a censored time, the predicted curves of groups of rising risk beside their Kaplan-Meier curves."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.targets.censored import curve_of, status_of
from prefect_parsimony.engines.examination import tested_once
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.diagnostics.bins import bins_of
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.survival import RiskGroup, RiskGroups
from prefect_parsimony.selection.study import Study

_POINTS = 40
_EVENTS_PER_GROUP, _FEWEST_GROUPS, _MOST_GROUPS = 25, 2, 4
_FEWEST_FOLLOWED = 5


def risk_groups(study: Study, model: Model) -> RiskGroups | None:
    """Out of fold, up to the last time of `risk_at`, by whose risk the rows are grouped."""
    target = study.sample.target
    if not target.risk_at:
        return None
    times = np.linspace(0, target.risk_at[-1], _POINTS + 1)[1:]
    finer = replace(study.sample, target=replace(target, risk_at=tuple(times.tolist())))
    try:
        predicted, rows = tested_once(model, finer, replace(study.folds, remembered={}))
    except Failure:
        return None
    count = np.clip(status_of(rows).sum() // _EVENTS_PER_GROUP, _FEWEST_GROUPS, _MOST_GROUPS)
    bins, groups = bins_of(predicted[:, -1], 1 if model.is_constant else int(count)), []
    for members in (np.flatnonzero(bins == each) for each in range(bins.max() + 1)):
        own = rows.take(members)
        shown = times <= np.sort(own.y)[-_FEWEST_FOLLOWED:][0]
        means, observed = predicted[members].mean(axis=0)[shown], curve_of(own).risks(times[shown])
        groups.append(RiskGroup(rows=len(own), predicted=means.tolist(), observed=observed.tolist()))
    return RiskGroups(times=times.tolist(), groups=groups)
