"""What every engine must do. Each has cases in references/ENGINE.json, which references/regenerate makes with R."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jobs import codes, table, with_classes
from pytest import approx

from prefect_parsimony import DataError, Refused, Spec, fit, load_model, select
from prefect_parsimony.data.targets.classes import indicators
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Engine
from prefect_parsimony.engines.mixed import fitting as mixed
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import FitsSeries
from prefect_parsimony.engines.registry import BUILT_IN
from prefect_parsimony.engines.sklearn.sql import LINEAR_ESTIMATORS
from prefect_parsimony.engines.sql import WritesSql
from prefect_parsimony.engines.survival import engine as survival
from prefect_parsimony.engines.survival import penalised as penalised_cox
from prefect_parsimony.evaluation.scores import Losses, OutOfFold
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.scoring import score_candidates
from prefect_parsimony.selection.work.runners import Runner

CASES = {
    f"{engine}-{name}": case | {"engine": engine}
    for engine in BUILT_IN
    if engine not in ("pooled", "structural", "pretrained")  # R has no such models
    for name, case in json.loads(Path(__file__).with_name("references").joinpath(f"{engine}.json").read_text()).items()
}
ONE_EACH = {case["engine"]: name for name, case in reversed(CASES.items())}


def pytest_generate_tests(metafunc):
    """An engine's cases share its fold loop, so one of them serves for the tests of that."""
    metafunc.parametrize("name", ONE_EACH.values() if "fold_loop" in metafunc.function.__name__ else CASES)


def job(name):
    case = CASES[name]
    entries = [*case.get("beside", []), case["entry"]]
    response = entries[0].get("formula", "").partition("~")[0].strip()
    cv = {"column": "fold", "loss": "log_loss" if "classes" in case else "squared_error"}
    spec = {"response": response, "candidates": entries, "assess": False, "cv": cv} | case.get("keys", {})
    return spec, rows_of(name)[: case["rows"]]


def horizon_of(name):
    """Only the case of a series has one."""
    return CASES[name].get("keys", {}).get("horizon", 0)


def rows_of(name):
    """For a series, with the block that follows."""
    case = CASES[name]
    return with_classes(table(case["rows"] + horizon_of(name))).assign(**case.get("columns", {}))


def served(name, model, frame):
    """Per row its prediction, or its probability of each class or by each time. For a series, the last block's."""
    if horizon := horizon_of(name):
        return model.forecast(frame[-horizon:].drop(columns=job(name)[0]["response"]))["prediction"].to_numpy()
    if classes := CASES[name].get("classes"):
        return model.predict_frame(frame)[[f"p_{label}" for label in classes]].to_numpy()
    if times := CASES[name].get("keys", {}).get("risk_at"):
        return model.predict_frame(frame)[[f"risk_{time}" for time in times]].to_numpy()
    return model.predict(frame).to_numpy()


def numbers(*values):
    return {position: value for position, value in enumerate(values) if value is not None}


@cache
def fitted(name):
    return fit(*job(name))


@cache
def study_and_pool(name):
    spec, frame = job(name)
    study = prepare(Spec.load(spec), frame)
    return study, score_candidates(study, Runner()).lineup.pools[-1]


@pytest.fixture
def lined_up(name, request):
    """A study remembers its fits, so a test that patches an engine gets one of its own."""
    make = study_and_pool.__wrapped__ if "monkeypatch" in request.fixturenames else study_and_pool
    with one_blas_thread():
        yield make(name)


def test_the_r_reference_holds(name):
    case, model = CASES[name], fitted(name)
    candidate, tolerance = model.record.candidates[-1], case["tolerance"]
    assert model.document.engine == case["engine"]
    assert numbers(candidate.k, candidate.loglik) == approx(numbers(case.get("k"), case.get("loglik")), rel=tolerance)
    assert [candidate.cv.mean, candidate.cv.se] == approx(case["cv"], rel=10 * tolerance)
    predicted = served(name, model, rows_of(name))[: horizon_of(name) or 3]
    assert predicted.T.ravel().tolist() == approx(case["predictions"], rel=10 * tolerance)


def test_the_fast_path_equals_refitting(name, lined_up):
    (study, pool), tolerance = lined_up, CASES[name]["tolerance"]
    fast, plain = study.evaluator.score(pool), refitting.score(pool, study.sample)
    np.testing.assert_allclose([fast.k, fast.loglik], [plain.k, plain.loglik], rtol=tolerance)
    assert fast.bases == plain.bases
    predicted = refitting.out_of_fold(pool.model(0), study.sample, study.folds).predicted
    losses = study.loss.by_fold(study.folds, study.sample, predicted)
    np.testing.assert_allclose(study.evaluator.fold_losses(pool).folds[0], losses, rtol=tolerance)
    own = pool.engine.out_of_fold(pool.model(0), study.sample, study.folds).predicted
    np.testing.assert_allclose(own, predicted, rtol=10 * tolerance)


def test_storing_and_restoring_changes_no_prediction(name, lined_up, tmp_path):
    study, pool = lined_up
    fitted(name).save(tmp_path)
    sample, horizon = study.sample, horizon_of(name)
    model = pool.engine.final_fit(pool.model(0), sample)
    if horizon:
        with one_blas_thread():
            sample = prepare(study.spec, rows_of(name)).sample.take(slice(-horizon, None))
    in_memory = model.forecast(sample).mean
    np.testing.assert_allclose(served(name, load_model(tmp_path), rows_of(name)), in_memory, rtol=1e-9)


