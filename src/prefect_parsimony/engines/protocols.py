"""What only some engines offer. An engine inherits a protocol, before `Engine`, and other code asks for the protocol.

It asks by `isinstance`, or by `of` where the protocol's defaults are right for any engine.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Engine
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.likelihood import QUASI
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, OutOfFold
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec

if TYPE_CHECKING:
    from prefect_parsimony.engines.search import CandidateSearch

_ROWS_PER_FIT = 2_000
TERMS_PER_FIT = 20


class WithDefaults:
    @classmethod
    def of(cls, engine: Engine) -> Self:
        """The engine if it offers this protocol, and otherwise the defaults."""
        return engine if isinstance(engine, cls) else cls()


# What it models


class ReadsResponse(WithDefaults):
    """It can read the response as events, counts, classes or censored times."""

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        """How the entry reads a response that has two distinct numbers."""
        return "number"

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        """The engine, if any, that fits the entry to a target whose prediction is more than one mean."""
        return None

    def asks_for_classes(self, entry: CandidateSpec) -> bool:
        """Whether the entry makes a response of numbers, or of two labels, one of classes."""
        return False


class HasFamily(WithDefaults):
    """What follows from the distribution that it assumes."""

    def default_loss(self, model: Model) -> str | None:
        return None

    def constant(self, model: Model) -> Model | None:
        """The model's distribution without any predictor, which is the log score's baseline. None if it has none."""
        if model.engine.likelihood_kind(model, weighted=False) in (None, QUASI):
            return None
        return replace(model, blocks=(), other_blocks=(), intercept=True)

    def fixed_variance(self, model: Model, sample: Sample) -> Literal["poisson", "binomial"] | None:
        """The law that ties its variance to its mean, if the data could vary more than that."""
        return None

    def criteria_rows(self, sample: Sample) -> int:
        """The n of its likelihoods' basis, for a search that compares them."""
        return len(sample)

    def scale(self, model: Model) -> str | None:
        """What its coefficients add up to: the name of a link, or `log_response` for a model of ln y."""
        return "log_response" if model.family == "lognormal" else model.link


class FitsSeries(Engine):
    """It learns from the order of one series' responses. Its samples have a `step` and a `context`."""

    @abstractmethod
    def fit_series(self, model: Model, sample: Sample) -> Fitted:
        """In place of `fit`."""

    def fit(self, model: Model, sample: Sample) -> Fitted:
        """Outer folds share their origins, so each fit is remembered."""
        assert sample.context
        fits, key = sample.context.fits, (model.identity, sample.stamp())
        if key not in fits:
            fits[key] = self.fit_series(model, sample)
        return fits[key]


class LearnsAcrossSeries(ABC):
    @abstractmethod
    def learn_across(self, panel: SeriesPanel) -> Any:
        """Before any segment is worked on. Each then finds the result in `context.across`, under the engine's name."""


class FitsSmooths:
    """It penalises the columns of `s()`. For any other engine that term is an error."""


class FitsStrata:
    """It gives each level of `strata()` a baseline of its own. For any other engine that term is an error."""


class ModelsGroups(ABC):
    @abstractmethod
    def allows_for_groups(self, model: Model) -> bool:
        """Whether its likelihood models the dependence within the groups of `data.group`."""


# How its candidates are found


class HasOwnSearch(ABC):
    @abstractmethod
    def own_search(self, model: Model, entry: CandidateSpec) -> "CandidateSearch | None":
        """For an entry that stands for several models of the engine's own finding, as a path does."""


class DropsTerms(WithDefaults):
    """Its fits leave some of their terms out, as the lasso's do."""

    def on_rows(self, pool: Pool, sample: Sample) -> Pool:
        """Listed models as they turn out on these rows. Identities stay."""
        return pool

    def likeness(self, model: Model) -> str:
        """The key under which stability selection counts two models as the same."""
        return model.identity

    def simplest_like(self, model: Model, equals: Iterable[tuple[int, Model]]) -> int | None:
        """Among numbered candidates of the model's size, one that is simpler in a way that k does not count."""
        return None


