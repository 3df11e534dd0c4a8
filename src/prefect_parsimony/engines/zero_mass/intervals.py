"""Intervals for the coefficients of every linear part, from refitting the chosen model on the held-out rows."""

import numpy as np

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.intervals import Intervals, Sandwich, estimable_columns, t_intervals
from prefect_parsimony.engines.zero_mass.fitting import Maximum, MixtureFit
from prefect_parsimony.engines.zero_mass.influence import influence_on


def intervals(fitted: MixtureFit, held: Sample, unit: str) -> Intervals:
    """An estimate's error is the sum of the rows' moves, so its variance is that of a mean. Raises `Failure`."""
    assert fitted.maximum
    sandwich = Sandwich(held, unit)
    if refusal := sandwich.refusal():
        return refusal
    conditioned = [Conditioned(part.design.matrix(held), part.design.intercept) for part in fitted.parts]
    bases = [own.basis(part.kept) for own, part in zip(conditioned, fitted.parts, strict=True)]
    maximum = Maximum(fitted.maximum.likelihood.on(held), bases)
    maximum.judge()
    influence = influence_on(maximum)
    moves, rows = influence.moves / (1 - influence.leverage[:, None]), []
    for at, (own, basis, span) in enumerate(zip(conditioned, bases, maximum.problem.spans, strict=False)):
        to_raw = own.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform
        # A row that alone fixes a coefficient tells nothing of its error.
        unknown = np.hstack([influence.free[span], basis.columns[basis.leverage > 1 - 1e-8].T / np.sqrt(len(held))])
        is_known = np.linalg.norm(to_raw @ unknown, axis=1) < 1e-3 * np.linalg.norm(to_raw, axis=1)
        usable = is_known & estimable_columns(own, basis, fitted.parts[at].kept)
        variances, freedoms = sandwich.of_means(len(held) * to_raw[usable] @ moves[:, span].T)
        names, estimates = fitted.names(at), to_raw[usable] @ maximum.optimum.coefficients[0, span]
        ses = np.sqrt(np.maximum(variances, 0))
        rows += t_intervals([names[column] for column in basis.kept[usable]], estimates, ses, freedoms)
    return Intervals.of(sandwich.errors, rows, (each.name for each in fitted.estimates()))
