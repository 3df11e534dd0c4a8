"""One guided search on one set of rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import HasFamily, ScoresInBulk
from prefect_parsimony.engines.search import PoolEvaluator
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Statement
from prefect_parsimony.schema.spec import CandidateSpec
from prefect_parsimony.schema.spec.job import RulesSpec
from prefect_parsimony.selection.search.guided import bounding, finalists, pairs
from prefect_parsimony.selection.search.guided.climbing import Climber
from prefect_parsimony.selection.search.guided.goals import Goal
from prefect_parsimony.selection.search.guided.surface import Linearised, surface_of
from prefect_parsimony.selection.search.space import Space

MOST_TERMS_PROVED = 40
_MOST_COLUMNS_PROVED = 250
_MOST_ENUMERATED = 2**14
_MOST_SURVIVORS = 200
_MOST_IF_COSTLY, _SMALLER_IF_COSTLY, _SMALLER_IF_CHEAP = 6, 2, 8
_CURVE_LEVEL = 0.05
_PROPOSAL_ROUNDS = 3
_PROPOSAL_STARTS = 3


class Exploration:
    def __init__(self, space: Space, entry: CandidateSpec, rules: RulesSpec, evaluator: PoolEvaluator) -> None:
        self.space, self.entry, self.rules, self.evaluator = space, entry, rules, evaluator
        self.rows, self.terms = HasFamily.of(space.whole.engine).criteria_rows(evaluator.sample), len(space.kept)
        self.surface = surface_of(space.whole, evaluator)
        self.climber = Climber(space, self.surface)
        self.proposals: list[pairs.ProposedTerm] = []
        self.among = 0
        self.survivors: list[Flags] = []
        self.notes: list[Statement] = []
        self._set_goals()

    def _set_goals(self) -> None:
        hurdles, widths, curves = np.zeros(self.terms), np.zeros(self.terms, dtype=int), self.space.curves
        if self.surface.is_rough and curves.any():
            # By AIC alone one straight line in seven would bend. At this level half a curve in all is expected to.
            columns = self.surface.widths()
            widths[curves] = np.maximum(columns[: self.terms] - columns[self.space.line], 1)[curves]
            hurdles[curves] = special.chdtri(widths[curves], min(_CURVE_LEVEL, 0.5 / curves.sum()))
        hurdles = np.append(hurdles, [proposal.hurdle for proposal in self.proposals])
        widths = np.append(widths, np.array([proposal.width for proposal in self.proposals], dtype=int))
        self.aic, self.aicc, self.bic = (
            Goal("bic" if self.among else name, self.rows, hurdles, widths, self.among)
            for name in ("aic", "aicc", "bic")
        )

    def pool(self) -> Pool:
        if self.climber.first() is None:
            return Pool(self.space.whole, np.array(self.climber.failures), search="guided")
        self._search_the_written_terms()
        whole, climber = self.space.whole, self.climber
        is_cheap = not self.surface.is_rough and ScoresInBulk.of(whole.engine).validates_in_bulk(
            Pool(whole, self.space.kept[None], search="guided"), self.evaluator.loss
        )
        # A plainer model competes too, so that cross-validation can overrule the curves and the proposals.
        if climber.best(self.aicc)[self.space.curves].any():
            members = [self._best_without_curves()]
        else:
            members = self._picks(every=is_cheap)
        if self.entry.interactions:
            self._propose()
        members += self._picks(every=is_cheap)
        if is_cheap and not self.among:
            members += [*finalists.runners_up(climber, self.aicc, self.rules.delta)]
        terms = len(climber.space.kept)
        room = int(np.clip(_MOST_IF_COSTLY - len(finalists.in_order(members, terms)), 1, _SMALLER_IF_COSTLY))
        members += finalists.smaller(climber, self.bic, _SMALLER_IF_CHEAP if is_cheap else room)
        listed = finalists.in_order([*members, *finalists.failures(climber)], terms)
        near = [*finalists.near_misses(climber, [self.aicc, self.bic]), *self.survivors, listed[0]]
        fitted = finalists.in_order([*self.surface.fitted(), *listed], terms)
        return Pool(
            climber.space.whole,
            listed,
            search="guided",
            passed_over=len(fitted) - len(listed),
            notes=tuple(self.notes),
            near_misses=finalists.in_order(near, terms),
            search_cost=self.surface.cost,
        )

    def _aic_may_decide(self) -> bool:
        """Not if AICc's best, which will compete, has too few rows for each parameter."""
        k = self.surface.score(self.climber.best(self.aicc)[None])[0][0]
        return self.rules.takes_aic(self.rows / float(k or 1)) and not self.among

    def _picks(self, *, every: bool) -> list[Flags]:
        """What the rules could pick by the criteria."""
        members = [self.climber.best(self.bic)]
        goals = [self.aicc, self.aic] if self._aic_may_decide() else [self.aicc]
        for goal in goals[-1:] if self.surface.is_rough else goals:
            band = finalists.picks(self.climber, goal, self.rules.delta)
            members += band if every else [band[0], band[-1]]
        return members

    def _climb(self, *, restarts: bool) -> None:
        climber = self.climber
        goals = [self.bic] if self.among else [self.bic, self.aicc]
        for goal in goals:
            climber.climb(goal, climber.best(goal))
        for goal in reversed(goals if restarts else []):
            climber.restart(goal, [climber.best(self.aicc), *climber.starts(goal, backward=goal is goals[-1])])
        if self._aic_may_decide():
            climber.climb(self.aic, climber.best(self.aic))

    def _search_the_written_terms(self) -> None:
        name, surface = listing([self.entry.name or " ".join(self.entry.formula.split())]), self.surface
        choices = int(np.count_nonzero(~self.space.curves))
        is_exact = isinstance(surface, Linearised) and surface.is_exact
        if surface.is_rough:
            cause = "stand-in"
        elif not is_exact:
            cause = "not-least-squares"
        elif (cause := self._prove()) == "proved":
            self.notes.append(statement("guided.proved", name=name, terms=self.terms))
            return
        if cause != "bound" and 2 * choices > self.rows:
            self.among = choices
            self._set_goals()
        self._climb(restarts=True)
        self.notes.append(statement(f"guided.searched.{cause}", name=name, terms=self.terms))
        if self.among:
            self.notes.append(statement("guided.extended", terms=choices, rows=self.rows))

    def _prove(self) -> str:
        """`proved`, or why not. The models that lead are left among the fitted ones."""
        surface, space, climber = self.surface, self.space, self.climber
        assert isinstance(surface, Linearised)
        columns = surface.columns.matrix.shape[1]
        if np.count_nonzero(~space.kept) > MOST_TERMS_PROVED or columns > min(_MOST_COLUMNS_PROVED, self.rows - 4):
            if space.most_subsets() > _MOST_ENUMERATED:
                return "too-many"
            self._enumerate()
            return "proved"
        self._climb(restarts=False)
        names = ["aic", "aicc", "bic"] if self.rules.takes_aic(self.rows) else ["aicc", "bic"]
        fit = surface.working(climber.best(self.bic))
        search = bounding.Bounding(space, surface.columns, fit, names, self.rules.delta)
        known = surface.fitted()
        known = known[np.isfinite(surface.score(known)[1])]
        leaks = np.zeros_like(space.kept)  # a term that fits perfectly alone does so in every model
        for term in np.flatnonzero(climber.barred).tolist():
            leaks[term] = surface.fails(space.with_term(space.kept, term))
        is_finished = search.run(known, *surface.score(known), leaks)
        survivors, leads = search.survivors()
        surface.score(survivors[leads])
        surface.cost += search.work / bounding.WORK_PER_FIT
        self.survivors = list(survivors[:_MOST_SURVIVORS])
        return "proved" if is_finished else "bound"

    def _enumerate(self) -> None:
        """Score every allowed set in bulk, and fit the best of each size."""
        members = self.space.subsets()
        fits = self.evaluator.scorer(self.space.whole)(members)
        order = np.lexsort([members.sum(axis=1), np.round(-fits.loglik, 7)])
        order = order[~fits.failures.any[order]]
        self.surface.score(members[order[np.unique(fits.k[order], return_index=True)[1]]])
        self._climb(restarts=False)  # meets any term that fits perfectly

    def _best_without_curves(self) -> Flags:
        """A curve that its stand-in favoured may not hold up, or may not be fitted at all."""
        best, curves = self.climber.best(self.aicc), self.space.curves
        straight = self.space.covered(best) & ~curves
        if not self.space.allows(straight) or self.surface.fails(straight):
            return best
        return self.climber.climb(self.aicc, straight, shunned=curves)

    def _propose(self) -> None:
        """Each round looks at the residuals that the last one left."""
        climber, possible = self.climber, pairs.possible_pairs(self.space)
        for _ in range(_PROPOSAL_ROUNDS if possible.any() else 0):
            best = climber.best(self.aicc)
            if not (new := pairs.propose(climber, best, possible)):
                break
            whole = climber.space.whole
            climber.extend(Space.of(replace(whole, blocks=(*whole.blocks, *(each.block for each in new))), self.entry))
            self.proposals += new
            self._set_goals()
            start = np.pad(best, (0, len(new)))
            climber.climb(self.aicc, start)
            climber.restart(self.aicc, islice(self._starts_with(range(len(best), len(start)), start), _PROPOSAL_STARTS))
            if not climber.best(self.aicc)[len(best) :].any():
                break
        if self.proposals:
            self._climb(restarts=False)
        entered = (climber.best(self.aicc) | climber.best(self.bic))[self.terms :]
        names = [proposal.block.term.label for proposal, flag in zip(self.proposals, entered, strict=True) if flag]
        if possible.any():
            key = "guided.interactions" if names else "guided.no-interactions"
            self.notes.append(statement(key, pairs=int(possible.sum()), names=listing(names)))

    def _starts_with(self, terms: Iterable[int], member: Flags) -> Iterator[Flags]:
        """For each interaction that no single move adds, as much of the model as is allowed beside it."""
        climber, space = self.climber, self.climber.space
        addable = space.moves(member, swaps=False).into
        for term in terms:
            if term not in addable and space.allows(least := space.with_term(space.kept, term)):
                whole = space.with_term(member, term)
                yield whole if space.allows(whole) else climber.grown(least, np.flatnonzero(member).tolist())
