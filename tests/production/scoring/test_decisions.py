"""With costs, every destination gets a decision."""

import pandas as pd
import pytest
from scoring_jobs import Job, customers


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    training = customers().assign(y=lambda table: (table.y > 53).astype(int))
    keys = {"by": "region", "candidates": [{"formula": "y ~ a"}], "costs": {"false_positive": 1, "false_negative": 4}}
    return Job.fitted(tmp_path_factory.mktemp("job"), training, **keys)


@pytest.mark.parametrize("destination", ["sqlite:///scores.db", "scores.csv", "scores.parquet"])
def test_scored_rows_have_a_decision_unless_they_have_no_prediction(job, destination, tmp_path):
    job, new = job.to(destination, tmp_path, **({"table": "scores"} if ":" in destination else {})), customers(200, 1)
    new.loc[0, "region"] = "east"
    for _ in range(2):
        job.score(new)
    scores = job.scores().astype({"id": int}).sort_values("id")
    assert pd.isna(scores.decision.iloc[0])
    assert scores.decision[1:].tolist() == (scores.prediction[1:] > 0.2).tolist()
