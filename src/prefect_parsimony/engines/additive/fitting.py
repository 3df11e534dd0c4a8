"""One additive model fitted to one set of rows."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.formulas import gaps, smooths
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.additive.columns import SmoothColumns
from prefect_parsimony.engines.additive.pirls import Optimum, Pirls
from prefect_parsimony.engines.additive.smoothing import Smoother
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.fitted import Stored
from prefect_parsimony.engines.glm import separation
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.fitting import GlmFit, dispersion_of
from prefect_parsimony.engines.glm.irls import Problem, Solution, maximise, working_regression
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.formula.expressions import Call, key_of
from prefect_parsimony.schema.messages import listing, statement

_DISPERSION_ROUNDS = 20
_NEARLY_CERTAIN = 1e-6


@dataclass(eq=False)
class AdditiveFit(GlmFit):
    """`basis` is that of the unpenalised columns."""

    columns: SmoothColumns
    optimum: Optimum

    @property
    def rank(self) -> float:
        """The trace of the hat matrix."""
        return float(self.optimum.freedoms.sum())

    def smooth_freedoms(self) -> dict[str, float]:
        """Each smooth's effective degrees of freedom, which are 1 for a straight line."""
        freedoms, first, found = self.optimum.freedoms, self.basis.rank, {}
        for label, (at, roughness) in self.columns.smooths.items():
            bends = freedoms[first : (first := first + roughness.bends.shape[1])]
            found[label] = float(bends.sum()) + (at.start in self.basis.kept)
        return found

    def store(self) -> Stored:
        return Stored(super().store().state | {"effective_df": self.smooth_freedoms()})

    def standard_errors(self) -> None:
        """The smoothing was chosen on the same rows."""

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        examined, splines = super().examine(model, sample, folds, seed), self._spline_names()
        others = [each for each in examined.model.coefficients if each.term not in splines]
        return examined.stating(coefficients=others, smooths=self.smooth_freedoms())

    def _spline_names(self) -> set[str]:
        names = self.design.names()
        return {name for at, _ in self.columns.smooths.values() for name in names[at]}

    def aliased(self) -> list[str]:
        names = self.design.names()
        lines = {at.start: label for label, (at, _) in self.columns.smooths.items()}
        return [lines.get(column, names[column]) for column in self.columns.aliased]

    def leverage(self) -> Floats:
        """The diagonal of W^(1/2) X (X'WX + S)^-1 X' W^(1/2), which sums to `rank`."""
        weights, _ = working_regression(self.family, self.sample, self.solution)
        if self.family.discrete and self.sample.weights is not None:
            weights = weights / self.sample.weights.mean()
        matrix = self.columns.matrix
        return np.asarray(np.einsum("ij,ij->i", matrix @ self.optimum.covariance, matrix) * weights)

    def column_variances(self) -> Floats:
        matrix = self.scaling.apply_in_place(self.design.matrix(self.sample))
        return np.array([matrix[:, column].var() for column in self.kept])

    def intervals(self, held: Sample, unit: str) -> Intervals:
        """The refit leaves the splines unpenalised, so that smoothing biases no other term's interval."""
        found = super().intervals(held, unit)
        if found.errors is None:
            return found
        names, splines = self.design.names(), self._spline_names()
        rows = [row for row in found.coefficients if row.term not in splines]
        covered = splines | {row.term for row in rows}
        absent = [names[column] for column in self.kept if names[column] not in covered]
        key = "holdout.smooths-and-terms" if absent else "holdout.smooths"
        caveat = statement(key, smooths=listing(self.columns.smooths), terms=listing(absent))
        return Intervals(found.errors, rows, caveat)


def learn_design(family: Family, model: Model, sample: Sample, *, sort: bool) -> tuple[Design, Floats]:
    """Events and counts get log tails, since rows without an event do not stop a logit or a log mean from falling."""
    design = Design.with_levels(model.blocks, model.intercept, sample, sort=sort)
    if family.discrete and family.link.unitless and not before_format(3):
        for block in model.blocks:
            if smoothed := block.term.smoothed:
                call = block.term.factors[0].expression
                assert isinstance(call, Call)
                if block.fills:
                    x = gaps.on_filled_columns(smoothed, sample.columns, design.learned)
                else:
                    x = np.atleast_1d(np.asarray(Evaluator(sample.columns, design.learned).factor(smoothed)))
                if len(x := x[np.isfinite(x)]):
                    design.learned[key_of(call)] = smooths.learn_with_log_tails(call, x)
    return design.with_means(sample)


