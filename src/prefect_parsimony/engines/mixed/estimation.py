"""The maximum likelihood estimate of a mixed model, given its matrices."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement, separation
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.irls import Solution, maximise
from prefect_parsimony.engines.mixed.laplace import Laplace
from prefect_parsimony.engines.mixed.layout import Layout
from prefect_parsimony.engines.mixed.newton import Deviance, DeviancePoint, minimise
from prefect_parsimony.engines.mixed.profiled import Profiled
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.schema.failure import Failure

# The gain in deviance that may be left. A fold's leaves each parameter within 0.001 of its standard error.
_TOLERANCE, _FOLD_TOLERANCE, _ROUGH_TOLERANCE = 1e-8, 3e-7, 1e-3
_SINGULAR = 1e-3
_MANY_LEVELS, _FEW_EFFECTS = 50, 1_000


class Start(NamedTuple):
    """An estimate on more rows, from which a fold's search sets out."""

    factors: list[Floats]
    fixed: Floats
    eta: Floats
    """Both linear predictors are on the fold's rows."""
    dispersion: float


@dataclass(frozen=True, eq=False)
class MixedEstimate:
    family: Family
    sample: Sample
    basis: Basis
    layout: Layout
    pooled: Solution
    """The GLM without the random terms."""
    point: DeviancePoint
    coefficients: Floats
    """Of the basis."""
    unit: float
    """What the system's variances are multiples of."""

    @property
    def k(self) -> int:
        return self.basis.rank + self.layout.covariance_parameters + self.family.extra_parameters

    @property
    def dispersion(self) -> float:
        return self.point.dispersion if self.family.discrete else self.unit * float(self.sample.prior_weights.mean())

    @cached_property
    def eta(self) -> Floats:
        return np.asarray(self._fixed + self.sample.offset + self.layout.matrix @ self.point.effects)

    @cached_property
    def _fixed(self) -> Floats:
        return self.basis.columns @ self.coefficients

    @cached_property
    def loglik(self) -> float:
        point, family = self.point, self.family
        rows = family.logliks(self.sample, family.link.mean(self.eta), self.dispersion).sum()
        return float(rows - (point.effects @ point.scores / self.unit + point.system.log_determinant) / 2)

    @property
    def singular(self) -> list[int]:
        """The grouping factors whose effects have no variance in some direction."""
        return _singular(self.point)

    def row_scores(self) -> Floats:
        """On the scale of the system's weights."""
        family, sample, eta = self.family, self.sample, self.eta
        weights = sample.prior_weights if family.discrete else self.point.system.products.weights
        return family.fisher_terms(family.modelled(sample), weights, eta, family.link.mean(eta), self.dispersion)[1]

    def marginal_scores(self) -> Floats:
        """Likewise, once the effects are integrated out."""
        if not self.family.discrete:
            return self.row_scores()
        rows = _fitted_rows(self.family, self.basis, self.sample, self.pooled)
        return Laplace(self.layout, self.basis.columns, self.family, rows, self.eta).marginal_scores(self.point)

    def whitened(self) -> Floats:
        """V^-1 X."""
        system, columns = self.point.system, self.basis.columns
        weights = system.products.weights[:, None]
        shared = self.layout.matrix @ system.conditional.times(self.layout.transposed @ (weights * columns))
        return np.asarray(weights * (columns - shared))

    def covariance(self) -> Floats:
        """Of the coefficients, given the variances."""
        return np.asarray(self.unit * np.linalg.pinv(self.basis.columns.T @ self.whitened()))

    def start_for(self, rows: Flags) -> Start:
        return Start(list(self.point.system.factors), self._fixed[rows], self.eta[rows], self.point.dispersion)

    def judge(self) -> None:
        """Raise the failure of a fit to all the rows, if it has one."""
        if too_few_rows(self.k, len(self.sample)):
            raise Failure("too-few-rows", {"rows": len(self.sample)})
        judgement.judge(self.family, self.basis, self.sample, self.pooled)


