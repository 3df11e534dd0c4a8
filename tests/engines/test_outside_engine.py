"""A kind of model that the package has never heard of, registered as another package would register it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from jobs import codes

from prefect_parsimony import DataError, Refused, Spec, SpecError, fit, load_model, select
from prefect_parsimony.engines import CrossChecks, Failure
from prefect_parsimony.reports import render_html
from prefect_parsimony.schema import plugins

SHRUNK = {"name": "shrunk $shrink", "formula": "y ~ 1", "grid": {"shrink": [0.5, 3, 300]}}
SPEC = {"response": "y", "data": {"group": "shop", "time": "t"}, "candidates": [{"formula": "y ~ x"}, SHRUNK]}


def forget():
    plugins.registered.cache_clear()
    plugins.load.cache_clear()


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    info = tmp_path / "site" / "toy-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: toy\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[prefect_parsimony.engines]\nshrunk = toy_engine:ShrunkKeys\n")
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    forget()
    yield info
    forget()


@pytest.fixture(scope="module")
def shops():
    generator = np.random.default_rng(0)
    shop, t = np.divmod(np.arange(12 * 20), 20)
    y = generator.normal(generator.normal(0, 2, 12)[shop])
    return pd.DataFrame({"shop": [f"shop {each}" for each in shop], "t": t, "x": generator.normal(size=240), "y": y})


def test_it_is_selected_reported_stored_and_used(shops, tmp_path):
    model = fit(SPEC, shops)
    record = model.record
    assert record.chosen == "shrunk 0.5"
    assert record.verdict != "no_better_than_constant"
    assert record.candidate("shrunk 3").k == pytest.approx(1 + 12 * 20 / 23)
    assert record.estimate.beats_constant

    page = BeautifulSoup(render_html(record), "html.parser")
    assert "shrunk 0.5" in page.select_one(".verdict").get_text()
    assert "12.7" in page.select_one("table.candidates").get_text()

    model.save(tmp_path / "model")
    new = pd.DataFrame({"shop": ["a new shop", "shop 7"]})
    own = shops.y[shops.shop == "shop 7"].mean()
    expected = [shops.y.mean(), shops.y.mean() + 20 / 20.5 * (own - shops.y.mean())]
    assert load_model(tmp_path / "model").predict(new).tolist() == pytest.approx(expected)


def test_its_likelihood_is_ranked_apart_from_those_of_another_basis(shops):
    record = select(SPEC | {"assess": False}, shops)
    assert "criteria-apart" in codes(record)
    assert record.candidate("y ~ x").delta == record.candidate(record.steps.delta.best).delta == 0
    assert sum(each.weight for each in record.candidates) == pytest.approx(2)


def test_its_settings_tell_its_models_apart(shops):
    record = select(SPEC | {"assess": False}, shops)
    assert len({each.identity for each in record.candidates}) == len({each.loglik for each in record.candidates}) == 4


def test_it_goes_through_the_flow_and_is_verified(shops, server, quick_reports, parsimony, tmp_path):
    from prefect_parsimony.flows import select_model

    shops.to_csv(tmp_path / "shops.csv", index=False)
    for action in ("first", "keep"):
        record = select_model(SPEC | {"assess": False}, tmp_path / "shops.csv", tmp_path / "runs")
        assert record.incumbent.action == action
    assert parsimony("verify", tmp_path / "runs" / "selection" / record.run.id).status == 0
    assert load_model(tmp_path / "runs" / "selection").record.run.id == record.run.id


@pytest.mark.parametrize("fewest_rows", [0, 240], ids=["in every fit", "only in folds"])
def test_a_fit_that_drops_a_row_is_refused(shops, monkeypatch, fewest_rows):
    from toy_engine import ShrunkEngine

    honest = ShrunkEngine.fit

    def dropping(self, model, sample):
        return honest(self, model, sample if len(sample) == fewest_rows else sample.take(slice(1, None)))

    monkeypatch.setattr(ShrunkEngine, "fit", dropping)
    with pytest.raises(Refused) as caught:
        select(SPEC, shops)
    assert "same-rows" in codes(caught.value.record, "refusal")


@pytest.mark.parametrize(
    ("entry", "keys", "words"),
    [
        ({"shrink": "much"}, {}, "shrink: the value should be a valid number"),
        ({"shrinks": 1}, {}, "Did you mean 'shrink'"),
        ({"shrink": 1, "family": "poisson"}, {}, "`family` does not apply to a model of shrunk means"),
        ({"shrink": 1}, {"weights": "t"}, "a model of shrunk means cannot allow for it"),
        ({"shrink": 1}, {"data": {}}, "needs `data.group`"),
    ],
)
def test_its_keys_and_capabilities_are_checked(shops, entry, keys, words):
    with pytest.raises(SpecError, match=words):
        select(SPEC | {"candidates": [{"formula": "y ~ 1", **entry}]} | keys, shops)


def test_its_keys_join_the_schema():
    assert "shrink" in Spec.model_json_schema()["$defs"]["CandidateSpec"]["properties"]


def test_without_its_package_a_stored_model_says_what_is_missing(shops, tmp_path, installed):
    fit(SPEC | {"assess": False}, shops).save(tmp_path / "model")
    (installed / "entry_points.txt").unlink()
    forget()
    with pytest.raises(DataError, match="registers shrunk among the engines"):
        load_model(tmp_path / "model").predict(shops)


def test_a_protocol_is_offered_by_inheriting_it(shops, monkeypatch):
    from toy_engine import ShrunkEngine, ShrunkKeys

    class Doubted(CrossChecks, ShrunkEngine):
        def cross_check(self, model, sample, k, loglik):
            return Failure("not-converged") if model.params["shrink"] == 0.5 else None

    monkeypatch.setattr(ShrunkKeys, "engine", Doubted)
    record = select(SPEC | {"assess": False}, shops)
    assert record.candidate("shrunk 0.5").failure == "not-converged"
    assert record.chosen == "shrunk 3"


def test_its_keys_can_be_written_without_loading_anything_numerical():
    code = "import sys; from prefect_parsimony.engines import EngineKeys; assert 'numpy' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
