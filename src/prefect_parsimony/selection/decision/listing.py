"""The candidates as the record lists them, each loser with the reason it lost."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.evaluation.scores import as_number
from prefect_parsimony.schema.formula.tokens import quote
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record.basics import Finding, Score
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.selection.criteria import band_of
from prefect_parsimony.selection.decision.choice import Decision, rank
from prefect_parsimony.selection.decision.reasons import why_lost
from prefect_parsimony.selection.decision.rules import ByCriteria
from prefect_parsimony.selection.decision.scoreboard import Scoreboard
from prefect_parsimony.selection.study import Study

_LEADING_BY_CRITERION = 200
_LEADING_BY_CV = 50
_WHOLE_UP_TO = 300
_FAILED_SHOWN = 20


def leading(scores: Floats, count: int) -> Ints:
    """The positions of the lowest finite scores, in order."""
    cutoff = np.partition(scores, count - 1)[count - 1] if count < len(scores) else np.nan
    near = np.flatnonzero(scores <= cutoff if np.isfinite(cutoff) else np.isfinite(scores))
    return near[np.argsort(scores[near], kind="stable")][:count]


def shown_candidates(board: Scoreboard, decision: Decision | None) -> dict[int, str]:
    """The numbers of the candidates that the record lists, with a unique name each. A search's come best first."""
    ranking = decision and decision.by_criteria
    scores = ranking.criteria.delta if ranking else board.cv_mean
    marked = [decision.chosen, decision.by_cv.leader, *decision.picks.values()] if decision else []
    shown: list[int] = []
    for pool, at in board.lineup:
        members = np.arange(len(pool))
        if pool.search == "subsets":
            if len(pool) > _WHOLE_UP_TO:
                picks = [number - at.start for number in marked if at.start <= number < at.stop]
                members = np.union1d(_notable(board, scores, at), picks).astype(int)
            members = members[np.argsort(scores[at][members], kind="stable")]
        shown += (at.start + members).tolist()
    return dict(zip(shown, unique(board.lineup.model(number).name for number in shown), strict=True))


def _notable(board: Scoreboard, scores: Floats, at: slice) -> Ints:
    own, (size, sizes) = scores[at], pd.factorize(board.size[at], sort=True)
    best = np.full(len(sizes), np.inf)
    np.fmin.at(best, size, own)
    best_of_size = np.flatnonzero(own == best[size])
    return np.concatenate(
        [
            leading(own, _LEADING_BY_CRITERION),
            leading(board.cv_mean[at], _LEADING_BY_CV),
            best_of_size[np.unique(size[best_of_size], return_index=True)[1]],
            np.flatnonzero(board.fits.failures.any[at])[:_FAILED_SHOWN],
        ]
    )


def unique(names: Iterable[str]) -> list[str]:
    names = list(names)
    taken, seen, result = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def names_of(board: Scoreboard, flags: Flags) -> str:
    numbers = np.flatnonzero(flags)
    return listing((board.lineup.model(int(number)).name for number in numbers[:4]), 4, total=len(numbers))


def failure_findings(board: Scoreboard) -> Iterator[Finding]:
    """One per cause."""
    failures = board.fits.failures
    for position, cause in enumerate(failures.causes[:_FAILED_SHOWN]):
        yield finding("warning", cause.key, names=names_of(board, failures.index == position), **cause.facts)


def separation_findings(decision: Decision) -> Iterator[Finding]:
    board = decision.board
    if board.fits.separated[decision.chosen]:
        yield finding("warning", "separation.chosen")
    if (separated := board.fits.separated & ~board.fits.failures.any).any():
        yield finding("note", "separation.penalised", names=names_of(board, separated))
    if board.separated.any():
        yield finding("note", "separated-fold.note", names=names_of(board, board.separated))


