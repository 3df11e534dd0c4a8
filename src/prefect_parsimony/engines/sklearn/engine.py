"""The engine of scikit-learn estimators, which compete by cross-validation alone."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Classes, Number, Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import ReadsResponse, StatesCost
from prefect_parsimony.engines.sklearn import estimators
from prefect_parsimony.engines.sklearn.sql import EstimatorSql
from prefect_parsimony.engines.sklearn.workers import WORKERS
from prefect_parsimony.evaluation.prediction import Need, Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import CandidateSpec

_QUICK = ("sklearn.linear_model", "sklearn.tree", "sklearn.neighbors")


@dataclass(eq=False)
class FittedEstimator(Fitted):
    name: str
    design: Design
    scaling: Scaling
    estimator: Any
    presence: Presence | None
    """For a response of classes."""

    def predict(self, sample: Sample) -> Prediction:
        matrix = self.scaling.apply_in_place(self.design.matrix(sample))
        if self.presence:
            return self.presence.prediction(estimators.probabilities(self.estimator, matrix), sample)
        return Prediction(estimators.predict(self.estimator, matrix, sample))

    def store(self) -> Stored:
        from prefect_parsimony.engines.sklearn import storage  # skops is slow to import

        stored = storage.store(self.estimator, self.name, len(self.scaling.centre))
        classes = self.presence.state() if self.presence else {}
        return Stored(self.scaling.state() | stored.state | classes, stored.files)


class EstimatorEngine(EstimatorSql, ReadsResponse, StatesCost, Engine):
    name = "sklearn"
    honours = frozenset({"exposure", "trials", "weights"})
    has_size = False

    def fit(self, model: Model, sample: Sample) -> FittedEstimator:
        return self._fit(model, sample)[0]

    def final_fit(self, model: Model, sample: Sample) -> FittedEstimator:
        fitted, matrix = self._fit(model, sample)
        fitted.keeps_rows = estimators.keeps_rows(fitted.estimator, matrix)
        return fitted

    def _fit(self, model: Model, sample: Sample) -> tuple[FittedEstimator, Floats]:
        """Every column is standardised on these rows, so that no penalty or distance depends on units."""
        design, matrix = Design.learn(model.blocks, model.intercept, sample)
        scaling = Scaling.standardising(matrix)
        estimator = estimators.fit(model, scaling.apply_in_place(matrix), sample)
        presence = Presence.of(sample) if sample.target.classes else None
        fitted = FittedEstimator(str(model.estimator), design, scaling, estimator, presence)
        fitted.stamp = sample.stamp()
        return fitted, matrix

    def restore(self, model: Model, design: Design, stored: Stored) -> FittedEstimator:
        from prefect_parsimony.engines.sklearn import storage  # skops is slow to import

        name, presence = str(model.estimator), Presence.restored(stored.state)
        return FittedEstimator(name, design, Scaling.restored(stored.state), storage.restore(stored, name), presence)

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        return refitting.remembering(model, sample, folds, need, WORKERS.map)

    def define(self, definition: Definition) -> Model:
        entry, terms = definition.entry, definition.formulas[0].terms
        name = str(entry.estimator)
        if not terms:
            raise SpecError("an estimator needs at least one predictor.")
        estimators.build(name, entry.params)
        _require_suited(name, entry.params, definition.target)
        blocks = tuple(Block(term, (False,) * len(term.factors)) for term in terms)
        model = super().define(definition)
        return replace(model, name=entry.name or name, blocks=blocks, intercept=False, estimator=name)

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return self if target is Classes else None

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        return "binary" if estimators.classifies(str(entry.estimator)) else "number"

    def signature(self, model: Model) -> list[Any]:
        return [model.estimator, model.params]

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return model.right_side

    def right_side(self, model: Model) -> str:
        return " + ".join(model.terms)

    def effort(self, model: Model) -> float:
        name = str(model.estimator)
        if estimators.find(name).__module__.startswith(_QUICK):
            return 5
        settings = estimators.build(name, model.params).get_params()
        rounds = settings.get("n_estimators") or settings.get("max_iter")
        return 2 * rounds if isinstance(rounds, int) and 0 < rounds <= 10_000 else 200


def _require_suited(name: str, params: dict[str, Any], target: Target) -> None:
    if estimators.classifies(name) and isinstance(target, Number):
        raise SpecError(
            f"{name} is a classifier, and {target.name} does not have two values. If its numbers are classes, list "
            "them under `order`."
        )
    if not target.classes:
        return
    if not estimators.classifies(name):
        raise SpecError(
            f"{name} is a regressor, and {target.name} is a response of classes. Use a classifier, such as "
            "LogisticRegression."
        )
    if isinstance(by_label := params.get("class_weight"), dict) and (strays := set(by_label) - set(target.classes)):
        raise SpecError(
            f"class_weight has {listing(sorted(strays))}, and the classes are {listing(target.classes, 12)}."
        )
