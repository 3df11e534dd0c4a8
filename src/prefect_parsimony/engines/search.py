"""A search: what turns an entry of a spec into the candidates that compete."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Engine
from prefect_parsimony.engines.directions import checked
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import DropsTerms, ScoresInBulk, Settles
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses
from prefect_parsimony.schema.failure import Failure

_MOST_SHARED_TERMS = 40


@dataclass(frozen=True, eq=False)
class PoolEvaluator:
    """Scores candidates on one set of rows: all of a study's, an outer fold's or a half-sample's."""

    sample: Sample
    folds: Folds
    loss: Loss

    def scorer(self, whole: Model) -> Callable[[Flags], Fits]:
        """For subsets of the model's terms."""
        return ScoresInBulk.of(whole.engine).scorer(whole, self.sample.only(whole.columns))

    def score(self, pool: Pool) -> Fits:
        pool = pool.narrowed
        sample = self.sample.only(pool.whole.columns)
        return checked(pool.engine.score(pool, sample), pool, sample)

    def fold_losses(self, pool: Pool) -> Losses:
        """A candidate whose loss is not finite in some fold fails. Losses that bear no stamp are made again."""
        pool, loss = pool.narrowed, self.loss
        sample = self.sample.only(pool.whole.columns)
        has_own_path = ScoresInBulk.of(pool.engine).feeds_back or not pool.whole.is_recursive(sample)
        losses = pool.engine.fold_losses(pool, sample, self.folds, loss) if has_own_path else None
        if losses is None or not (losses.stamps or losses.failures.any.all()):
            losses = refitting.fold_losses(
                pool,
                sample,
                self.folds,
                loss,
                lambda each: pool.model(each).out_of_fold(sample, self.folds, loss.needs),
            )
        if loss.safer:
            not_finite = Failure("cv-failed.loss", {"loss": loss.name, "other": loss.safer})
        else:
            not_finite = Failure("cv-failed.prediction")
        with np.errstate(all="ignore"):
            losses.failures.mark(~np.isfinite(np.einsum("crf,crf->c", losses.folds, losses.folds)), not_finite)
        return losses


class CandidateSearch(ABC):
    @property
    @abstractmethod
    def whole(self) -> Model:
        """Has every term that the search may use, but for those that it proposes itself."""

    @abstractmethod
    def explore(self, evaluator: PoolEvaluator) -> Pool:
        """The candidates that compete on the evaluator's rows."""

    @abstractmethod
    def guess(self) -> Pool:
        """A pool as large as `explore` is likely to give, for stating the work before any fit."""

    @abstractmethod
    def offer(self, model: Model) -> Pool | None:
        """The model as a pool of one, if the search could give it."""

    @property
    def is_fixed(self) -> bool:
        """Whether its candidates are the same whatever the rows."""
        return False

    @property
    def possible_proposals(self) -> int:
        """From how many terms it may pick some to add to those of `whole`."""
        return 0

    def gave(self, pool: Pool) -> bool:
        return pool.whole is self.whole

    def neighbours(self, model: Model, pool: Pool, evaluator: PoolEvaluator) -> Flags:
        """Sets of the terms of a pool that it gave, which lie one move from the model and may not have been scored."""
        return np.zeros((0, len(pool.whole.blocks)), dtype=bool)


def member_for(model: Model, whole: Model) -> Flags:
    """Which of the whole's terms the model has."""
    keys = {block.term.key for block in model.blocks}
    return np.array([block.term.key in keys for block in whole.blocks], dtype=bool)


@dataclass(frozen=True, eq=False)
class Fixed(CandidateSearch):
    """Listed models, or every subset of some terms."""

    pool: Pool

    @property
    def whole(self) -> Model:
        return self.pool.whole

    @property
    def is_fixed(self) -> bool:
        return True

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        return DropsTerms.of(self.pool.engine).on_rows(self.pool, evaluator.sample)

    def guess(self) -> Pool:
        return self.pool

    def offer(self, model: Model) -> Pool | None:
        alike = np.flatnonzero((self.pool.members == member_for(model, self.whole)).all(axis=1))
        same = [member for member in alike.tolist() if self.pool.model(member).identity == model.identity]
        return self.pool.part(np.array(same[:1])) if same else None


def settled(searches: Sequence[CandidateSearch], sample: Sample) -> Sample:
    """The sample, with what each engine's candidates share."""
    models: dict[Engine, list[Model]] = {}
    for search in searches:
        listed = search.pool.listed if isinstance(search, Fixed) else ()
        models.setdefault(search.whole.engine, []).extend(listed or [search.whole])
    for engine, own in models.items():
        if isinstance(engine, Settles):
            sample = engine.settle(own, sample)
    return sample


def pools_of(models: list[Model]) -> Iterator[Pool]:
    """Gather neighbours that can share a design. The pool keeps each one's order of terms, which settles aliasing."""
    run: list[Model] = []
    blocks: dict[Block, int] = {}
    for model in models:
        merged = {block: place for place, block in enumerate(dict.fromkeys([*blocks, *model.blocks]))}
        places = [merged[block] for block in model.blocks]
        alike = run and isinstance(model.engine, ScoresInBulk) and model.engine.can_pool(model, run[0])
        compact = len(merged) <= max(_MOST_SHARED_TERMS, len(blocks), len(places))
        if run and not (alike and compact and places == sorted(places)):
            yield _pool(run, tuple(blocks))
            run, merged = [], {block: place for place, block in enumerate(model.blocks)}
        run.append(model)
        blocks = merged
    if run:
        yield _pool(run, tuple(blocks))


def _pool(models: list[Model], blocks: tuple[Block, ...]) -> Pool:
    members = np.array([[block in own for block in blocks] for own in (set(model.blocks) for model in models)], bool)
    return Pool(replace(models[0], blocks=blocks), members, tuple(models))
