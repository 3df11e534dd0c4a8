"""A kind of model. The rest of the code asks an engine what it can do, and never which one it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Formula, blocks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.likelihood import QUASI
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec, Spec

if TYPE_CHECKING:
    import pandas as pd

    from prefect_parsimony.engines.contents import Contents
    from prefect_parsimony.engines.search import Search

_ROWS_PER_FIT = 2_000
TERMS_PER_FIT = 20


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
    frame: "pd.DataFrame"
    """The table as it was read. A definition may look at its predictors, and never at the response."""


@dataclass(frozen=True)
class Engine(ABC):
    """A subclass needs a `name`, `fit` and `restore`. All else has a default that is built on `fit`."""

    name: ClassVar[str]
    """As it is registered."""
    honours: ClassVar[frozenset[str]] = frozenset()
    """Which of `exposure`, `trials` and `weights` its fits allow for. A spec with another is an error."""
    predicts_from: ClassVar[frozenset[str]] = frozenset()
    """Which of `group` and `time` a prediction needs."""
    has_size: ClassVar[bool] = True
    """Whether its fits have degrees of freedom. A model without them counts as more complex than any with them."""
    fits_smooths: ClassVar[bool] = False
    """Whether it penalises the columns of `s()`. For any other engine that term is an error."""
    models_a_series: ClassVar[bool] = False
    """Whether it learns from the order of one series' responses. Its samples then have a `step` and a `context`."""
    feeds_back: ClassVar[bool] = False
    """Whether its `fold_losses` turns lags of the response into forecasts itself. Otherwise each fold is refitted."""
    keeps_codes: ClassVar[bool] = False
    """Its fits do not spell out the dummies of a factor of many levels."""
    is_cross_checked: ClassVar[bool] = False
    """Whether `cross_check` asks another library."""

    # Fitting

    @abstractmethod
    def fit(self, model: Model, sample: Sample) -> Fitted:
        """Learn everything from these rows alone. Raises `Failure` if they give no predictions."""

    @abstractmethod
    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        """The inverse of `Fitted.store`. Raises `DataError`, with the remedy, if it cannot be loaded here."""

    def final_fit(self, model: Model, sample: Sample) -> Fitted:
        """The fit that is reported and stored, which may code its terms for people to read."""
        return model.fit(sample) if self.models_a_series else self.fit(model, sample)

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

    def own_search(self, model: Model, entry: CandidateSpec) -> "Search | None":
        """For an entry that stands for several models of the engine's own finding, as a path does."""
        return None

    def on_rows(self, pool: Pool, sample: Sample) -> Pool:
        """Listed models as they turn out on these rows, for an engine whose fits drop terms. Identities stay."""
        return pool

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        """How the entry reads a response that has two distinct numbers."""
        return "number"

    def for_classes(self, entry: CandidateSpec) -> "Engine | None":
        """The engine that fits the entry to a response of classes, if any does."""
        return None

    def asks_for_classes(self, entry: CandidateSpec) -> bool:
        """Whether the entry makes a response of numbers, or of two labels, one of classes."""
        return False

    def settle(self, models: Sequence[Model], sample: Sample) -> Sample:
        """The sample with whatever all of this engine's candidates share. A search stands as its full model."""
        return sample

    def constant(self, model: Model) -> Model | None:
        """The model's distribution without any predictor, which is the log score's baseline. None if it has none."""
        if self.models_a_series:
            return Model("1", (), True, engine_named("glm"), "gaussian", "identity")
        if self.likelihood_kind(model, weighted=False) in (None, QUASI):
            return None
        return replace(model, blocks=(), other_blocks=(), intercept=True)

    def default_loss(self, model: Model) -> str | None:
        return None

    def signature(self, model: Model) -> list[Any]:
        """What the identity hashes beside the fixed terms. Stored models are matched by it, so it must never change."""
        return [model.kind]

    def likeness(self, model: Model) -> str:
        """Equal for two models if a half-sample that chooses the one repeats a choice of the other."""
        return model.identity

    def simplest_like(self, model: Model, equals: Iterable[tuple[int, Model]]) -> int | None:
        """Among numbered candidates of the model's size, one that is simpler in a way that k does not count."""
        return None

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        """What tells the model from another of the same name."""
        return self.name

    def right_side(self, model: Model) -> str:
        return " + ".join(model.terms if model.intercept else ["0", *model.terms]) or "1"

    def scale(self, model: Model) -> str | None:
        """What its coefficients add up to: the name of a link, or `log_response` for a model of ln y."""
        return "log_response" if model.family == "lognormal" else model.link

    def is_constant(self, model: Model) -> bool:
        """Whether it predicts the same for every row. A model that learns from time or groups is not, without terms."""
        return not model.all_blocks and not self.predicts_from

    # Criteria

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        """The kind of its likelihood's basis; None if its fits have no likelihood."""
        return None

    def fixed_variance(self, model: Model, sample: Sample) -> Literal["poisson", "binomial"] | None:
        """The law that ties its variance to its mean, if the data could vary more than that."""
        return None

    def allows_for_groups(self, model: Model, group: str) -> bool:
        """Whether its likelihood models the dependence within the declared groups."""
        return False

    def score(self, pool: Pool, sample: Sample) -> Fits:
        """Each candidate's size and likelihood."""
        return refitting.score(pool, sample) if self.has_size else Fits.empty(len(pool))

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        """`score` for a search that asks again and again about subsets of one model's terms."""
        return lambda members: self.score(Pool(whole, members), sample)

    def proxy(self, model: Model) -> Model:
        """What a guided search scores in the model's place: quicker to fit, with a block for each block, in order."""
        return model

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        """Lets a guided search rank all its moves from one fit. Without it, `scorer` fits every one of them."""
        return None

    def cross_check(self, model: Model, sample: Sample, k: float, loglik: float) -> Failure | None:
        """Why what `score` gave cannot be trusted. By default that was a plain fit, so there is nothing to check."""
        return None

    def adopt(self, name: str | None, result: Any) -> "Contents | None":
        """For `compare`: what a result of another library holds, if it is of this engine's kind."""
        return None

    # Cross-validation

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        """Raises `Failure` if a fold fails."""
        return refitting.remembering(model, sample, folds, need)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        def predict(member: int) -> OutOfFold:
            return self.out_of_fold(pool.model(member), sample, folds, loss.needs)

        return refitting.fold_losses(pool, sample, folds, loss, predict)

    def each_out_of_fold(self, pool: Pool, sample: Sample, folds: Folds, need: Need) -> Iterator[OutOfFold]:
        """Of the pool's members in turn. Raises `Failure` if a fold fails."""
        return (pool.model(member).out_of_fold(sample, folds, need) for member in range(len(pool)))

    def forecasts(self, pool: Pool, train: Sample, test: Sample, need: Need) -> Floats:
        """Per member and test row, what a loss needs of its fit to the training rows. Raises `Failure`."""
        return refitting.forecasts(pool, train, test, need)

    # Cost, in fits of a plain GLM to 2,000 rows and 20 terms

    def can_pool(self, model: Model, other: Model) -> bool:
        """Whether two listed models gain from being scored together."""
        return False

    def most_subsets(self, model: Model) -> int:
        return limits.OTHER_SUBSETS

    def scores_in_bulk(self, pool: Pool) -> bool:
        """Whether a further candidate's criteria cost next to nothing."""
        return False

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        """Likewise its fold losses."""
        return False

    def effort(self, model: Model) -> float:
        """How many times as long one fit takes as a plain GLM's."""
        return 1.0

    def fit_cost(self, model: Model, rows: int) -> float:
        return self.effort(model) * max(rows / _ROWS_PER_FIT, 1) * max(len(model.blocks) / TERMS_PER_FIT, 1)

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        pool = pool.narrowed
        whole, searched = pool.whole, pool.searched
        passing_over = searched.engine.fit_cost(searched, rows) * pool.passed_over
        return 2 * (self.fit_cost(whole, rows) * len(pool) + passing_over) + pool.search_cost

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        """Of one fold, for so many of the pool's candidates."""
        return self.fit_cost(pool.narrowed.whole, rows) * candidates
