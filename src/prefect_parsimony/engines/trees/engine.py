"""The engine of tree ensembles, which size themselves to the training rows and compete by cross-validation alone."""

from dataclasses import dataclass, field, replace
from typing import Literal
from weakref import WeakKeyDictionary

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Classes, Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.directions import HoldsDirections
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import HasFamily, ReadsResponse, StatesCost
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.engines.sweeps import column_signs
from prefect_parsimony.engines.trees import boosting, fitting
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.engines.trees.sql import TreeSql
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold
from prefect_parsimony.runtime.threads import side_by_side
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.spec import CandidateSpec

_NAMES = {"boosted": "boosted trees", "additive": "additive trees", "forest": "forest"}
_MANY_ROWS = 1_000  # on fewer, much of a fit is the interpreter's work
_FINAL_FITS = WeakKeyDictionary[Sample, dict[tuple[str, str, int], Fitted]]()
"""A run asks for one to describe it, and again to store it."""


@dataclass(frozen=True)
class TreeEngine(HoldsDirections, TreeSql, ReadsResponse, HasFamily, StatesCost, Engine):
    name = "trees"
    honours = frozenset({"exposure", "trials", "weights"})
    has_size = False

    classes: int = field(default=0, compare=False)
    """How many the response has, which only the cost of a fit depends on."""

    def fit(self, model: Model, sample: Sample) -> Fitted:
        return fitting.fit(model, sample)

    def final_fit(self, model: Model, sample: Sample) -> Fitted:
        """With more trees than a fold can afford, so the error that the folds state errs on the high side."""
        if before_format(3):
            return self.fit(model, sample)
        known, key = _FINAL_FITS.setdefault(sample, {}), (model.identity, model.right_side, model.seed)
        if key not in known:
            known[key] = fitting.fit(model, sample, is_final=True)
        return known[key]

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        return refitting.remembering(model, sample, folds, need, side_by_side if len(sample) >= _MANY_ROWS else map)

    def holds(self, model: Model, sample: Sample) -> bool:
        column_signs(Design.learn(model.blocks, False, sample)[0], sample, model.directions)
        return True

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return fitting.restore(model, design, stored)

    def define(self, definition: Definition) -> Model:
        model, spec, entry = super().define(definition), definition.spec, definition.entry
        if not model.blocks:
            raise SpecError("a tree ensemble needs at least one predictor.")
        for_numbers = "poisson" if spec.exposure else "gaussian"
        usual = {"number": for_numbers, "classes": "multinomial"}.get(definition.target.kind, "binomial")
        if (family := entry.family or usual) == "binomial" and spec.exposure:
            raise SpecError("a tree ensemble cannot allow for the exposure of an event. Set `family: poisson`.")
        if (kind := model.params["trees"]) != "forest":
            boosting.library()
        # Every level gets a column, so that one split can set any of them apart.
        blocks = tuple(replace(block, margins=(False,) * len(block.margins)) for block in model.blocks)
        name, engine = entry.name or _NAMES[kind], replace(self, classes=len(definition.target.classes))
        return replace(
            model, name=name, blocks=blocks, intercept=False, family=family, estimator=_NAMES[kind], engine=engine
        )

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        if entry.family in (None, "binomial"):
            return "binary"
        return "count" if entry.family in fitting.COUNTS else "number"

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return self if target is Classes and entry.family in (None, "multinomial") else None

    def asks_for_classes(self, entry: CandidateSpec) -> bool:
        return entry.family == "multinomial"

    def constant(self, model: Model) -> Model | None:
        if (family := str(model.family)) == "gaussian":
            return None
        engine = engine_named("categorical" if family == "multinomial" else "glm")
        return Model("1", (), True, engine, family, TreeKeys.links[family][0])

    def default_loss(self, model: Model) -> str | None:
        if model.family == "gaussian":
            return None
        return "poisson_deviance" if model.family in fitting.COUNTS else "log_loss"

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        settings = [f"{key}={value}" for key, value in model.params.items() if key != "trees"]
        if entry.family == "negative_binomial":  # it often stands beside Poisson trees that are otherwise the same
            settings.insert(0, entry.family)
        return ", ".join(settings) or model.right_side

    def right_side(self, model: Model) -> str:
        return " + ".join(model.terms)

    def effort(self, model: Model) -> float:
        trees_per_round = max(self.classes, 1) if model.params["trees"] != "forest" else 1
        return 2 * trees_per_round * model.params.get("rounds", 100)
