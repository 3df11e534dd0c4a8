"""All that a model of classes needs to predict, and to be stored."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.families import FAMILIES, ClassFamily
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.glm.predictor import DRIFT_FLOOR
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.prediction import Prediction

FLOOR = float(np.finfo(float).eps)


@dataclass(eq=False)
class ClassPredictor(Fitted):
    family: type[ClassFamily]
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
