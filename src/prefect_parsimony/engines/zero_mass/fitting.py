"""One model with a mass at zero, fitted to one set of rows, and its predictions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Basis, Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.contributions import Contributions, Explains
from prefect_parsimony.engines.examination import thinned
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.glm import irls, judgement, separation
from prefect_parsimony.engines.glm.families.quasi import QuasiPoisson
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.engines.zero_mass.likelihood import Distribution, RowDerivatives, RowLikelihood
from prefect_parsimony.engines.zero_mass.newton import MixtureOptima, MixtureProblem
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.failure import Failure

ZERO_PART = "zero: "
"""Begins the name of each column of a second linear part."""
_POISSON = QuasiPoisson("log")
_MOST_QUANTILE_ROWS = 20_000


class Maximum:
    """Of a likelihood over a basis for each linear part. Raises `Failure` if none is reached.

    If it `penalises`, rows whose mean has no estimate but zero share half an event for each direction that separates.
    """

    def __init__(self, likelihood: RowLikelihood, bases: list[Basis], *, penalises: bool = False) -> None:
        self.likelihood, self.bases, self.sample = likelihood, bases, likelihood.sample
        judgement.require_support(likelihood.support, self.sample)
        if not self.sample.y.any():
            raise Failure("separation")
        self.problem = MixtureProblem(likelihood, [basis.columns for basis in bases])
        self.optimum = self.problem.maximise(likelihood.counts[None])
        self.separated = penalises and firth.is_used() and self._has_no_maximum()
        if self.separated:
            self.optimum = self._penalised()
        if not self.optimum.converged[0]:
            self._require_rows()
            raise Failure("not-converged")
        self.k, self.loglik = self.problem.size, float(self.optimum.loglik[0])
        self.predictors = [each[0] for each in self.problem.predictors(self.optimum.coefficients)]
        self.estimate = likelihood.estimate(self.predictors, likelihood.counts, bool(self.optimum.interior[0]))

    @cached_property
    def rows(self) -> RowDerivatives:
        return self.problem.derivatives(self.optimum.coefficients)

    @property
    def information(self) -> Floats:
        """Observed, about the coefficients of the bases and the scalars."""
        return np.asarray(self.problem.totals(self.rows, self.likelihood.counts[None])[2][0])

    def distribution(self) -> Distribution:
        linear = self.predictors[: len(self.bases)]
        return self.likelihood.distribution(linear, self.sample.prior_weights, self.estimate.parameters)

    def coefficients(self, part: int) -> Floats:
        """Of the part's scaled columns."""
        return self.bases[part].transform @ self.optimum.coefficients[0, self.problem.spans[part]]

    def judge(self) -> None:
        """Raise the failure of a fit to all the rows, if it has one."""
        self._require_rows()
        if not self.separated and self._has_no_maximum():
            raise Failure("separation")
        self.likelihood.judge(self.estimate.parameters)

    def _has_no_maximum(self) -> bool:
        columns, sample = self.bases[0].columns, self.sample
        is_suspect = not self.optimum.interior[0] and may_separate(columns, sample.y)
        return is_suspect and separation.separated(self.likelihood.support, columns, sample)

    def _penalised(self) -> MixtureOptima:
        """Each such row comes again with one event, and with half its leverage in Firth's Poisson fit as its count."""
        likelihood, sample, columns = self.likelihood, self.sample.only(()), self.bases[0].columns
        moves = irls.Problem(_POISSON, columns, sample).next_moves(irls.maximise(_POISSON, self.bases[0], sample))
        rows = np.flatnonzero((moves < -1e-2) & (sample.y == 0))
        weights = sample.prior_weights * separation.penalised(_POISSON, columns, sample).mean
        added = irls.leverage_of(columns, weights)[rows] / 2 * firth.unit_of(likelihood.counts)
        both = np.append(np.arange(len(sample)), rows)
        longer = replace(sample.take(both), y=np.append(sample.y, likelihood.one_event()[rows]))
        problem = MixtureProblem(likelihood.on(longer), [basis.columns[both] for basis in self.bases])
        optimum = problem.maximise(np.append(likelihood.counts, added)[None])
        return replace(optimum, loglik=self.problem.derivatives(optimum.coefficients).logliks @ likelihood.counts)

    def _require_rows(self) -> None:
        if too_few_rows(self.problem.size, len(self.sample)):
            raise Failure("too-few-rows", {"rows": len(self.sample)})


