"""All that a model of classes needs to predict, and to be stored."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.families import FAMILIES, ClassFamily
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.contributions import Contributions, Explains, against_the_rest, linked
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.glm.predictor import DRIFT_FLOOR
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.prediction import Prediction

FLOOR = float(np.finfo(float).eps)
_STEP = 1e-5


@dataclass(eq=False)
class ClassPredictor(Explains, HasLinearTerms, Fitted):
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

    def linear_terms(self) -> LinearTerms | None:
        """Only ordered classes have one linear predictor. Their thresholds stand in for its intercept."""
        if self.family is not FAMILIES["ordinal"]:
            return None
        return LinearTerms.of(self.design, self.scaling, self.kept[1:], self.parameters[len(self.presence) - 1 :])

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        if (terms := self.linear_terms()) is None:
            each = [np.zeros(len(self.kept)), *self.parameters.reshape(-1, len(self.kept))]
            scores = [LinearTerms.of(self.design, self.scaling, self.kept, own) for own in each]
            found = against_the_rest([own.contributions(sample, background, "identity") for own in scores])
            return found.widened(self.presence)
        latent = terms.contributions(sample, background, "identity")
        parts = {column: values[:, None] for column, values in latent.parts.items()}
        latent = Contributions("identity", latent.baseline[:, None], parts)
        start, end = self._log_odds(latent.baseline), self._log_odds(latent.total)
        tangent = (self._log_odds(latent.baseline + _STEP) - self._log_odds(latent.baseline - _STEP)) / (2 * _STEP)
        return latent.rescaled("logit", start, latent.secant(start, end, tangent)).widened(self.presence)

    def _log_odds(self, latent: Floats) -> Floats:
        """Of each ordered class against the rest."""
        parameters = np.append(self.parameters[: len(self.presence) - 1], 1.0)
        return linked("logit", self.family.probabilities(parameters, latent.T.repeat(2, axis=0), len(self.presence)))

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
