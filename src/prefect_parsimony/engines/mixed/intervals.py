"""Intervals for the fixed coefficients, from refitting the chosen mixed model on the held-out rows."""

import numpy as np
import scipy
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Intervals
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.intervals import FEWEST_GROUPS, estimable_columns
from prefect_parsimony.engines.mixed import design as random_design
from prefect_parsimony.engines.mixed.estimation import Estimate, estimate, require_identified
from prefect_parsimony.engines.mixed.fitting import MixedFit
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.trust import LEVEL, Interval


def intervals(fit: MixedFit, held: Sample) -> Intervals:
    """Clustered by the sets of rows that share no group. Crossed groups leave one set; then the model is trusted."""
    family, design, kept = fit.fixed.family, fit.design, fit.fixed.kept
    judgement.require_support(family, held)
    groups, layout = random_design.learn(fit.terms, held, sort=False)
    declared = [] if held.group is None else [held.group]
    counts = [len(np.unique(codes)) for codes in [*(each.codes for each in layout.groupings), *declared]]
    if max(counts[: len(groups)]) < FEWEST_GROUPS or min(counts[len(groups) :], default=np.inf) < FEWEST_GROUPS:
        return Intervals(caveat=statement("holdout.groups", groups=min(counts), needed=FEWEST_GROUPS))
    require_identified(family, layout, [each.term.label for each in groups])
    conditioned = Conditioned(design.matrix(held), design.intercept)
    refit = estimate(family, basis := conditioned.basis(kept), layout, held)
    refit.judge()

    clusters = _clusters([*(each.codes for each in layout.groupings), *declared])
    clustered = clusters.max() + 1 >= FEWEST_GROUPS
    to_raw = conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform
    modelled = ((to_raw @ refit.covariance()) * to_raw).sum(axis=1)
    if clustered:
        # A coefficient that one cluster fixes has no jackknife variance to speak of, so the model's is the floor.
        jackknifed = ((_jackknife(refit, clusters) @ to_raw.T) ** 2).sum(axis=0)
        variances, freedom = np.maximum(jackknifed, modelled), clusters.max()
    else:
        variances, freedom = modelled, min(counts) - 1
    estimates, ses = to_raw @ refit.coefficients, np.sqrt(variances)
    usable = estimable_columns(conditioned, basis, kept) & (ses > 0) & np.isfinite(ses)
    names, reaches = design.names(), ses * scipy.stats.t.ppf((1 + LEVEL) / 2, freedom)
    rows = [
        Interval(
            term=names[basis.kept[place]],
            estimate=estimates[place],
            se=ses[place],
            low=estimates[place] - reaches[place],
            high=estimates[place] + reaches[place],
            p_value=2 * scipy.stats.t.sf(abs(estimates[place] / ses[place]), freedom),
        )
        for place in np.flatnonzero(usable)
    ]
    absent = listing(names[column] for column in np.setdiff1d(kept, basis.kept[usable]))
    if clustered:
        return Intervals("clustered", rows, statement("holdout.terms", terms=absent) if absent else None)
    return Intervals(None, rows, statement("holdout.crossed-and-terms" if absent else "holdout.crossed", terms=absent))


def _clusters(factors: list[Ints]) -> Ints:
    """Rows that a chain of shared groups joins get one number."""
    rows = len(factors[0])
    starts = np.cumsum([rows, *(codes.max() + 1 for codes in factors)])
    levels = np.concatenate([start + codes for start, codes in zip(starts, factors, strict=False)])
    links = sparse.coo_array(
        (np.ones(len(levels)), (np.tile(np.arange(rows), len(factors)), levels)), (starts[-1],) * 2
    )
    return np.unique(connected_components(links, directed=False)[1][:rows], return_inverse=True)[1]


def _jackknife(refit: Estimate, clusters: Ints) -> Floats:
    """Per cluster, how far the coefficients move without it, scaled so that the squares sum to the variance (CR3)."""
    columns, whitened, scores = refit.basis.columns, refit.whitened(), refit.row_scores()
    information = columns.T @ whitened
    members = np.split(np.argsort(clusters, kind="stable"), np.cumsum(np.bincount(clusters))[:-1])
    moves = np.array(
        [
            np.linalg.lstsq(information - columns[own].T @ whitened[own], scores[own] @ columns[own], rcond=1e-10)[0]
            for own in members
        ]
    )
    return np.asarray((moves - moves.mean(axis=0)) * np.sqrt(1 - 1 / len(moves)))
