"""The model that a run puts forward for deployment: the chosen one or, if that cannot be stored, the next best."""

from typing import NamedTuple

import numpy as np

from prefect_parsimony.production.fitting.benchmarks import with_benchmarks
from prefect_parsimony.production.fitting.refitting import refit
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score, Statement
from prefect_parsimony.selection.decision.choice import Decision, choose
from prefect_parsimony.selection.study import Study


class Contender(NamedTuple):
    decision: Decision
    model: StoredModel
    stand_in: Statement | None
    """Why it is not the chosen model, or cannot predict."""


def chosen_model(study: Study, decision: Decision, record: Record) -> StoredModel:
    optimism_ratio = record.explanation.flattery if record.explanation else 1.0
    stricter = record.stricter.loss if record.stricter and record.stricter.accuracy else None
    stated = stricter or record.estimate or _cv_of(decision)  # as on page one
    stored = refit(study, decision.model, str(record.chosen), stated, optimism_ratio)
    return with_benchmarks(stored, study, decision)


def contender(study: Study, decision: Decision, record: Record) -> Contender:
    name, own, chosen = str(record.chosen), _cv_of(decision), chosen_model(study, decision, record)
    if chosen.can_predict:
        return Contender(decision, chosen, None)
    names = {candidate.identity: candidate.name for candidate in reversed(record.candidates)}
    rest = _without_its_estimator(study, decision)
    while rest:
        model, cv = rest.model, _cv_of(rest)
        stored = refit(study, model, names.get(model.identity, model.name), cv)
        if stored.can_predict:
            keeps_rows = any(found.code == "keeps-rows" for found in record.findings)
            key = "stand-in.keeps-rows" if keeps_rows else "stand-in.unstorable"
            stored = with_benchmarks(stored, study, decision)
            return Contender(rest, stored, statement(key, chosen=name, serving=stored.name, loss=cv.mean, own=own.mean))
        rest = _without_its_estimator(study, rest)
    return Contender(decision, chosen, statement("stand-in.none", chosen=name))


def _cv_of(decision: Decision) -> Score:
    return Score(mean=decision.board.cv_mean[decision.chosen], se=decision.board.cv_se[decision.chosen])


def _without_its_estimator(study: Study, decision: Decision) -> Decision | None:
    """What the rules choose once every setting of the chosen estimator is out."""
    alike = np.zeros(len(decision.board.lineup), dtype=bool)
    for pool, numbers in decision.board.lineup:
        alike[numbers] = (pool.engine, pool.whole.estimator) == (decision.model.engine, decision.model.estimator)
    board = decision.board.without(alike, Failure("keeps-rows"))
    return choose(study, board) if board.eligible.any() else None
