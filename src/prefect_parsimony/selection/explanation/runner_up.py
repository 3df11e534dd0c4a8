"""What the runner-up has that the chosen model lacks, and the reverse."""

import re
from collections.abc import Mapping

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import likeness
from prefect_parsimony.schema.record.explanation import RunnerUp
from prefect_parsimony.selection.decision.choice import Decision


def runner_up(decision: Decision, names: Mapping[int, str]) -> RunnerUp | None:
    """The best other candidate by the score that decided. A step of a path with the same terms is the same choice."""
    board, chosen, ranking = decision.board, decision.model, decision.by_criteria
    scores = board.compared
    if ranking and decision.rule in ("both_bands", "delta", "bic"):
        scores = ranking.criteria.bic_delta if decision.rule == "bic" else ranking.criteria.delta
    others = [number for number in names if number != decision.chosen and not board.benchmark[number]]
    numbers = np.array(others, dtype=int)
    for number in numbers[np.lexsort((board.compared[numbers], scores[numbers]))]:
        model = board.lineup.model(int(number))
        if np.isfinite([scores[number], board.compared[number]]).any() and likeness(model) != likeness(chosen):
            own, theirs = _terms(chosen), _terms(model)
            return RunnerUp(
                name=names[number],
                only_chosen=[label for key, label in own.items() if key not in theirs],
                only_runner_up=[label for key, label in theirs.items() if key not in own],
                shared=[label for key, label in own.items() if key in theirs],
            )
    return None


def _terms(model: Model) -> dict[str, str]:
    """By key. Random terms and a zero part follow the fixed terms in a formula, and have a bar."""
    if model.parts:
        return {key: label for part in model.parts for key, label in _terms(part).items()}
    left = model.terms
    rest = model.right_side.removeprefix("0 + ").removeprefix(" + ".join(left)).lstrip("01 +")
    others = re.split(r"(?<=\)) \+ (?=\()", rest) if "|" in rest else []
    fixed = {block.term.key: block.term.label for block in model.blocks if block.term.label in left}
    return fixed | {term: term for term in others}