def solve(family: Family, design: Design, matrix: Floats, sample: Sample) -> AdditiveFit:
    """Raises `Failure`."""
    columns, weighed = SmoothColumns(design, matrix), sample
    if family.discrete and sample.weights is not None:
        # UBRE would take weights for counts of rows, but they have no scale of their own.
        weighed = replace(sample, weights=sample.weights / sample.weights.mean())
    with np.errstate(all="ignore"):
        optimum = _smoothed(family, columns, matrix, weighed)
        if firth.is_used() and _has_no_maximum(family, columns, weighed, optimum):
            optimum = _penalised(family, columns, matrix, weighed)
    if optimum is None:
        raise Failure("not-converged")
    solution = optimum.solution
    if weighed is not sample and sample.weights is not None:
        solution = replace(solution, deviance=solution.deviance * float(sample.weights.mean()))
    kept = np.flatnonzero(columns.transform.any(axis=1))
    return AdditiveFit(
        family=family,
        design=design,
        scaling=columns.scaling,
        kept=kept,
        coefficients=columns.transform[kept] @ solution.coefficients,
        log_variance=family.log_variance(sample, solution.mean).item(),
        dispersion=dispersion_of(family, solution),
        sample=sample,
        basis=columns.basis,
        solution=solution,
        columns=columns,
        optimum=optimum,
    )


def _has_no_maximum(family: Family, columns: SmoothColumns, sample: Sample, optimum: Optimum | None) -> bool:
    """Only the columns that no smoothing holds back can separate.

    The search for the smoothing drifts on until rounding hides the drift, so a fit without bends has to tell.
    """
    if not (family.discrete and family.link.unitless):
        return False
    if optimum and not optimum.solution.drifting:
        mean = optimum.solution.mean
        if min(mean.min() / mean.mean(), family.largest_mean - mean.max()) > _NEARLY_CERTAIN:
            return False
    return separation.has_no_maximum(family, columns.basis.columns, sample, maximise(family, columns.basis, sample))


def _penalised(family: Family, columns: SmoothColumns, matrix: Floats, sample: Sample) -> Optimum | None:
    """With the responses that Firth's penalty adds to the model without bends."""
    lines = separation.penalised(family, columns.basis.columns, sample)
    rows = separation.with_pseudo_responses(family, columns.basis.columns, sample, lines)
    if (optimum := _smoothed(family, columns, matrix, rows)) is None:
        return None
    solution = Problem(family, columns.matrix, sample).at(optimum.solution.coefficients, optimum.solution.alpha)
    return replace(optimum, solution=replace(solution, converged=True, separated=True))


def _smoothed(family: Family, columns: SmoothColumns, matrix: Floats, sample: Sample) -> Optimum | None:
    problem = Pirls(family, columns.matrix, sample)
    smoother, bends = Smoother(problem, columns.sizes), np.zeros(columns.sizes.sum())
    lambdas = columns.starting_penalties(matrix, _starting_weights(family, sample)) if len(bends) else bends
    starts: list[Floats]
    if family.least_squares:
        starts = [np.zeros(columns.basis.rank)]
    else:
        lines = Problem(family, columns.basis.columns, sample).starts()
        starts = [start.coefficients for start in sorted(lines, key=lambda start: start.deviance)]
    for start in starts:
        solution = problem.at(np.concatenate([start, bends]), 0.0)
        if (
            optimum := _with_alpha(smoother, solution, lambdas, sample)
            if family.has_alpha
            else smoother.best(solution, lambdas)
        ):
            return optimum
    return None


def _with_alpha(smoother: Smoother, start: Solution, lambdas: Floats, sample: Sample) -> Optimum | None:
    """By turns, alpha by maximum likelihood given the means, and the smooths by UBRE given alpha.

    A Poisson start would take overdispersion for bends and could stay there, so alpha comes down from that of a fit
    without bends.
    """
    counts, problem = Counts(sample), smoother.problem
    if not np.isfinite(start.deviance):
        return None
    optimum = smoother.at(problem.at(start.coefficients, counts.best_alpha(start.mean)), lambdas)
    for turn in range(_DISPERSION_ROUNDS):
        if optimum is None:
            break
        alpha = counts.best_alpha(optimum.solution.mean)
        if turn and abs(alpha - optimum.solution.alpha) <= 1e-4 * alpha:
            break
        optimum = smoother.best(problem.at(optimum.solution.coefficients, alpha), smoother.lambdas(optimum))
    return optimum


def _starting_weights(family: Family, sample: Sample) -> Floats:
    """Fisher's weights at the means from which R starts."""
    y, prior_weights, link = family.modelled(sample), sample.prior_weights, family.link
    mean: Floats
    if family.largest_mean == 1:
        mean = (prior_weights * y + 0.5) / (prior_weights + 1)
    elif family.discrete:
        mean = y + 0.1
    else:
        mean = y if family.canonical else np.where(y > 0, y, np.abs(y).mean())
    return prior_weights * link.slope(link.of(mean), mean) ** 2 / family.variance(mean)
