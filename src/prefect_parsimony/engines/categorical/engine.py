"""The engine of multinomial and proportional odds models."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Classes, Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.categorical import fitting, results
from prefect_parsimony.engines.categorical.families import FAMILIES
from prefect_parsimony.engines.categorical.folds import out_of_fold
from prefect_parsimony.engines.categorical.predictor import ClassPredictor
from prefect_parsimony.engines.categorical.scoring import Scorer
from prefect_parsimony.engines.categorical.sql import ClassSql
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import Adopts, Guides, HasFamily, ReadsResponse, ScoresInBulk, StatesCost
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.likelihood import PROBABILITY
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import CandidateSpec


@dataclass(frozen=True)
class CategoricalEngine(ClassSql, ReadsResponse, HasFamily, ScoresInBulk, Guides, StatesCost, Adopts, Engine):
    name = "categorical"
    honours = frozenset({"weights"})

    classes: int = field(default=3, compare=False)
    """How many the response has, which only the cost of a fit depends on."""

    def fit(self, model: Model, sample: Sample) -> fitting.ClassFit:
        return fitting.fit(model, sample)

    def final_fit(self, model: Model, sample: Sample) -> fitting.ClassFit:
        return fitting.fit(model, sample, sort=True)

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return ClassPredictor.restored(model, design, stored)

    def define(self, definition: Definition) -> Model:
        model, entry, target = super().define(definition), definition.entry, definition.target
        family = entry.family or "multinomial"
        if entry.link not in (None, "logit"):
            raise SpecError(f"{family} has no {entry.link} link. Choose logit.")
        if family == "ordinal" and not target.ordered:
            raise SpecError(
                f"the ordinal family needs the order of the classes of {definition.spec.response}. List them from the "
                "lowest to the highest under `order`, or use `family: multinomial`."
            )
        if family == "ordinal" and not model.intercept:
            raise SpecError("the thresholds of an ordinal model are its intercept. Remove `0 +` or `- 1`.")
        if (k := FAMILIES[family].size_of(len(model.blocks) + 1, len(target.classes))) > limits.DESIGN_COLUMNS:
            raise SpecError(
                f"its terms and classes make at least {k:,} parameters, and the limit is {limits.DESIGN_COLUMNS:,}. "
                "Use fewer terms, merge classes, or use `trees`."
            )
        return replace(model, family=family, link="logit", engine=replace(self, classes=len(target.classes)))

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return self if target is Classes else None

    def asks_for_classes(self, entry: CandidateSpec) -> bool:
        return True

    def default_loss(self, model: Model) -> str | None:
        return "log_loss"

    def signature(self, model: Model) -> list[Any]:
        return [model.family, model.link]

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return str(model.family)

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return None if weighted else PROBABILITY

    def score(self, pool: Pool, sample: Sample) -> Fits:
        return Scorer(pool.whole, sample).score(pool.members)

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        return Scorer(whole, sample).score

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        return Scorer(model, sample).linearise

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        return out_of_fold(model, sample, folds, need)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        scorer = Scorer(pool.whole, sample)

        def predict(member: int) -> OutOfFold:
            basis = scorer.design.basis(pool.members[member])[0]
            return out_of_fold(pool.model(member), sample, folds, loss.needs, basis)

        return refitting.fold_losses(pool, sample, folds, loss, predict)

    def effort(self, model: Model) -> float:
        logits = self.classes - 1
        return 0.5 + logits / 4 + logits**2 / 12 if model.family == "multinomial" else 1 + logits / 10