class Settles(ABC):
    @abstractmethod
    def settle(self, models: Sequence[Model], sample: Sample) -> Sample:
        """The sample with whatever all of this engine's candidates share. A search stands as its full model."""


class Guides(WithDefaults):
    """It spares a guided search the fit of every move."""

    def proxy(self, model: Model) -> Model:
        """What the search scores in the model's place: quicker to fit, with a block for each block, in order."""
        return model

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        """Lets the search rank all its moves from one fit."""
        return None


# Speed


class ScoresInBulk(WithDefaults):
    """It scores many candidates in less time than it would fit each. The defaults fit each."""

    feeds_back: ClassVar[bool] = False
    """Whether its `fold_losses` turns lags of the response into forecasts itself. Otherwise each fold is refitted."""
    keeps_codes: ClassVar[bool] = False
    """Its fits do not spell out the dummies of a factor of many levels."""
    fewest_per_batch: ClassVar[int] = 1
    """Candidates, where each batch first pays for what they share in a fold."""

    def can_pool(self, model: Model, other: Model) -> bool:
        """Whether two listed models gain from being scored together. Only an engine with this protocol is asked."""
        return (model.kind, model.intercept) == (other.kind, other.intercept)

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        """`Engine.score` for a search that asks again and again about subsets of one model's terms."""
        return lambda members: whole.engine.score(Pool(whole, members), sample)

    def most_subsets(self, model: Model) -> int:
        return limits.OTHER_SUBSETS

    def scores_in_bulk(self, pool: Pool) -> bool:
        """Whether a further candidate's criteria cost next to nothing."""
        return False

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        """Likewise its fold losses."""
        return False

    def each_out_of_fold(self, pool: Pool, sample: Sample, folds: Folds, need: Need) -> Iterator[OutOfFold]:
        """Of the pool's members in turn. Raises `Failure` if a fold fails."""
        return (pool.model(member).out_of_fold(sample, folds, need) for member in range(len(pool)))

    def forecasts(self, pool: Pool, train: Sample, test: Sample, need: Need) -> Floats:
        """Per member and test row, what a loss needs of its fit to the training rows. Raises `Failure`."""
        return refitting.forecasts(pool, train, test, need)


class StatesCost(WithDefaults):
    """Costs are in fits of a plain GLM to 2,000 rows and 20 terms. Most engines need only give `effort`."""

    def effort(self, model: Model) -> float:
        """How many times as long one fit takes as a plain GLM's."""
        return 1.0

    def fit_cost(self, model: Model, rows: int) -> float:
        return self.effort(model) * max(rows / _ROWS_PER_FIT, 1) * max(len(model.blocks) / TERMS_PER_FIT, 1)

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        pool = pool.narrowed
        passing_over = fit_cost(searched(pool), rows) * pool.passed_over
        return 2 * (self.fit_cost(pool.whole, rows) * len(pool) + passing_over) + pool.search_cost

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        """Of one fold, for so many of the pool's candidates."""
        return self.fit_cost(pool.narrowed.whole, rows) * candidates


# Other libraries


class CrossChecks(ABC):
    @abstractmethod
    def cross_check(self, model: Model, sample: Sample, k: float, loglik: float) -> Failure | None:
        """Why what `score` gave cannot be trusted, if another library disagrees with it."""


class Adopts(ABC):
    @abstractmethod
    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        """For `compare`: what a result of another library holds, if it is of this engine's kind."""


# What several callers ask of a model's own engine


def fit_cost(model: Model, rows: int) -> float:
    return StatesCost.of(model.engine).fit_cost(model, rows)


def likeness(model: Model) -> str:
    return DropsTerms.of(model.engine).likeness(model)


def proxy(model: Model) -> Model:
    return Guides.of(model.engine).proxy(model)


def searched(pool: Pool) -> Model:
    """The model whose subsets the pool's search scored."""
    return proxy(pool.whole) if pool.search == "guided" else pool.whole