def test_sql_equals_predict_or_is_refused(name, database):
    model = fitted(name)
    is_opaque = CASES[name]["entry"].get("estimator") not in (None, *LINEAR_ESTIMATORS)
    if is_opaque or horizon_of(name) or not isinstance(model.document.model().engine, WritesSql):
        with pytest.raises(DataError, match="There is no SQL"):
            model.to_sql("rows", dialect=database.dialect)
    else:
        rows = rows_of(name)[:40]
        far = rows.assign(x=3 * rows.x, z=rows.z.mask(rows.z > 1))
        assert database.agrees(model, pd.concat([rows, far], ignore_index=True))[: len(rows)].notna().all()


def test_the_stamp_is_the_fit_s_own(name, lined_up):
    study, pool = lined_up
    whole = study.sample
    for sample in (whole, whole.take(slice(1, None)), replace(whole, y=whole.y[::-1].copy())):
        assert pool.model(0).fit(sample).stamp == sample.stamp()
    assert list(study.evaluator.fold_losses(pool).stamps) == [whole.stamp()]


def test_a_distribution_gives_the_likelihood_and_holds_its_share_of_the_rows(name, lined_up):
    study, pool = lined_up
    model, sample = pool.model(0).fit(study.sample), study.sample
    assert (model.likelihood is None) == (pool.engine.likelihood_kind(pool.whole, weighted=False) is None)
    if isinstance(pool.engine, FitsSeries):  # it predicts only what follows its rows
        return
    prediction = model.predict(sample)
    are_independent = not any(block.grouping for block in pool.whole.other_blocks)
    if prediction.log_density and model.likelihood and are_independent:
        assert prediction.log_density().sum() == approx(model.likelihood.loglik)
    if prediction.quantile:
        median = prediction.quantile(0.5)
        assert np.mean(sample.y < median) - 0.15 < 0.5 < np.mean(sample.y <= median) + 0.15


def test_units_and_the_order_of_columns_change_nothing(name):
    spec, frame = job(name)[0], rows_of(name)
    other = frame.assign(x=1e6 * frame.x + 2e6, z=frame.z / 1e4)[frame.columns[::-1]]
    before, after, tolerance = fitted(name), fit(spec, other[: CASES[name]["rows"]]), CASES[name]["tolerance"]
    was, now = before.record.candidates[-1], after.record.candidates[-1]
    assert numbers(now.k, now.loglik, now.cv.mean) == approx(numbers(was.k, was.loglik, was.cv.mean), rel=tolerance)
    np.testing.assert_allclose(served(name, after, other), served(name, before, frame), rtol=10 * tolerance)


def test_a_fold_loop_whose_fit_drops_a_row_is_refused(name, lined_up, monkeypatch):
    """Arrays that fit all folds together keep every row, so the fault lies in the fits that are made one by one."""
    study, pool = lined_up
    spec, frame = job(name)
    owner, method = (mixed, "solve") if pool.engine.name == "mixed" else (Model, "fit")
    dropped = []

    def dropping(honest, model, sample, **options):
        if len(sample) == len(study.sample) or model.is_constant:
            return honest(model, sample, **options)
        dropped.append(model.engine.name)
        return honest(model, sample.take(slice(1, None)), **options | ({"start": None} if owner is mixed else {}))

    # The models of a censored time also share a design in each fold.
    for place, called in ((owner, method), (survival, "TimeRegression"), (penalised_cox, "StandardisedCox")):
        honest = getattr(place, called)
        monkeypatch.setattr(place, called, lambda *given, honest=honest, **named: dropping(honest, *given, **named))
    fresh = replace(study.folds, remembered={})
    own = pool.model(0).out_of_fold(study.sample, fresh)
    assert own.stamp is not None
    assert (own.stamp != study.sample.stamp()) == bool(dropped)
    assert dropped or pool.engine.name != "mixed"
    if dropped:
        with pytest.raises(Refused) as caught:
            select(spec, frame)
        assert "same-rows" in codes(caught.value.record, "refusal")


@pytest.mark.parametrize("path", ["out_of_fold", "fold_losses"])
def test_an_engine_s_own_fold_loop_that_bears_no_stamp_does_not_count(name, lined_up, monkeypatch, path):
    study, pool = lined_up
    honest, shape = study.evaluator.fold_losses(pool), study.folds.sizes.shape
    leaked = OutOfFold(indicators(study.sample)[None] if study.sample.target.classes else study.sample.observed[None])
    flawless = replace(Losses.empty(len(pool), shape), folds=np.zeros((len(pool), *shape)))
    monkeypatch.setattr(type(pool.engine), "out_of_fold", lambda *_: leaked)
    own = Engine.fold_losses if path == "out_of_fold" else lambda *_: flawless
    monkeypatch.setattr(type(pool.engine), "fold_losses", own)
    found = study.evaluator.fold_losses(pool)
    np.testing.assert_allclose(found.folds, honest.folds, rtol=10 * CASES[name]["tolerance"])
    assert list(found.stamps) == [study.sample.stamp()]
