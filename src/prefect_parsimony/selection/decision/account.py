"""The decision as the record tells it: the steps with their numbers, the search, and what was found on the way."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.keeping import lacking
from prefect_parsimony.engines.protocols import HasFamily
from prefect_parsimony.schema import messages
from prefect_parsimony.schema.checks import FIT_CHECKS
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding, Level, Score
from prefect_parsimony.schema.record.choice import BicStep, ChoiceStep, DeltaStep, OneSeStep, PairedStep, Search, Steps
from prefect_parsimony.schema.record.trust import ConfidenceSet
from prefect_parsimony.selection.decision import assumptions, listing
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.rivals import rivals_of
from prefect_parsimony.selection.decision.rules import ByCriteria
from prefect_parsimony.selection.study import Study

_RIVALS_NAMED = 10


def criteria_steps(
    ranking: ByCriteria | None,
    names: Mapping[int, str],
    choice: ChoiceStep,
    equal_priors: bool = True,
    weighs: bool = True,
) -> Steps:
    if ranking is None:
        return Steps(choice=choice)
    criteria, best, inside = ranking.criteria, ranking.best, int(ranking.inside.sum())
    return Steps(
        switch=criteria.switch,
        delta=DeltaStep(best=names[best], best_value=criteria.value[best], cutoff=ranking.cutoff, inside=inside),
        bic=BicStep(weight=criteria.bic_weight[ranking.bic] if weighs else None, equal_priors=equal_priors),
        choice=choice,
    )


def steps(study: Study, decision: Decision, names: dict[int, str], confidence: ConfidenceSet | None = None) -> Steps:
    board, ranking, by_cv = decision.board, decision.by_criteria, decision.by_cv
    leader, paired = by_cv.leader, by_cv.paired_se
    members = [number for number, name in names.items() if confidence and name in confidence.members]
    rivals = rivals_of(study, decision, members)
    listed = sorted((number for number in names if rivals.competed[number]), key=board.size.__getitem__)
    choice = ChoiceStep(
        goal=study.spec.goal,
        rule=decision.rule,
        because=decision.because,
        criteria_bind=decision.criteria_valid,
        inside_both=int((ranking.inside & by_cv.inside).sum()) if ranking else 0,
        rivals=int(rivals.competed.sum()) + rivals.passed_over,
        rival_names=[names[number] for number in listed[:_RIVALS_NAMED]],
        dissent={rule: names[pick] for rule, pick in decision.picks.items() if pick != decision.chosen},
    )
    one_se = OneSeStep(
        leader=names[leader],
        loss=board.compared[leader],
        se=board.cv_se[leader],
        limit=by_cv.limit,
        inside=int(by_cv.inside.sum()),
    )
    paired_se = PairedStep(gap=Score(mean=by_cv.gap[paired], se=by_cv.gap_se[paired]), inside=int(by_cv.paired.sum()))
    equal_priors = ranking is None or bool(np.ptp(board.prior[decision.ranked]) == 0)
    by_criteria = criteria_steps(ranking, names, choice, equal_priors, board.weighs)
    return by_criteria.model_copy(update={"one_se": one_se, "paired_se": paired_se})


def search(decision: Decision) -> Search:
    board, pools = decision.board, decision.board.lineup.pools
    failed = board.fits.failures.any
    return Search(
        evaluated=len(board.lineup) + sum(pool.passed_over for pool in pools),
        candidates=len(board.lineup),
        failed=int(failed.sum()),
        cross_validated=int(np.isfinite(board.cv_mean).sum()),
        screened=bool((~board.tried & ~failed).any()),
        kinds=list(dict.fromkeys(pool.search for pool in pools if pool.search)),
        notes=[note for pool in pools for note in pool.notes],
    )


def importance(decision: Decision) -> dict[str, float | None]:
    """Each term's share of the Akaike weight, or None if all its models fail.

    The weight is that of the subset searches' candidates or, without such a search, of the listed ones.
    """
    if decision.by_criteria is None or decision.board.fits.separated[decision.by_cv.paired_se]:
        return {}  # weights that leave out the best models would mislead
    delta = np.nan_to_num(decision.by_criteria.criteria.delta, nan=np.inf, posinf=np.inf)
    if not (searches := [(pool, at) for pool, at in decision.board.lineup if pool.search == "subsets"]):
        return _importance_in_list(decision, delta)
    if np.isinf(best := min(delta[at].min() for _, at in searches)):
        return {}
    sums, total, known = dict[str, float](), 0.0, set[str]()
    for pool, at in searches:
        weights = np.exp((best - delta[at]) / 2)
        total += weights.sum()
        works = np.isfinite(delta[at])
        known.update(term for term, has in zip(pool.whole.terms, pool.members.T, strict=True) if works @ has)
        matters = np.flatnonzero(weights)
        for term, weight in zip(
            pool.whole.terms, np.einsum("m,mt->t", weights[matters], pool.members[matters]), strict=True
        ):
            sums[term] = sums.get(term, 0.0) + weight
    return {term: min(float(weight / total), 1.0) if term in known else None for term, weight in sums.items()}


def _importance_in_list(decision: Decision, delta: Floats) -> dict[str, float | None]:
    """Nothing where no term tells some candidates from others, or each has terms of its own alone, as in a grid."""
    board = decision.board
    if not board.weighs:
        return {}
    numbers = np.flatnonzero(np.isfinite(delta) & ~board.benchmark)
    weights = np.exp((delta[numbers].min(initial=np.inf) - delta[numbers]) / 2)
    labels, holders = dict[str, str](), dict[str, list[float]]()
    for number, weight in zip(numbers.tolist(), weights, strict=True):
        for block in board.lineup.model(number).blocks:
            holders.setdefault(labels.setdefault(block.term.key, block.term.label), []).append(weight)
    if not any(1 < len(own) < len(numbers) for own in holders.values()):
        return {}
    return {term: min(float(sum(own) / weights.sum()), 1.0) for term, own in holders.items()}


def findings(study: Study, decision: Decision, names: dict[int, str]) -> Iterator[Finding]:
    board = decision.board
    yield from decision.doubts
    if not any(found.code == "overdispersion" for found in decision.doubts):
        yield from assumptions.overdispersion_of(decision.model, names[decision.chosen], study.sample)
    yield from listing.failure_findings(board)
    if (aliased := board.fits.aliased & ~board.fits.failures.any).any():
        model = board.lineup.model(decision.chosen if aliased[decision.chosen] else int(aliased.argmax()))
        each = model.fit(study.sample).aliased()
        columns = messages.listing(each)
        # Columns with the same gaps repeat a flag, which does no harm.
        only_flags = all(name.startswith("is.na(") or name.endswith("[(missing)]") for name in each)
        level: Level = "warning" if aliased[decision.chosen] and not only_flags else "note"
        yield finding(level, "aliased", names=listing.names_of(board, aliased), example=model.name, columns=columns)
    if decision.by_criteria and (others := board.ranked & ~decision.ranked).any():
        best = board.lineup.model(decision.by_criteria.best).name
        yield finding("note", "criteria-apart", names=listing.names_of(board, others), best=best)
    if board.benchmark.any():
        yield from _against_benchmarks(study, decision, names)
    yield from _of_kept_terms(study, decision, names[decision.chosen])
    yield from listing.separation_findings(decision)
    if (counts := search(decision)).screened:
        yield finding("note", "screened", candidates=counts.candidates, validated=counts.cross_validated)
    if dissent := [names[pick] for pick in decision.picks.values() if pick != decision.chosen]:
        apart = decision.because == "bands_apart" and decision.ranked[decision.chosen]
        key = "rules-disagree.bands" if apart else "rules-disagree"
        yield finding(
            "warning" if apart else "note", key, names=messages.listing(dissent), chosen=names[decision.chosen]
        )
    if padded := listing.padding(decision, names):
        yield finding("note", "useless-term", names=messages.listing(map(names.__getitem__, padded), 4))


def _of_kept_terms(study: Study, decision: Decision, chosen: str) -> Iterator[Finding]:
    entries, board = study.spec.candidates, decision.board
    if absent := lacking(decision.model, dict.fromkeys(name for entry in entries for name in entry.keep)):
        yield finding("warning", "kept-term", name=chosen, terms=messages.listing(absent))
    if (barred := board.benchmark & np.array([entry.role != "benchmark" for entry in entries])[board.entry]).any():
        yield finding("note", "kept-term.barred", names=listing.names_of(board, barred))


def _against_benchmarks(study: Study, decision: Decision, names: dict[int, str]) -> Iterator[Finding]:
    board = decision.board
    gap, gap_se = board.gaps(decision.chosen)
    reach = special.stdtrit(study.folds.count - 1, 0.975)
    if (ahead := board.benchmark & (gap < -reach * gap_se)).any():
        best = int(np.argmin(np.where(ahead, gap, np.inf)))
        name, lead = names.get(best) or board.lineup.model(best).name, float(-gap[best])
        if study.loss.needs == "mean":
            yield finding("warning", "benchmark-ahead", name=name, share=lead / float(board.compared[decision.chosen]))
        else:  # a log score has no zero, so it has no shares either
            yield finding("warning", "benchmark-ahead.gap", name=name, gap=lead)


def checked(study: Study, decision: Decision) -> set[str]:
    codes = {*FIT_CHECKS, "post-selection", "cv-failed", "aliased", "separated-fold", "screened", "rules-disagree"}
    if decision.board.benchmark.any():
        codes.add("benchmark-ahead")
    if study.spec.keep or any(entry.keep for entry in study.spec.candidates):
        codes.add("kept-term")
    if ranking := decision.by_criteria:
        codes.add("useless-term")
        if study.sample.time is not None:
            codes.add("dependent-rows")
    tested = [decision.model, *([decision.board.lineup.model(ranking.best)] if ranking else [])]
    if any(HasFamily.of(model.engine).fixed_variance(model, study.sample) for model in tested):
        codes.add("overdispersion")
    return codes
