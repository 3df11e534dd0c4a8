"""`search: guided`, as the rest of the procedure sees it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator, member_for
from prefect_parsimony.evaluation.resampling.subsampling import at_most
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.spec import CandidateSpec
from prefect_parsimony.schema.spec.job import RulesSpec
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.pruning import within_directions
from prefect_parsimony.selection.search.guided.exploration import Exploration
from prefect_parsimony.selection.search.guided.pairs import interaction, possible_pairs
from prefect_parsimony.selection.search.guided.surface import surface_of
from prefect_parsimony.selection.search.space import Space

_FINALISTS_GUESSED, _TERMS_GUESSED, _FITS_GUESSED, _COST_GUESSED = 6, 15, 20, 40
_MOST_NEIGHBOURS = 20
_MOST_ROWS = 20_000
_MARGIN = 1.0  # for the error of an estimate


@dataclass(frozen=True, eq=False)
class Guided(CandidateSearch):
    space: Space
    entry: CandidateSpec
    rules: RulesSpec
    goal: str

    @property
    def whole(self) -> Model:
        return self.space.whole

    @cached_property
    def possible_proposals(self) -> int:
        return int(possible_pairs(self.space).sum()) if self.entry.interactions else 0

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        """The finalists. The terms of their pool are the search's own, followed by any that it proposed."""
        seen = self._rows_to_search(evaluator.sample)
        pool = Exploration(self.space, self.entry, self.rules, replace(evaluator, sample=seen)).pool()
        if seen is not evaluator.sample:
            part = statement("guided.part", rows=len(seen), total=len(evaluator.sample))
            pool = replace(pool, notes=(*(note for note in pool.notes if note.key != "guided.proved"), part))
        if not self.whole.directions:
            return pool
        members = within_directions(Space.of(pool.whole, self.entry), pool.members, evaluator.sample)
        return replace(pool, members=members, notes=())  # what it proved was of the free models

    def _rows_to_search(self, sample: Sample) -> Sample:
        """On more rows, bends and interactions that help no prediction are significant, and fill the model."""
        is_flexible = self.entry.interactions or self.space.curves.any()
        if self.goal == "explain" or not is_flexible or before_format(3):
            return sample
        return at_most(sample, _MOST_ROWS, np.random.default_rng([self.whole.seed, 7]))

    def guess(self) -> Pool:
        terms = len(self.whole.blocks)
        members = np.zeros((min(terms + 1, _FINALISTS_GUESSED), terms), dtype=bool)
        members[1:, np.argsort(~self.space.curves, kind="stable")[:_TERMS_GUESSED]] = True
        return Pool(self.whole, members, search="guided", passed_over=_FITS_GUESSED, search_cost=_COST_GUESSED)

    def gave(self, pool: Pool) -> bool:
        own, other = self.whole, pool.whole
        alike = (pool.search, other.name, other.kind, other.intercept) == ("guided", own.name, own.kind, own.intercept)
        return alike and other.blocks[: len(own.blocks)] == own.blocks

    def offer(self, model: Model) -> Pool | None:
        """Any allowed set of its terms, and of the interactions that it could propose."""
        space = self._space_for(model)
        member = member_for(model, space.whole)
        pool = Pool(space.whole, member[None], search="guided")
        return pool if space.allows(member) and pool.model(0).identity == model.identity else None

    def _space_for(self, model: Model) -> Space:
        """With those of the model's interactions that the search could propose."""
        if not self.entry.interactions:
            return self.space
        places = {block.term.members: place for place, block in enumerate(self.whole.blocks)}
        possible, further = possible_pairs(self.space), []
        for block in model.blocks:
            pair = sorted(places.get(frozenset([expression]), -1) for expression in block.term.members)
            if len(pair) == 2 and pair[0] >= 0 and possible[pair[0], pair[1]]:
                further.append(interaction(self.whole, *pair))
        return Space.of(replace(self.whole, blocks=(*self.whole.blocks, *further)), self.entry)

    def neighbours(self, model: Model, pool: Pool, evaluator: PoolEvaluator) -> Flags:
        """Only those that an estimate puts near the model or ahead of it, since each will be fitted."""
        space, own = Space.of(pool.whole, self.entry), member_for(model, pool.whole)
        none = super().neighbours(model, pool, evaluator)
        if not (space.allows(own) and replace(pool, members=own[None]).model(0).identity == model.identity):
            return none
        surface = surface_of(pool.whole, evaluator)
        if surface.fails(own):
            return none
        moves = space.moves(own, swaps=True)
        k, loglik = surface.estimator(own)(own, moves)
        near = []
        for values in criteria.values(k, loglik, surface.rows).values():
            pads = (moves.out < 0) & (values >= values[0] + _MARGIN / 10)
            close = np.flatnonzero(~pads & (values < values[0] + self.rules.delta + _MARGIN))
            near += close[np.argsort(values[close], kind="stable")][:_MOST_NEIGHBOURS].tolist()
        return moves.only(np.setdiff1d(np.array(near, dtype=int), 0)).made(own)
