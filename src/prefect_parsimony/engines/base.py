"""A kind of model. The rest of the code asks an engine what it can do, and never which one it is."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Formula, blocks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema.spec import CandidateSpec, Spec


@dataclass(frozen=True)
class Definition:
    """One entry of a spec, with its grid written out and its formulas expanded on the table."""

    spec: Spec
    position: int
    entry: CandidateSpec
    target: Target
    formulas: tuple[Formula, ...]
    """Of the fixed terms, and then of any others."""
    label_columns: Collection[str]
    frame: pd.DataFrame
    """The table as it was read. A definition may look at its predictors, and never at the response."""


@dataclass(frozen=True)
class Engine(ABC):
    """A subclass needs a `name`, `fit` and `restore`. All else has a default that is built on `fit`.

    What only some engines offer is in `protocols`.
    """

    name: ClassVar[str]
    """As it is registered."""
    honours: ClassVar[frozenset[str]] = frozenset()
    """Which of `exposure`, `trials` and `weights` its fits allow for. A spec with another is an error."""
    predicts_from: ClassVar[frozenset[str]] = frozenset()
    """Which of `group` and `time` a prediction needs."""
    has_size: ClassVar[bool] = True
    """Whether its fits have degrees of freedom. A model without them counts as more complex than any with them."""

    # Fitting

    @abstractmethod
    def fit(self, model: Model, sample: Sample) -> Fitted:
        """Learn everything from these rows alone. Raises `Failure` if they give no predictions."""

    @abstractmethod
    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        """The inverse of `Fitted.store`. Raises `DataError`, with the remedy, if it cannot be loaded here."""

    def final_fit(self, model: Model, sample: Sample) -> Fitted:
        """The fit that is reported and stored, which may code its terms for people to read."""
        return self.fit(model, sample)

    # From a spec to models

    def define(self, definition: Definition) -> Model:
        """Raises `SpecError` where the entry does not suit the job. The engine's own keys become `params`."""
        entry, (fixed, *others), labels = definition.entry, definition.formulas, definition.label_columns
        if entry.search:
            name = f"{entry.name}: " if entry.name else ""
        else:
            name = entry.name or " ".join(entry.formula.split())
        return Model(
            name,
            blocks_of(fixed, labels, searched=bool(entry.search)),
            fixed.intercept,
            self,
            family=entry.family,
            link=entry.link,
            params=entry.params | entry.own_keys.model_dump(mode="json", by_alias=True, exclude_none=True),
            other_blocks=tuple(block for formula in others for block in blocks_of(formula, labels, searched=False)),
            entry=definition.position,
            is_benchmark=entry.role == "benchmark",
            seed=definition.spec.cv.seed,
            prior=entry.prior,
            sequence=definition.position if entry.simplest_first else None,
        )

    def signature(self, model: Model) -> list[Any]:
        """What the identity hashes beside the fixed terms. Stored models are matched by it, so it must never change."""
        return [model.kind]

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        """What tells the model from another of the same name."""
        return self.name

    def right_side(self, model: Model) -> str:
        return " + ".join(model.terms if model.intercept else ["0", *model.terms]) or "1"

    # Criteria and cross-validation

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        """The kind of its likelihood's basis; None if its fits have no likelihood."""
        return None

    def score(self, pool: Pool, sample: Sample) -> Fits:
        """Each candidate's size and likelihood."""
        return refitting.score(pool, sample) if self.has_size else Fits.empty(len(pool))

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        """Raises `Failure` if a fold fails."""
        return refitting.remembering(model, sample, folds, need)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        def predict(member: int) -> OutOfFold:
            return self.out_of_fold(pool.model(member), sample, folds, loss.needs)

        return refitting.fold_losses(pool, sample, folds, loss, predict)
