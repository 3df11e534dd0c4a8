"""All that a mixed model needs to predict, and its files."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import Contributions, Explains, linked
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.predictor import DRIFT_FLOOR, LinearPredictor
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.mixed import marginal
from prefect_parsimony.engines.mixed.design import Groups, known_part
from prefect_parsimony.engines.mixed.layout import Layout
from prefect_parsimony.engines.mixed.system import Conditional
from prefect_parsimony.engines.mixed.terms import RandomTerm
from prefect_parsimony.evaluation.prediction import Prediction

_LABELS, _EFFECTS = "groups.json", "effects.npz"


@dataclass(eq=False)
class MixedPredictor(Explains, HasLinearTerms, Fitted):
    fixed: LinearPredictor
    groups: list[Groups]
    factors: list[Floats]
    """Per grouping factor, a root of its effects' covariance, in units of `unit`."""
    effects: Floats
    conditional: Conditional
    unit: float
    """The residual variance of a row of average weight, or 1 for a discrete family."""

    def __post_init__(self) -> None:
        self.design = self.fixed.design

    def predict(self, sample: Sample) -> Prediction:
        """A known group has its effect. A new one has the mean of the response over all groups."""
        fixed, family, dispersion = self.fixed, self.fixed.family, self.fixed.dispersion or 0.0
        groupings = [each.on(sample) for each in self.groups]
        layout = Layout([known_part(each) for each in groupings])
        with np.errstate(all="ignore"):
            eta = fixed.scaling.apply_in_place(self.design.matrix(sample))[:, fixed.kept] @ fixed.coefficients
            eta += sample.offset + np.einsum("ni,ni->n", layout.values, self.effects[layout.places])
            between = np.zeros(len(sample))
            for each, factor in zip(groupings, self.factors, strict=True):
                between += self.unit * ((each.columns @ factor) ** 2).sum(axis=1) * (each.codes < 0)
            variance = cache(lambda: between + self.unit * self.conditional.variances(layout))
            if family.discrete:
                return self._discrete(sample, eta, between, variance)
            mean = family.response_mean(eta, fixed.log_variance + variance()) if family.is_logged else eta

        def spread() -> Floats:
            return np.asarray(dispersion + variance() * sample.prior_weights)

        return Prediction(
            mean,
            lambda: family.logliks(sample, eta, spread()),  # type: ignore[arg-type]
            lambda probability: family.distribution(sample, eta, spread()).ppf(probability),  # type: ignore[arg-type]
        )

    def _discrete(self, sample: Sample, eta: Floats, between: Floats, variance: Callable[[], Floats]) -> Prediction:
        family, alpha = self.fixed.family, self.fixed.dispersion or 0.0
        if self.drifts:
            limits = np.array([DRIFT_FLOOR, family.largest_mean - DRIFT_FLOOR])
            eta = np.clip(eta, *family.link.of(limits))
        quietly = np.errstate(all="ignore")
        return Prediction(
            marginal.mean(family, eta, between),
            quietly(lambda: marginal.log_density(family, sample, eta, variance(), alpha)),
            quietly(lambda probability: marginal.quantile(family, sample, eta, variance(), alpha, probability)),
        )

    def linear_terms(self) -> LinearTerms:
        return self.fixed.linear_terms()

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        """A group's columns get its effects, slopes included, and what the mean gains from their being unknown."""
        own, groupings = self.fixed.contributions(sample, background), [each.on(sample) for each in self.groups]
        layout = Layout([known_part(each) for each in groupings])
        ends = np.cumsum([each.columns.shape[1] for each in groupings])[:-1]
        effects = [each.sum(axis=1) for each in np.split(layout.values * self.effects[layout.places], ends, axis=1)]
        rest = linked(own.link, self.predict(sample).mean) - own.total - sum(effects)
        is_new = np.array([each.codes < 0 for each in groupings])
        shares = np.where(is_new.any(axis=0), is_new, True)
        for groups, effect, share in zip(self.groups, effects, shares / shares.sum(axis=0), strict=True):
            columns = groups.term.columns
            own = own.plus(dict.fromkeys(columns, (effect + share * rest) / len(columns)))
        return own

    def in_new_groups(self, sample: Sample) -> Flags:
        return np.asarray(np.any([each.on(sample).codes < 0 for each in self.groups], axis=0))

    def aliased(self) -> list[str]:
        return self.fixed.aliased()

    def estimates(self) -> list[NamedEstimate]:
        return self.fixed.estimates()

    def store(self) -> Stored:
        """The groups' labels and effects get files of their own."""
        cross, arrays = sparse.coo_array(self.conditional.cross), io.BytesIO()
        parts: dict[str, Any] = {"within": self.conditional.within, "border": self.conditional.border}
        np.savez_compressed(arrays, effects=self.effects, cross=cross.data, row=cross.row, column=cross.col, **parts)
        random = [each.state() | {"root": root.tolist()} for each, root in zip(self.groups, self.factors, strict=True)]
        labels = json.dumps([each.labels() for each in self.groups]).encode()
        state = self.fixed.store().state | {"random": random, "unit": self.unit}
        return Stored(state, {_LABELS: labels, _EFFECTS: arrays.getvalue()})

    @classmethod
    def restored(cls, family: Family, design: Design, terms: list[RandomTerm], stored: Stored) -> "MixedPredictor":
        random, labels = stored.state["random"], json.loads(stored.files[_LABELS])
        with np.load(io.BytesIO(stored.files[_EFFECTS]), allow_pickle=False) as arrays:
            within, border, effects = arrays["within"], arrays["border"], arrays["effects"]
            shape = len(effects) - len(border), len(border)
            cross = sparse.csr_array((arrays["cross"], (arrays["row"], arrays["column"])), shape)
        return MixedPredictor(
            LinearPredictor.restored(family, design, stored),
            [Groups.restored(terms, state, own) for state, own in zip(random, labels, strict=True)],
            [np.array(state["root"]) for state in random],
            effects,
            Conditional(within, cross, border),
            stored.state["unit"],
        )