def _described(study: Study, board: Scoreboard, number: int, name: str) -> Candidate:
    """A failed candidate whole, and any other without its scores."""
    model, cause = board.lineup.model(number), board.fits.failures.of(number)
    return Candidate(
        name=name,
        status="failed" if cause else "cv_only",
        identity=model.identity,
        formula=f"{quote(study.spec.response)} ~ {model.right_side}",
        family=model.family,
        link=model.link,
        estimator=model.estimator,
        params=model.params,
        role="benchmark" if model.is_benchmark else None,
        parts=[part.name for part in model.parts],
        shares=list(model.shares),
        k=as_number(board.fits.k[number]),
        failure=cause.code if cause else None,
        reason=statement(cause.key, names=name, **cause.facts) if cause else None,
    )


def failed_candidates(study: Study, board: Scoreboard) -> list[Candidate]:
    failed = board.fits.failures.any
    return [
        _described(study, board, number, name)
        for number, name in shown_candidates(board, None).items()
        if failed[number]
    ]


def with_criteria(candidate: Candidate, ranking: ByCriteria, number: int, weighs: bool = True) -> Candidate:
    scores = ranking.criteria
    return candidate.model_copy(
        update={
            "status": "ranked",
            "aic": float(scores.aic[number]),
            "aicc": float(scores.aicc[number]),
            "bic": float(scores.bic[number]),
            "delta": float(scores.delta[number]),
            "band": band_of(float(scores.delta[number]), ranking.cutoff),
            "weight": float(scores.weight[number]) if weighs else None,
            "bic_weight": float(scores.bic_weight[number]) if weighs else None,
            "in_delta_band": bool(ranking.inside[number]),
        }
    )


def candidates(study: Study, decision: Decision, names: dict[int, str]) -> list[Candidate]:
    board, by_cv, padded = decision.board, decision.by_cv, padding(decision, names)
    ranked, bases = board.ranked, board.fits.bases
    rankings = (
        [rank(study, board, ranked, basis) for basis in range(len(bases))] if len(bases) > 1 else [decision.by_criteria]
    )

    def entry(number: int, name: str) -> Candidate:
        candidate = _described(study, board, number, name)
        if candidate.failure:
            return candidate
        scored, loglik = np.isfinite(board.cv_mean[number]), None
        if ranked[number] and (ranking := rankings[board.fits.basis[number]]):
            candidate, loglik = (
                with_criteria(candidate, ranking, number, board.weighs),
                float(board.fits.loglik[number]),
            )
        return candidate.model_copy(
            update={
                "loglik": loglik,
                "separated": bool(board.fits.separated[number]),
                "apart": loglik is not None and not decision.ranked[number],
                "cv": Score(mean=board.cv_mean[number], se=board.cv_se[number]) if scored else None,
                "gap": Score(mean=by_cv.gap[number], se=by_cv.gap_se[number]) if scored else None,
                "optimism": float(board.optimism[number])
                if scored and board.optimism is not None and board.optimism[number]
                else None,
                "in_one_se_band": bool(by_cv.inside[number]),
                "padding_of": names[padded[number]] if number in padded else None,
                "refitted": number in decision.refitted,
                "reason": None if number == decision.chosen else why_lost(decision, number, study.spec.keep),
            }
        )

    return [entry(number, name) for number, name in names.items()]


def padding(decision: Decision, names: dict[int, str]) -> dict[int, int]:
    """Candidates inside the delta band that only add terms to a better one, and that better one."""
    ranking, k = decision.by_criteria, decision.board.fits.k
    if ranking is None:
        return {}
    delta = ranking.criteria.delta
    band = sorted((number for number in names if ranking.inside[number]), key=delta.__getitem__)[:_WHOLE_UP_TO]
    models = {number: decision.board.lineup.model(number) for number in band}
    padded = {}
    for position, number in enumerate(band):
        for better in band[:position]:
            if k[better] < k[number] and models[number].extends(models[better]):
                padded[number] = better
                break
    return padded
