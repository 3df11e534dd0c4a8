"""One model of classes fitted to one set of rows, the plain way, and its predictions."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Basis, Conditioned, Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.families import FAMILIES, Family
from prefect_parsimony.engines.categorical.newton import Solution, estimate
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Examination, Fitted, Intervals, NamedEstimate, Stored
from prefect_parsimony.engines.glm.fitting import DRIFT_FLOOR
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.likelihood import PROBABILITY, Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure

FLOOR = float(np.finfo(float).eps)


@dataclass(eq=False)
class ClassPredictor(Fitted):
    """All that a model of classes needs to predict."""

    family: type[Family]
    design: Design
    scaling: Scaling
    kept: Ints
    parameters: Floats
    """For the scaled design's kept columns."""
    presence: Presence

    @classmethod
    def restored(cls, model: Model, design: Design, stored: Stored) -> "ClassPredictor":
        state = stored.state
        kept, parameters = np.array(state["kept"], dtype=int), np.array(state["scaled_coefficients"], dtype=float)
        if (presence := Presence.restored(state)) is None:
            raise KeyError("presence")
        return ClassPredictor(FAMILIES[str(model.family)], design, Scaling.restored(state), kept, parameters, presence)

    def store(self) -> Stored:
        state = {"kept": self.kept.tolist(), "scaled_coefficients": self.parameters.tolist()}
        return Stored(self.scaling.state() | state | self.presence.state())

    def predict(self, sample: Sample) -> Prediction:
        columns = self.scaling.apply_in_place(self.design.matrix(sample)).T[self.kept]
        with np.errstate(all="ignore"):
            probabilities = self.family.probabilities(self.parameters, columns, len(self.presence))
        probabilities = np.maximum(probabilities, DRIFT_FLOOR if self.drifts else FLOOR)
        return self.presence.prediction(probabilities / probabilities.sum(axis=1, keepdims=True), sample)

    def aliased(self) -> list[str]:
        return [str(name) for name in np.delete(self.design.names(), self.kept)]

    def estimates(self) -> list[NamedEstimate]:
        """Named as `High: x` for one class against the first, and as `Low|High` for a threshold."""
        names, keys = self.design.names(), self.design.keys()
        to_raw = self.scaling.to_raw()[np.ix_(self.kept, self.kept)]
        values = self.family.mapping(to_raw, len(self.presence)) @ self.parameters
        places, found = self.family.places(len(self.kept), self.presence.names), []
        for (label, place), value in zip(places, values.tolist(), strict=True):
            key, name = frozenset([f"class {label}"]), label
            if place is not None:
                column = self.kept[place]
                key, name = key | keys[column], f"{label}: {names[column]}" if label else names[column]
            found.append(NamedEstimate(key, name, value))
        return found


@dataclass(eq=False)
class ClassFit(ClassPredictor):
    """As it was just fitted, with the row-sized arrays that its diagnostics need."""

    basis: Basis
    solution: Solution

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        from prefect_parsimony.engines.categorical.diagnostics import extended

        return extended(super().examine(model, sample, folds, seed), self, model, sample)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        from prefect_parsimony.engines.categorical.intervals import intervals

        return intervals(self, held, unit)


def on_basis(family: type[Family], basis: Basis, sample: Sample) -> Family:
    presence = Presence.of(sample)
    return family(np.ascontiguousarray(basis.columns.T), presence.codes(sample), sample.prior_weights, len(presence))


def basis_of(sample: Sample) -> LikelihoodBasis | None:
    """As for any discrete response, weights are no part of a likelihood."""
    return LikelihoodBasis(PROBABILITY, len(sample)) if sample.weights is None else None


def fit(model: Model, sample: Sample, *, sort: bool = False) -> ClassFit:
    design, matrix = Design.learn(model.blocks, model.intercept, sample, sort=sort)
    conditioned, family, presence = (
        Conditioned(matrix, model.intercept),
        FAMILIES[str(model.family)],
        Presence.of(sample),
    )
    basis = conditioned.basis()
    solution = estimate(on_basis(family, basis, sample))
    if not solution.converged and solution.drift is None:
        raise Failure("not-converged")
    parameters = family.mapping(basis.transform, len(presence)) @ solution.point.parameters
    fitted = ClassFit(family, design, conditioned.scaling, basis.kept, parameters, presence, basis, solution)
    fitted.stamp, fitted.df = sample.stamp(), len(parameters)
    fitted.separated, fitted.drifts = solution.separated, solution.drift is not None
    if likelihood_basis := basis_of(sample):
        fitted.likelihood = Likelihood(solution.loglik, likelihood_basis)
    return fitted
