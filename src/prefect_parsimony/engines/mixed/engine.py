"""The engine of linear and generalised linear mixed models."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import gives_labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.glm.engine import GlmEngine, GlmLikelihood, family_for
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.mixed import fitting, linearising, results, terms
from prefect_parsimony.engines.mixed.predictor import MixedPredictor
from prefect_parsimony.engines.mixed.sql import MixedSql
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import Adopts, Guides, ModelsGroups, StatesCost
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, OutOfFold
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format


@dataclass(frozen=True)
class MixedEngine(MixedSql, ModelsGroups, Guides, StatesCost, Adopts, GlmLikelihood):
    name = "mixed"

    models_the_groups: bool = field(default=False, compare=False)
    """In the table that defined the model, a random term gives each of the declared groups a level of its own."""
    border: int = field(default=0, compare=False)
    """About how many effects lie outside its largest grouping factor there."""

    def fit(self, model: Model, sample: Sample) -> fitting.MixedFit:
        return fitting.solve(model, sample)

    def final_fit(self, model: Model, sample: Sample) -> fitting.MixedFit:
        return fitting.solve(model, sample, sort=True)

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return MixedPredictor.restored(family_of(model), design, terms.terms_of(model), stored)

    def define(self, definition: Definition) -> Model:
        family, random = family_for(definition), terms.defined(definition)
        if definition.spec.weights and family.discrete:
            raise SpecError(
                f"`weights` are precisions, which a {family.name} mixed model does not have. "
                "Give the size of a row as `trials` or `exposure`."
            )
        model = super().define(replace(definition, formulas=(terms.fixed_part(definition, random),)))
        engine = MixedEngine(any(_is_declared(term, definition) for term in random), _border(random, definition.frame))
        return terms.with_terms(replace(model, family=family.name, link=family.link_name, engine=engine), random)

    def constant(self, model: Model) -> Model:
        return replace(model, blocks=(), other_blocks=(), intercept=True, params={}, engine=GlmEngine())

    def right_side(self, model: Model) -> str:
        fixed = [super().right_side(model)] if model.blocks or not model.intercept else []
        return " + ".join([*fixed, *(term.label for term in terms.terms_of(model))])

    def allows_for_groups(self, model: Model) -> bool:
        return self.models_the_groups

    def score(self, pool: Pool, sample: Sample) -> Fits:
        return refitting.score(pool, sample, lambda model: fitting.solve(model, sample, judged=True))

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        return None if before_format(3) else linearising.lineariser_for(model, sample)

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        """Each fold learns everything anew, but its search sets out from the estimate on all the rows."""

        def predict() -> OutOfFold:
            whole = fitting.solve(model, sample.only(model.columns)).estimate

            def fit(train: Sample, rows: Flags) -> Fitted:
                return fitting.solve(model, train, start=whole.start_for(rows))

            return refitting.out_of_fold(model, sample, folds, need, fit=fit)

        return refitting.remembered(folds, (model.identity, need, sample.stamp()), predict)

    def effort(self, model: Model) -> float:
        family = family_of(model)
        per_step = 1 if not family.discrete else 4 if family.canonical else 8
        return 2 * per_step * (2 + 2 * len(model.other_blocks))

    def fit_cost(self, model: Model, rows: int) -> float:
        """The border's dense algebra grows with the cube of its size, whatever the rows."""
        return super().fit_cost(model, rows) + self.effort(model) * (min(self.border, rows) / 200) ** 3


def _count(frame: pd.DataFrame, names: list[str]) -> int:
    """Of the distinct combinations. A column that the table lacks is reported elsewhere."""
    return len(frame[names].dropna().drop_duplicates()) if set(names) <= set(frame.columns) else 0


def _names(term: terms.RandomTerm) -> list[str]:
    return list(dict.fromkeys(column.name for column in term.groups.columns))


def _is_declared(term: terms.RandomTerm, definition: Definition) -> bool:
    """Slopes alone leave the groups' levels out of the likelihood."""
    if (group := definition.spec.data.group) is None:
        return False
    factors = [block.term.factors[0].expression for block in term.slopes if len(block.term.factors) == 1]
    if not (term.intercept or any(gives_labels(each, definition.label_columns) for each in factors)):
        return False
    names = _names(term)
    return len({_count(definition.frame, each) for each in (names, [group], list({*names, group}))}) == 1


def _border(random: list[terms.RandomTerm], frame: pd.DataFrame) -> int:
    sizes: dict[str, int] = {}
    for term in random:
        effects = _count(frame, _names(term)) * (term.intercept + len(term.slopes))
        sizes[term.groups.key] = sizes.get(term.groups.key, 0) + effects
    return sum(sizes.values()) - max(sizes.values())
