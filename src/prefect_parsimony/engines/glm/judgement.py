"""The one place that judges whether a fit may compete."""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.irls import Solution
from prefect_parsimony.engines.glm.separation import has_no_maximum
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.basics import Facts


def require_support(family: Family, sample: Sample) -> None:
    outside = family.outside_support(sample)
    if outside.any():
        facts: Facts = {"family": family.name, "count": int(outside.sum()), "row": int(sample.rows[outside].min()) + 1}
        raise Failure(f"response-support.{family.support}", facts)


def perfect_below(family: Family, sample: Sample) -> float:
    """The weighted residual sum of squares under which all that is left is rounding."""
    y = family.modelled(sample)
    spread = sample.prior_weights @ (y - np.average(y, weights=sample.prior_weights)) ** 2
    return float(max(1e-14 * spread, 1e-28 * (sample.prior_weights @ y**2)))


def misses(family: Family, sample: Sample, means: Floats) -> Floats:
    """The weighted residual sum of squares, of each row of means."""
    return np.asarray((family.modelled(sample) - means) ** 2 @ sample.prior_weights)


def on_the_edge(family: Family, means: Floats) -> Flags:
    """Some links can reach a mean of zero or a probability of one. Criteria do not allow for a maximum there."""
    if not (family.discrete and family.can_leave_its_range):
        return np.zeros(means.shape[:-1], dtype=bool)
    if family.largest_mean == 1:
        return np.asarray(means.max(axis=-1) > 1 - 1e-5)
    return np.asarray(means.min(axis=-1) < 1e-6 * means.mean(axis=-1))


def judge(family: Family, basis: Basis, sample: Sample, solution: Solution) -> None:
    """Raise the failure of a fit to all the rows, if it has one."""
    if too_few_rows(basis.rank + family.extra_parameters, len(sample)):
        raise Failure("too-few-rows", {"rows": len(sample)})
    if has_no_maximum(family, basis.columns, sample, solution):
        raise Failure("separation")
    with np.errstate(all="ignore"):
        if misses(family, sample, solution.mean) <= perfect_below(family, sample):
            raise Failure("perfect-fit")
    if on_the_edge(family, solution.mean):
        raise Failure("not-converged.edge")
    if not solution.converged or (solution.drifting and not family.discrete):
        raise Failure("not-converged")
