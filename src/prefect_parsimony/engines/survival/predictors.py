"""All that a model of a censored time needs to predict, and to be stored."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import columns_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import Contributions, Explains
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.survival.distributions import ERRORS
from prefect_parsimony.engines.survival.likelihoods import relative_hazards
from prefect_parsimony.engines.survival.strata import Strata
from prefect_parsimony.evaluation.prediction import Prediction

_LEAST_HAZARD = 1e-16  # for the log of that of a stratum without events


@dataclass(eq=False)
class RiskPredictor(Explains, HasLinearTerms, Fitted):
    """Its parameters may have a first axis of several models, and its risks then have that too."""

    design: Design
    scaling: Scaling
    kept: Ints
    coefficients: Floats
    """Of the scaled design's kept columns."""

    def linear(self, sample: Sample) -> Floats:
        return self.coefficients @ self.scaling.apply_in_place(self.design.matrix(sample)).T[self.kept]

    @abstractmethod
    def risks(self, linear: Floats, sample: Sample) -> Floats: ...

    def predict(self, sample: Sample) -> Prediction:
        with np.errstate(all="ignore"):
            return Prediction(self.risks(self.linear(sample), sample))

    def store(self) -> Stored:
        state = {"kept": self.kept.tolist(), "scaled_coefficients": self.coefficients.tolist()}
        return Stored(self.scaling.state() | state | self._state())

    @abstractmethod
    def _state(self) -> dict[str, Any]: ...

    def to_raw(self) -> Floats:
        return self.scaling.to_raw()[np.ix_(self.kept, self.kept)]

    def estimates(self) -> list[NamedEstimate]:
        names, keys, values = self.design.names(), self.design.keys(), (self.to_raw() @ self.coefficients).tolist()
        return [NamedEstimate(keys[at], names[at], value) for at, value in zip(self.kept, values, strict=True)]

    def aliased(self) -> list[str]:
        return [name for at, name in enumerate(self.design.names()) if at and at not in self.kept]


@dataclass(eq=False)
class CoxPredictor(RiskPredictor):
    """The intercept is never kept."""

    strata: Strata
    baselines: Floats
    """The cumulative hazard at a linear predictor of zero, per stratum and time. An unknown stratum takes the last."""

    @classmethod
    def restored(cls, model: Model, design: Design, stored: Stored) -> "CoxPredictor":
        state = stored.state
        strata = Strata(replace(design, blocks=model.other_blocks), np.array(state["strata"], dtype=int))
        return CoxPredictor(design, *_shared(state), strata, np.array(state["baselines"], dtype=float))

    def _state(self) -> dict[str, Any]:
        return {"strata": self.strata.combinations.tolist(), "baselines": self.baselines.tolist()}

    def risks(self, linear: Floats, sample: Sample) -> Floats:
        return -np.expm1(-relative_hazards(linear)[..., None] * self.baselines[..., self.strata.of(sample), :])

    def linear_terms(self) -> LinearTerms:
        return LinearTerms.of(self.design, self.scaling, self.kept, self.coefficients)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        """To the log of the cumulative hazard. The columns of the strata share its distance from that of all strata."""
        logs, columns = np.log(np.maximum(self.baselines[:, -1], _LEAST_HAZARD)), columns_in(self.strata.design.blocks)
        own = self.linear_terms().contributions(sample, background, "cloglog").shifted(logs[-1])
        return own.plus({column: (logs[self.strata.of(sample)] - logs[-1]) / len(columns) for column in columns})


@dataclass(eq=False)
class AcceleratedPredictor(RiskPredictor):
    """The linear predictor is the location of the log of the time."""

    family: str
    scale: Floats
    times: Floats

    @classmethod
    def restored(cls, model: Model, design: Design, stored: Stored) -> "AcceleratedPredictor":
        scale, times = (np.array(stored.state[key], dtype=float) for key in ("scale", "times"))
        return AcceleratedPredictor(design, *_shared(stored.state), str(model.family), scale, times)

    def _state(self) -> dict[str, Any]:
        return {"scale": float(self.scale), "times": self.times.tolist()}

    def risks(self, linear: Floats, sample: Sample) -> Floats:
        return ERRORS[self.family].risks((np.log(self.times) - linear[..., None]) / self.scale[..., None, None])

    def linear_terms(self) -> LinearTerms:
        """A longer time is a lower risk."""
        return LinearTerms.of(self.design, self.scaling, self.kept, -self.coefficients / self.scale)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        own = self.linear_terms().contributions(sample, background, ERRORS[self.family].link)
        return own.shifted(np.log(self.times[-1]) / self.scale)


def _shared(state: dict[str, Any]) -> tuple[Scaling, Ints, Floats]:
    kept, coefficients = np.array(state["kept"], dtype=int), np.array(state["scaled_coefficients"], dtype=float)
    return Scaling.restored(state), kept, coefficients
