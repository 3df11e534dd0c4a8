"""Intervals for the fixed coefficients, from refitting the chosen mixed model on the held-out rows."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.intervals import FEWEST_GROUPS, Intervals, estimable_columns, t_intervals
from prefect_parsimony.engines.mixed import design as random_design
from prefect_parsimony.engines.mixed.estimation import MixedEstimate, estimate, require_identified
from prefect_parsimony.engines.mixed.terms import RandomTerm
from prefect_parsimony.schema.messages import statement


def intervals(fixed: LinearPredictor, terms: list[RandomTerm], held: Sample) -> Intervals:
    """Clustered by the sets of rows that share no group. Crossed groups leave one set; then the model is trusted."""
    family, design, kept = fixed.family, fixed.design, fixed.kept
    judgement.require_support(family, held)
    groups, layout = random_design.learn(terms, held, sort=False)
    declared = [] if held.group is None else [held.group]
    counts = [len(np.unique(codes)) for codes in [*(each.codes for each in layout.groupings), *declared]]
    if max(counts[: len(groups)]) < FEWEST_GROUPS or min(counts[len(groups) :], default=np.inf) < FEWEST_GROUPS:
        return Intervals.too_few_groups(min(counts))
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
    ses = np.sqrt(np.where(estimable_columns(conditioned, basis, kept) & (variances > 0), variances, 0))
    names = design.names()
    rows = t_intervals([names[column] for column in basis.kept], to_raw @ refit.coefficients, ses, freedom)
    found = Intervals.of("clustered", rows, (names[column] for column in kept))
    if clustered:
        return found
    key, absent = (
        ("holdout.crossed-and-terms", found.caveat.facts["terms"]) if found.caveat else ("holdout.crossed", "")
    )
    return Intervals(None, rows, statement(key, terms=absent))


def _clusters(factors: list[Ints]) -> Ints:
    """Rows that a chain of shared groups joins get one number."""
    rows = len(factors[0])
    starts = np.cumsum([rows, *(codes.max() + 1 for codes in factors)])
    levels = np.concatenate([start + codes for start, codes in zip(starts, factors, strict=False)])
    links = sparse.coo_array(
        (np.ones(len(levels)), (np.tile(np.arange(rows), len(factors)), levels)), (starts[-1],) * 2
    )
    return np.unique(connected_components(links, directed=False)[1][:rows], return_inverse=True)[1]


def _jackknife(refit: MixedEstimate, clusters: Ints) -> Floats:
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