def require_identified(family: Family, layout: Layout, names: list[str]) -> None:
    """As in lme4, a factor needs two groups, and with a residual variance a term needs fewer effects than rows."""
    for each, name in zip(layout.groupings, names, strict=True):
        if each.levels < 2:
            raise Failure("too-few-rows.one-group", {"group": name})
        if not family.discrete and (effects := each.levels * max(each.widths)) >= len(each.codes):
            raise Failure("too-few-rows.effects", {"group": name, "effects": effects, "rows": len(each.codes)})


def estimate(
    family: Family, basis: Basis, layout: Layout, sample: Sample, start: Start | None = None, *, penalises: bool = False
) -> MixedEstimate:
    """Raises `Failure`. If it `penalises`, separated rows get the responses that Firth's penalty adds to their GLM."""
    pooled = (separation.estimate if penalises else maximise)(family, basis, sample)
    if start and [each.shape for each in start.factors] != [each.free.shape for each in layout.groupings]:
        start = None
    with np.errstate(all="ignore"):
        if family.discrete:
            point = _by_laplace(family, basis, layout, _fitted_rows(family, basis, sample, pooled), pooled, start)
            return MixedEstimate(family, sample, basis, layout, pooled, point, point.coefficients, 1.0)
        if pooled.deviance <= judgement.perfect_below(family, sample):
            raise Failure("perfect-fit")
        # Residuals in place of the response keep a large mean out of the cross products.
        residuals, weights = family.modelled(sample) - pooled.eta, sample.prior_weights / sample.prior_weights.mean()
        point = _least(Profiled(layout, basis.columns, residuals, weights), np.zeros(0), start)
    coefficients = pooled.coefficients + point.coefficients
    return MixedEstimate(family, sample, basis, layout, pooled, point, coefficients, point.dispersion)


def _fitted_rows(family: Family, basis: Basis, sample: Sample, pooled: Solution) -> Sample:
    return separation.with_pseudo_responses(family, basis.columns, sample, pooled) if pooled.separated else sample


def _by_laplace(
    family: Family, basis: Basis, layout: Layout, sample: Sample, pooled: Solution, start: Start | None
) -> DeviancePoint:
    coefficients, eta, alpha = pooled.coefficients, pooled.eta, pooled.alpha / 2
    if start and not pooled.drifting:
        coefficients, eta, alpha = start.fixed @ basis.columns / len(sample), start.eta, start.dispersion
    if family.has_alpha:
        coefficients = np.append(coefficients, np.sqrt(max(alpha, 1e-3)))
    return _least(Laplace(layout, basis.columns, family, sample, eta), coefficients, start)


def _least(deviance: Deviance, others: Floats, start: Start | None) -> DeviancePoint:
    """With few groups the likelihood can have a maximum on the boundary and another inside, so it tries both sides."""
    layout = deviance.layout

    def search(theta: Floats, tolerance: float) -> DeviancePoint | None:
        point, converged = minimise(deviance, deviance.at(np.concatenate([theta, others])), tolerance)
        return point if converged else None

    if start:
        theta = layout.widened(layout.theta(start.factors), [1e-4 * np.eye(len(each)) for each in start.factors])
        if best := search(theta, _FOLD_TOLERANCE):
            return best
    best = search(layout.spherical(0.7), _TOLERANCE)
    if not best or (min(each.levels for each in layout.groupings) < _MANY_LEVELS and layout.size < _FEW_EFFECTS):
        other = search(layout.spherical(3.0 if best and _singular(best) else 0.1), _ROUGH_TOLERANCE)
        if other and (not best or other.deviance < best.deviance - _FOLD_TOLERANCE):
            other, converged = minimise(deviance, other, _TOLERANCE)
            best = other if converged else best
    if not best:
        raise Failure("not-converged.mixed")
    return best


def _singular(point: DeviancePoint) -> list[int]:
    """A standard deviation counts as zero if it is tiny beside that of a row's own noise."""
    precision = np.sqrt(max(point.system.products.weights.mean(), 1.0))
    least = (np.linalg.svd(factor, compute_uv=False)[-1] for factor in point.system.factors)
    return [at for at, sd in enumerate(least) if sd * precision < _SINGULAR]
