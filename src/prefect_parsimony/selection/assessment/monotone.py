"""What the spec's directions cost: the choice is made again without them, on the same folds."""

from dataclasses import replace

from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.schema.record.monotone import Monotone
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.replays import decide_on
from prefect_parsimony.selection.study import Study


def cost_of_directions(study: Study, decision: Decision) -> Monotone | None:
    if not study.spec.monotone:
        return None
    known, board = Monotone(directions=study.spec.monotone), decision.board
    free = decide_on(replace(study, searches=study.free_searches), study.sample, study.folds, board.searched)
    if free is None:
        return known
    own, other = board.losses(decision.chosen), free.board.losses(free.chosen)
    cost, loss = score_of(own - other, study.folds.sizes), score_of(other, study.folds.sizes)
    return known.model_copy(update={"free": free.model.name, "free_loss": loss, "cost": cost})
