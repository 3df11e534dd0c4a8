"""`select`: the whole job in this process, with no server and no file written."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import PathLike
from typing import Any

import pandas as pd

from prefect_parsimony import stages
from prefect_parsimony.record import Record, Run
from prefect_parsimony.spec import Spec

_MOST_THREADS = 8  # each holds a design matrix


def select(
    spec: Spec | Mapping[str, Any] | str | PathLike[str],
    data: pd.DataFrame | str | PathLike[str] | None = None,
    *,
    schema: Any = None,
) -> Record:
    """Choose among the spec's candidates.

    `data` takes the place of the spec's source, and `schema` is a pandera schema that the table must also meet.
    Raises `Refused` for a broken red line, and another `ParsimonyError` for an unusable spec or unreadable data.
    """
    return work(Spec.load(spec), data, schema)[2]


def work(spec: Spec, data: Any, schema: Any = None) -> tuple[stages.Study, stages.Decision, Record]:
    run = Run.begin()
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    with stages.one_blas_thread():
        try:
            study = stages.validate(spec, stages.read(spec, data, schema), schema)
            lineup = stages.line_up(study)
            validate = partial(stages.cross_validate, study)
            scoring = threads.map(partial(stages.score, study), stages.criteria_batches(study, lineup))
            losses, fits = list(threads.map(validate, stages.cv_batches(study, lineup))), list(scoring)
            while more := stages.shortlist_batches(study, lineup, fits, losses):
                losses += threads.map(validate, more)
            decision = stages.decide(study, stages.confirm(study, lineup, fits, losses))
            replays = list(threads.map(partial(stages.replay, study), stages.plan_replays(study, lineup)))
            replays += threads.map(partial(stages.replay, study), stages.further_replays(study, decision, replays))
            record = stages.build_record(study, decision, stages.assess(study, decision, replays))
        finally:
            threads.shutdown(cancel_futures=True)
    return study, decision, record.model_copy(update={"run": run})