def may_separate(columns: Floats, y: Floats) -> bool:
    """Only if the rows above zero leave some direction free, which is quicker to see than by a linear programme."""
    positive = columns[y > 0]
    return bool(np.linalg.eigvalsh(positive.T @ positive)[0] < 1e-9 * len(y))


@dataclass(frozen=True, eq=False)
class LinearPart:
    design: Design
    scaling: Scaling
    kept: Ints
    coefficients: Floats
    """Of the scaled design's kept columns."""

    @classmethod
    def restored(cls, design: Design, state: dict[str, Any]) -> "LinearPart":
        kept, coefficients = np.array(state["kept"], dtype=int), np.array(state["scaled_coefficients"], dtype=float)
        return cls(design, Scaling.restored(state), kept, coefficients)

    def state(self) -> dict[str, Any]:
        return self.scaling.state() | {"kept": self.kept.tolist(), "scaled_coefficients": self.coefficients.tolist()}

    def columns(self, sample: Sample) -> Floats:
        return self.scaling.apply_in_place(self.design.matrix(sample))[:, self.kept]

    def terms(self) -> LinearTerms:
        return LinearTerms.of(self.design, self.scaling, self.kept, self.coefficients)

    def raw_coefficients(self) -> Floats:
        return self.scaling.to_raw()[np.ix_(self.kept, self.kept)] @ self.coefficients


@dataclass(eq=False)
class MixtureFit(Explains, HasLinearTerms, Fitted):
    parts: list[LinearPart]
    parameters: dict[str, float]
    maximum: Maximum | None = None
    """A restored model has none."""

    law: ClassVar[type[RowLikelihood]]
    link: ClassVar[str] = "log"

    def __post_init__(self) -> None:
        self.design = self.parts[0].design
        if self.maximum:
            self.stamp, self.df = self.maximum.sample.stamp(), self.maximum.k
            self.separated, self.drifts = self.maximum.separated, self.maximum.estimate.drifts

    def distribution(self, sample: Sample) -> Distribution:
        with np.errstate(all="ignore"):
            predictors: list[Floats] = [part.columns(sample) @ part.coefficients for part in self.parts]
            predictors[0] += sample.offset
            return self.law.distribution(predictors, sample.prior_weights, self.parameters)

    def predict(self, sample: Sample) -> Prediction:
        found = self.distribution(sample)
        return Prediction(found.mean, lambda: found.log_density(sample.y), found.quantile)

    def linear_terms(self) -> LinearTerms:
        return self.parts[0].terms()

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        """A second part is the log odds of a certain zero, and the chance of the rest multiplies the mean."""
        own = self.linear_terms().contributions(sample, background, self.link)
        for part in self.parts[1:]:
            rest = part.terms().contributions(sample, background, "logit").times(-1).on("log")
            own = own.plus(rest.parts).shifted(rest.baseline)
        return own

    def store(self) -> Stored:
        return Stored({"linear_parts": [part.state() for part in self.parts], "parameters": self.parameters})

    def names(self, part: int) -> list[str]:
        return [ZERO_PART + name if part else name for name in self.parts[part].design.names()]

    def aliased(self) -> list[str]:
        return [str(name) for at, part in enumerate(self.parts) for name in np.delete(self.names(at), part.kept)]

    def estimates(self) -> list[NamedEstimate]:
        found = []
        for at, part in enumerate(self.parts):
            names, keys = self.names(at), part.design.keys()
            for column, value in zip(part.kept, part.raw_coefficients(), strict=True):
                found.append(
                    NamedEstimate(keys[column] | {ZERO_PART} if at else keys[column], names[column], float(value))
                )
        return found

    def standard_errors(self) -> Floats | None:
        """From the observed information, which says nothing at a boundary."""
        maximum = self.maximum
        if maximum is None or maximum.separated or not maximum.optimum.interior[0]:
            return None
        covariance, variances = np.linalg.inv(maximum.information), []
        for part, basis, span in zip(self.parts, maximum.bases, maximum.problem.spans, strict=False):
            to_raw = part.scaling.to_raw()[np.ix_(part.kept, part.kept)] @ basis.transform
            variances.append(((to_raw @ covariance[span, span]) * to_raw).sum(axis=1))
        return np.asarray(np.sqrt(np.concatenate(variances)))

    def pearson_residuals(self, sample: Sample) -> Floats:
        found = self.distribution(sample)
        return (sample.y - found.mean) / np.sqrt(found.variance())

    def quantile_residuals(self, sample: Sample, seed: int) -> Floats:
        some = sample.take(thinned(sample, _MOST_QUANTILE_ROWS))
        return self.distribution(some).quantile_residuals(some.y, seed)
