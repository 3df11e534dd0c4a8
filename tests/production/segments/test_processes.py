"""Segments in worker processes."""

import pandas as pd
import pytest
from stores import table

from prefect_parsimony import fit
from prefect_parsimony.production.segments import selecting
from prefect_parsimony.production.segments.workers import SegmentWorkers

SPEC = {"response": "y", "by": "store", "assess": False, "candidates": [{"formula": "y ~ x"}, {"formula": "y ~ 1"}]}


def test_a_worker_gives_the_same_records_and_a_lost_one_loses_nothing(monkeypatch):
    frame = table(*"abcdef")
    frame = frame.assign(x=frame.x.astype(object).mask(frame.index == 9, "oops"))
    here, workers, answers = fit(SPEC, frame), SegmentWorkers(selecting.__name__), []
    workers.expect(1e9)
    workers._started.result()
    call = workers.call
    monkeypatch.setattr(workers, "_last_used", float("inf"))
    monkeypatch.setattr(workers, "call", lambda *work: answers.append(call(*work)) or answers[-1])
    monkeypatch.setattr(selecting, "WORKERS", workers)
    shared = fit(SPEC, frame)
    assert answers and all(answers)
    workers._pool.shutdown()
    for model in (shared, fit(SPEC, frame)):
        assert model.record.segments.entries == here.record.segments.entries
        for label in here.record.segments.labels:
            now, before = (each.record.segments.record(label).model_dump(exclude={"run"}) for each in (model, here))
            assert now == before
        rows = pd.DataFrame({"store": here.labels, "x": 1.0})
        assert model.predict(rows).tolist() == pytest.approx(here.predict(rows).tolist())
    assert answers[-1] is None
