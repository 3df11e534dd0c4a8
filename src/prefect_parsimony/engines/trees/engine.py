"""The engine of tree ensembles, which size themselves to the training rows and compete by cross-validation alone."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.conditioning import Scaling
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.prediction import Prediction
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.engines.trees import boosting
from prefect_parsimony.engines.trees.arrays import Ensemble
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.errors import SpecError
from prefect_parsimony.formulas.design import Design
from prefect_parsimony.spec import CandidateSpec

FILE = "trees.npz"
_NAMES = {"boosted": "boosted trees", "forest": "forest"}


@dataclass(frozen=True)
class Output:
    """From the sum of the leaves to the mean: shift + unit * inverse link(sum)."""

    link: str = "identity"
    shift: float = 0.0
    unit: float = 1.0


@dataclass(eq=False)
class FittedTrees(Fitted):
    design: Design
    scaling: Scaling
    ensemble: Ensemble
    output: Output

    def predict(self, sample: Sample) -> Prediction:
        matrix, output = _single(self.scaling.apply_in_place(self.design.matrix(sample))), self.output
        rate = output.shift + output.unit * LINKS[output.link].mean(self.ensemble.total(matrix))
        return Prediction(rate if sample.exposure is None else rate * sample.exposure)

    def store(self) -> Stored:
        return Stored(self.scaling.state() | {"output": asdict(self.output)}, {FILE: self.ensemble.to_bytes()})


class TreeEngine(Engine):
    name = "trees"
    honours = frozenset({"exposure", "trials", "weights"})
    has_size = False

    def fit(self, model: Model, sample: Sample) -> FittedTrees:
        """With an exposure it fits the rate, weighted by the exposure."""
        keys, family = TreeKeys(**model.params), str(model.family)
        y, weights = sample.target, sample.prior_weights
        if sample.exposure is not None:
            y, weights = y / sample.exposure, weights * sample.exposure
        _require_support(family, y, sample)
        design, matrix = Design.learn(model.blocks, model.intercept, sample)
        scaling = Scaling.standardising(matrix)
        matrix, weights = _single(scaling.apply_in_place(matrix)), weights / weights.mean()
        mean = float(np.average(y, weights=weights))
        # Both libraries have absolute tolerances, so the response is brought to a unit scale.
        shift, unit = {"gaussian": (mean, float(y.std())), "poisson": (0.0, mean)}.get(family, (0.0, 1.0))
        y = _single((y - shift) / (unit or 1.0)).astype(float)  # rounding then settles no tie between splits
        if keys.trees == "boosted" and np.ptp(y):
            ensemble = boosting.boost(keys, family, matrix, y, weights, sample, model.seed)
            output = Output(TreeKeys.links[family][0], shift, unit)
        else:
            from prefect_parsimony.engines.trees import forest  # scikit-learn's trees are slow to import

            ensemble = forest.grow(keys, family, matrix, y, weights, model.seed)
            # A little of the overall mean keeps a probability or a rate off zero, where its loss is infinite.
            share = 0.0 if family == "gaussian" else 0.01
            output = Output("identity", shift + share * mean, (1 - share) * unit)
        fitted = FittedTrees(design, scaling, ensemble, output)
        fitted.stamp = sample.stamp()
        return fitted

    def restore(self, model: Model, design: Design, stored: Stored) -> FittedTrees:
        ensemble, output = Ensemble.from_bytes(stored.files[FILE]), Output(**stored.state["output"])
        return FittedTrees(design, Scaling.restored(stored.state), ensemble, output)

    def define(self, definition: Definition) -> Model:
        model, spec, entry = super().define(definition), definition.spec, definition.entry
        if not model.blocks:
            raise SpecError("a tree ensemble needs at least one predictor.")
        for_numbers = "poisson" if spec.exposure else "gaussian"
        usual = for_numbers if definition.response.kind == "number" else "binomial"
        if (family := entry.family or usual) == "binomial" and spec.exposure:
            raise SpecError("a tree ensemble cannot allow for the exposure of an event. Set `family: poisson`.")
        if (kind := model.params["trees"]) == "boosted":
            boosting.library()
        # Every level gets a column, so that one split can set any of them apart.
        blocks = tuple(replace(block, margins=(False,) * len(block.margins)) for block in model.blocks)
        name = entry.name or _NAMES[kind]
        return replace(model, name=name, blocks=blocks, intercept=False, family=family, estimator=_NAMES[kind])

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        if entry.family in (None, "binomial"):
            return "binary"
        return "count" if entry.family == "poisson" else "number"

    def default_loss(self, model: Model) -> str | None:
        return {"poisson": "poisson_deviance", "binomial": "log_loss"}.get(str(model.family))

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        settings = [f"{key}={value}" for key, value in model.params.items() if key != "trees"]
        return ", ".join(settings) or model.right_side

    def right_side(self, model: Model) -> str:
        return " + ".join(model.terms)

    def effort(self, model: Model) -> float:
        return 2 * model.params.get("rounds", 100)


def _single(matrix: Floats) -> Floats:
    """In single precision, as scikit-learn compares them, so that a stored tree splits as it was grown."""
    with np.errstate(over="ignore"):
        return matrix.astype(np.float32)


def _require_support(family: str, y: Floats, sample: Sample) -> None:
    if family != "gaussian" and (outside := (y < 0) | (y > (1 if family == "binomial" else np.inf))).any():
        kind = "binomial" if family == "binomial" else "count"
        row = int(sample.rows[outside].min()) + 1
        raise Failure(f"response-support.{kind}", {"family": family, "count": int(outside.sum()), "row": row})
