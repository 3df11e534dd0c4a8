"""All that a GLM needs to predict, and to be stored."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.coded import Coded
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import Contributions, Explains
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.record.trust import Coefficient

# A fit that drifts pushes predictions to zero or one. They stop here, so that a miss costs much but not all.
DRIFT_FLOOR = 1e-8


@dataclass(eq=False)
class LinearPredictor(Explains, HasLinearTerms, Fitted):
    family: Family
    design: Design
    scaling: Scaling
    kept: Ints
    coefficients: Floats
    """Of the scaled design's kept columns."""
    log_variance: float
    """For a lognormal model, the variance of ln y about its fit."""
    dispersion: float | None

    @classmethod
    def restored(cls, family: Family, design: Design, stored: Stored) -> "LinearPredictor":
        state = stored.state
        kept, coefficients = np.array(state["kept"], dtype=int), np.array(state["scaled_coefficients"], dtype=float)
        return LinearPredictor(
            family, design, Scaling.restored(state), kept, coefficients, state["log_variance"], state.get("dispersion")
        )

    def store(self) -> Stored:
        state = {"kept": self.kept.tolist(), "scaled_coefficients": self.coefficients.tolist()}
        return Stored(self.scaling.state() | state | {"log_variance": self.log_variance, "dispersion": self.dispersion})

    def predict(self, sample: Sample) -> Prediction:
        family, dispersion = self.family, self.dispersion
        with np.errstate(all="ignore"):
            mean = family.link.mean(self._linear(sample) + sample.offset)
        if self.drifts:
            mean = np.clip(mean, DRIFT_FLOOR, family.largest_mean - DRIFT_FLOOR)
        if dispersion is None:
            return Prediction(family.response_mean(mean, self.log_variance))
        return Prediction(
            family.response_mean(mean, self.log_variance),
            lambda: family.logliks(sample, mean, dispersion),
            lambda probability: family.distribution(sample, mean, dispersion).ppf(probability),
        )

    def _linear(self, sample: Sample) -> Floats:
        def spelled_out(rows: Sample) -> Floats:
            return self.scaling.apply_in_place(self.design.matrix(rows))[:, self.kept] @ self.coefficients

        if (coded := Coded.of(self.design, sample)) is None:
            return spelled_out(sample)
        centre, slopes = self.scaling.centre, np.zeros(len(self.scaling.centre))
        slopes[self.kept] = self.coefficients / self.scaling.spread[self.kept]
        effects = np.append(0, slopes[coded.span]) - slopes[coded.span] @ centre[coded.span]
        linear = (coded.others - np.delete(centre, coded.span)) @ np.delete(slopes, coded.span) + effects[coded.codes]
        if len(unplaced := np.flatnonzero(coded.codes < 0)):
            linear[unplaced] = spelled_out(sample.take(unplaced))
        return np.asarray(linear)

    def linear_terms(self) -> LinearTerms:
        return LinearTerms.of(self.design, self.scaling, self.kept, self.family.link.sign * self.coefficients)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        terms, family = LinearTerms.of(self.design, self.scaling, self.kept, self.coefficients), self.family
        if family.is_logged:
            return terms.contributions(sample, background, "log").shifted(self.log_variance / 2)
        return terms.contributions(sample, background, family.link_name)

    def aliased(self) -> list[str]:
        return [str(name) for name in np.delete(self.design.names(), self.kept)]

    def estimates(self) -> list[NamedEstimate]:
        names, keys = self.design.names(), self.design.keys()
        raw = self.scaling.to_raw()[np.ix_(self.kept, self.kept)] @ self.coefficients
        return [
            NamedEstimate(keys[column], names[column], float(value))
            for column, value in zip(self.kept, raw, strict=True)
        ]

    def reported(self, column_variances: Floats) -> list[Coefficient]:
        """The estimates with their standardised sizes, from the variances of the scaled design's kept columns."""
        sizes = self.coefficients * np.sqrt(np.maximum(column_variances, 0))
        return [
            Coefficient(
                term=term, estimate=estimate, standardised=None if self.design.intercept and not place else size
            )
            for place, ((_, term, estimate), size) in enumerate(zip(self.estimates(), sizes, strict=True))
        ]
