"""Intervals and p-values, from refitting the chosen model on the held-out rows."""

from typing import Any

import numpy as np
import scipy
from statsmodels.regression.linear_model import OLS

from prefect_parsimony.data.arrays import Flags, Floats, Ints, ranks_of
from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Intervals
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.fitting import LinearPredictor
from prefect_parsimony.engines.glm.irls import maximise, working_regression
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.trust import LEVEL, Errors, Interval

FEWEST_GROUPS = 5
FEWEST_TIMES = 3
_MANY_CLUSTERS = 1_000
_LONG_SERIES = 10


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

    groups, times = (0 if keys is None else len(np.unique(keys)) for keys in (held.group, held.time))
    if unit == "groups" and groups < FEWEST_GROUPS:
        return Intervals(caveat=statement("holdout.groups", groups=groups, needed=FEWEST_GROUPS))
    if unit == "time" and groups < FEWEST_GROUPS and times < FEWEST_TIMES:
        raise Failure("too-few-rows")
    errors: Errors = "clustered" if groups >= FEWEST_GROUPS else "serial" if unit == "time" else "robust"
    weights, residuals = working_regression(family, held, solution)
    regression = OLS(residuals * np.sqrt(weights), basis.columns * np.sqrt(weights)[:, None], hasconst=False)
    to_raw = conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform
    with np.errstate(all="ignore"):
        variances, freedoms = sandwich_variances(
            regression, to_raw, held, groups >= FEWEST_GROUPS, times >= FEWEST_TIMES
        )
        estimates, ses = to_raw @ solution.coefficients, np.sqrt(variances)
    usable = estimable_columns(conditioned, basis, fitted.kept) & (ses > 0) & np.isfinite(ses)
    names, reaches = design.names(), ses * scipy.stats.t.ppf((1 + LEVEL) / 2, freedoms)
    rows = [
        Interval(
            term=names[basis.kept[place]],
            estimate=estimates[place],
            se=ses[place],
            low=estimates[place] - reaches[place],
            high=estimates[place] + reaches[place],
            p_value=2 * scipy.stats.t.sf(abs(estimates[place] / ses[place]), freedoms[place]),
        )
        for place in np.flatnonzero(usable)
    ]
    absent = [names[column] for column in np.setdiff1d(fitted.kept, basis.kept[usable])]
    caveat = statement("holdout.terms", terms=listing(absent)) if absent else None
    return Intervals(errors, rows, caveat)


def sandwich_variances(
    regression: Any, to_raw: Floats, held: Sample, by_group: bool, by_time: bool
) -> tuple[Floats, Floats]:
    """Each coefficient's sandwich variance, from statsmodels, and the degrees of freedom of its t statistic."""

    def sandwich(kind: str, freedom: float, **options: Any) -> tuple[Floats, Floats]:
        try:
            covariance = regression.fit(cov_type=kind, cov_kwds=options).cov_params()
        except (np.linalg.LinAlgError, ValueError):
            raise Failure("too-few-rows") from None
        return np.einsum("ij,jk,ik->i", to_raw, covariance, to_raw), np.full(len(to_raw), float(freedom))

    def clustered(keys: Ints | None) -> tuple[Floats, Floats]:
        codes = ranks_of(keys)  # the jackknife refits once for each cluster, and with many it changes nothing
        return sandwich("cluster-crv3" if codes.max() < _MANY_CLUSTERS else "cluster", codes.max(), groups=codes)

    def serial() -> tuple[Floats, Floats]:
        times = ranks_of(held.time)
        if (count := int(times.max()) + 1) < _LONG_SERIES:
            return clustered(times)
        # A long window with few degrees of freedom keeps Newey-West intervals near their level.
        window = round(1.3 * count**0.5)
        return sandwich(
            "hac-groupsum", 1.5 * count / (window + 1), time=times, maxlags=window, use_correction="cluster"
        )

    independent = sandwich("HC3", len(held) - len(to_raw))
    if not (by_group and by_time):
        return clustered(held.group) if by_group else serial() if by_time else independent
    # In a panel, shocks shared at one time add to those shared within a group. Satterthwaite joins their freedoms.
    (within, within_freedom), (across, across_freedom) = clustered(held.group), serial()
    added = np.maximum(across - np.minimum(independent[0], within), 0)
    return within + added, (within + added) ** 2 / (within**2 / within_freedom + added**2 / across_freedom)


def estimable_columns(conditioned: Conditioned, basis: Basis, wanted: Ints) -> Flags:
    """Of the kept columns, those whose coefficient means the same whichever aliased column is dropped."""
    dropped = np.setdiff1d(wanted, basis.kept)
    r_factor, scaling = conditioned.r_factor, conditioned.scaling
    directions = np.zeros((len(r_factor), len(dropped)))
    directions[basis.kept] = -np.linalg.lstsq(r_factor[:, basis.kept], r_factor[:, dropped])[0]
    directions[dropped, np.arange(len(dropped))] = 1
    moved = np.abs(scaling.to_raw() @ directions) * scaling.spread[:, None]
    return np.asarray((moved[basis.kept] < 1e-6).all(axis=1))
