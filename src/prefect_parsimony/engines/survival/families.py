"""A family of models on one set of rows: what it makes of a design, and of the parameters that are found for it."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Basis, Conditioned, Scaling, r_factor_of
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.censored import status_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.survival.distributions import ERRORS
from prefect_parsimony.engines.survival.likelihoods import (
    AcceleratedLikelihood,
    PartialLikelihood,
    TimeLikelihood,
    relative_hazards,
)
from prefect_parsimony.engines.survival.predictors import AcceleratedPredictor, CoxPredictor, RiskPredictor
from prefect_parsimony.engines.survival.risk_sets import RiskSets
from prefect_parsimony.engines.survival.strata import Strata, with_average
from prefect_parsimony.evaluation.likelihood import CENSORED, PARTIAL, LikelihoodBasis
from prefect_parsimony.schema.failure import Failure


class TimeDesign(Conditioned):
    """Its `matrix` has the rows and the origin that the family's likelihood takes."""

    def __init__(self, matrix: Floats, sets: RiskSets | None = None) -> None:
        super().__init__(matrix, intercept=True)
        self.scaled = matrix
        """Of all the rows."""
        if sets:  # a column that is constant within the strata is now zero, and so aliased
            self.matrix = sets.centred(matrix.T).T
            self.r_factor = r_factor_of(self.matrix)

    def varies(self) -> np.ndarray:
        return np.asarray(np.linalg.norm(self.r_factor, axis=0) > self.floors)

    def basis(self, columns: Ints | None = None) -> Basis:
        """A Cox model may have no column at all."""
        varies = self.varies()
        if not len(columns := np.flatnonzero(varies) if columns is None else columns[varies[columns]]):
            return Basis(self.matrix[:, :0], columns, np.zeros((0, 0)))
        return super().basis(columns)


class TimeFamily(ABC):
    extra: ClassVar[int]
    """The parameters that follow the coefficients."""
    has_intercept: ClassVar[bool]
    basis: LikelihoodBasis
    order: Ints
    """The rows that its likelihood takes."""

    def __init__(self, model: Model, sample: Sample) -> None:
        self.model, self.sample, self.times = model, sample, np.array(sample.target.risk_at, dtype=float)
        self.events = int(status_of(sample).sum())
        self.require_events(0)

    def require_events(self, coefficients: int) -> None:
        if self.events <= coefficients:
            raise Failure("too-few-rows.events", {"events": self.events})

    @abstractmethod
    def conditioned(self, matrix: Floats) -> TimeDesign: ...

    @abstractmethod
    def likelihood(self, columns: Floats) -> TimeLikelihood:
        """Of some columns that span a part of a conditioned matrix."""

    @abstractmethod
    def predictor(
        self, design: Design, scaling: Scaling, kept: Ints, parameters: Floats, scaled: Floats
    ) -> RiskPredictor:
        """From parameters for the kept columns, of one model or of several. `scaled` is the training rows' matrix."""

    @abstractmethod
    def jacobian(self, parameters: Floats) -> Floats:
        """Of the predictor's coefficients in the parameters."""


class CoxFamily(TimeFamily):
    extra, has_intercept = 0, False

    def __init__(self, model: Model, sample: Sample, *, sort: bool = False) -> None:
        super().__init__(model, sample)
        self.strata, self.codes = Strata.learn(model.other_blocks, sample, sort=sort)
        self.sets = RiskSets(sample.y, status_of(sample), self.codes)
        keys = sorted(block.term.key for block in model.other_blocks)
        self.basis, self.order = LikelihoodBasis(" ".join([PARTIAL, *keys]), self.events), self.sets.order

    def conditioned(self, matrix: Floats) -> TimeDesign:
        return TimeDesign(matrix, self.sets)

    def likelihood(self, columns: Floats) -> PartialLikelihood:
        return PartialLikelihood(np.ascontiguousarray(columns.T), self.sets)

    def predictor(
        self, design: Design, scaling: Scaling, kept: Ints, parameters: Floats, scaled: Floats
    ) -> CoxPredictor:
        hazards = relative_hazards((parameters @ scaled.T[kept]).take(self.order, axis=-1))
        baselines = with_average(self.sets.cumulative_hazards(hazards, self.times), self.codes)
        return CoxPredictor(self.strata.joined(design), scaling, kept, parameters, self.strata, baselines)

    def jacobian(self, parameters: Floats) -> Floats:
        return np.eye(len(parameters))


class AcceleratedFamily(TimeFamily):
    extra, has_intercept = 1, True

    def __init__(self, model: Model, sample: Sample) -> None:
        super().__init__(model, sample)
        if len(zeros := np.flatnonzero(sample.y <= 0)):
            first = int(sample.rows[zeros].min()) + 1
            raise Failure("response-support.positive", {"family": str(model.family), "count": len(zeros), "row": first})
        self.basis, self.order = LikelihoodBasis(CENSORED, len(sample)), np.arange(len(sample))
        self.logs = np.log(sample.y)
        self.centre, self.spread = self.logs.mean(), self.logs.std() or 1.0

    def conditioned(self, matrix: Floats) -> TimeDesign:
        return TimeDesign(matrix)

    def likelihood(self, columns: Floats) -> AcceleratedLikelihood:
        status, stacked = status_of(self.sample), np.vstack([columns.T, (self.logs - self.centre) / self.spread])
        jacobian = -float(status @ self.logs + self.events * np.log(self.spread))
        return AcceleratedLikelihood(stacked, status, ERRORS[str(self.model.family)], jacobian)

    def predictor(
        self, design: Design, scaling: Scaling, kept: Ints, parameters: Floats, scaled: Floats
    ) -> AcceleratedPredictor:
        scale = np.asarray(self.spread / parameters[..., -1])
        coefficients = self.centre * (kept == 0) - parameters[..., :-1] * scale[..., None]
        return AcceleratedPredictor(design, scaling, kept, coefficients, str(self.model.family), scale, self.times)

    def jacobian(self, parameters: Floats) -> Floats:
        slopes, precision = parameters[:-1], parameters[-1]
        return np.asarray(np.column_stack([-np.eye(len(slopes)), slopes / precision]) * self.spread / precision)


def family_on(model: Model, sample: Sample, *, sort: bool = False) -> TimeFamily:
    """Raises `Failure` if the rows do not suit it."""
    return CoxFamily(model, sample, sort=sort) if model.family == "cox" else AcceleratedFamily(model, sample)
