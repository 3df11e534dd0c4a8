"""A model of a censored time in production."""

import numpy as np
import pandas as pd
import pytest
from follow_ups import cohort, spec_of
from pytest import approx
from scoring_jobs import Job
from worlds import succeed

from prefect_parsimony import DataError, fit
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.monitoring.outcomes import KnownOutcomes
from prefect_parsimony.production.monitoring.performance import VersionPerformance
from prefect_parsimony.production.monitoring.promise import Promise
from prefect_parsimony.production.review.previous import Previous

pytestmark = pytest.mark.filterwarnings("ignore:Rows lie far outside")
SPEC = spec_of("time ~ a + b", data={"id": "id"})
TRAINING = cohort(800)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return Job.fitted(tmp_path_factory.mktemp("censored"), TRAINING, **SPEC)


def holds(first, second, **keys):
    record, succession = succeed(SPEC, first)
    previous = Previous(record, StoredModel.from_files(succession.serving.files()))
    return [hold.key for hold in succeed(SPEC | keys, second, previous)[1].incumbent.holds]


def test_a_month_with_its_status_reversed_or_other_times_is_held_and_a_short_follow_up_is_not():
    strong = cohort(800, effect=2)
    recent, reversed_ = (
        cohort(300, seed=1, until=5, effect=2),
        cohort(300, seed=1, effect=2).eval("status = 1 - status"),
    )
    assert holds(strong, pd.concat([strong, recent])) == []
    assert holds(strong, pd.concat([strong, reversed_])) == ["held.no-model"]
    assert holds(strong, strong.eval("time = time * 7")) == ["held.risk"]
    assert holds(strong, strong, risk_at=[8]) == ["held.risk-at"]


def test_evaluate_measures_the_times_that_the_follow_up_reaches(job):
    whole = job.model.evaluate(cohort(1_000, seed=1))
    promised = job.model.record.explanation.accuracy.survival
    assert whole.low["concordance"] < promised.concordance + 0.02 < whole.high["concordance"] + 0.04
    assert whole.low["calibration_slope"] < 1 < whole.high["calibration_slope"]
    with pytest.warns(UserWarning, match=r"only the risks by 3\.5 were measured"):
        short = job.model.evaluate(cohort(1_000, seed=1, until=5))
    assert short.estimate["brier"] == approx(promised.times[0].brier, rel=0.15)
    with pytest.raises(DataError, match="No row was followed until 3"):
        job.model.evaluate(cohort(seed=1, until=2))
    with pytest.raises(DataError, match="need the status"):
        job.model.evaluate(TRAINING.drop(columns="status"))


def test_monitoring_waits_for_follow_up_and_finds_a_model_that_got_worse(job):
    new = [cohort(500, seed) for seed in (1, 2)]
    for batch in new:
        job.score(batch[["id", "a", "b"]])
    scores = job.scores()
    assert scores["risk_8"].to_numpy() == approx(job.model.predict_frame(pd.concat(new))["risk_8"].to_numpy())

    def looked(*outcomes):
        known = KnownOutcomes.read(job.spec, job.model, pd.concat(outcomes)[["id", "time", "status"]])
        joined = known.joined(scores)
        if not (found := known.of_version(joined, job.model.document, joined.id.str[0].astype(int).to_numpy() - 1)):
            return None
        comparisons = VersionPerformance(found, Promise.of(job.model, found.rows), 0.9).comparisons()
        return (
            len(found.rows),
            found.rows.target.risk_at,
            {cause for cause, each in comparisons.items() if each.is_worse},
        )

    assert looked(*new) == (1_000, (3.5, 8, 15), set())
    assert looked(new[0], cohort(500, 2, until=5)) == (1_000, (3.5,), set())
    assert looked(new[0], cohort(500, 2, until=1)) == (500, (3.5, 8, 15), set())
    assert looked(cohort(500, 1, until=1)) is None
    assert "loss" in looked(*(cohort(500, seed, effect=-0.5) for seed in (1, 2)))[2]
    assert "calibration" in looked(*(batch.eval("time = time * 2.5") for batch in new))[2]


def test_each_segment_predicts_by_the_same_times():
    frame = TRAINING.assign(side=np.where(TRAINING.b > 0, "left", "right"))
    model = fit(spec_of("time ~ a", by="side"), frame)
    risks, left = model.predict_frame(frame), frame.side == "left"
    assert list(risks) == ["prediction", "risk_3.5", "risk_8", "risk_15"]
    assert risks[left].to_numpy() == approx(fit(spec_of("time ~ a"), frame[left]).predict_frame(frame[left]).to_numpy())
