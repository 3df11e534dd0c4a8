"""An unattended run is passed over only if it would change nothing."""

import pytest
from projects import LINE

from prefect_parsimony import DataError, load_model
from prefect_parsimony.engines.sklearn import storage

pytestmark = pytest.mark.usefixtures("server", "quick_reports")

TREE = [{"name": "tree", "formula": "y ~ x", "estimator": "DecisionTreeRegressor", "params": {"max_depth": 3}}]


def adds_a_run(project, source=None):
    before = len(project.run_folders())
    project.run(source, unattended=True, return_state=True)
    return len(project.run_folders()) > before


@pytest.fixture
def stale(monkeypatch):
    """The estimator files that no longer load, as after an upgrade."""
    restore, stale = storage.restore, []

    def restoring(stored, name):
        if stored.files[storage.FILE] in stale:
            raise DataError("It was fitted under another version.")
        return restore(stored, name)

    monkeypatch.setattr(storage, "restore", restoring)
    return stale


def test_good_data_after_bad_gives_the_good_model_again(project):
    assert adds_a_run(project)
    good = load_model(project.history.place.path).document.coefficients
    assert adds_a_run(project, project.write_data("other.csv", seed=2))
    assert [adds_a_run(project, project.data), adds_a_run(project)] == [True, False]
    assert load_model(project.history.place.path).document.coefficients == good


def test_a_spec_that_comes_back_is_run_again(project):
    for keys in ({}, {"candidates": [{"name": "flat", "formula": "y ~ 1"}]}, {}):
        project.write_spec(**keys)
        assert adds_a_run(project)
    assert load_model(project.history.place.path).name == LINE


def test_a_source_that_is_put_back_as_it_was_is_run_again(project):
    for seed in (1, 2, 1):
        project.write_data(seed=seed)
        assert adds_a_run(project)


def test_a_refusal_is_news_whenever_it_comes_back(project):
    bad = project.break_data("bad.csv")
    assert [adds_a_run(project, source) for source in (bad, bad, None, bad, None)] == [True, False, True, True, False]


def test_good_data_ends_the_proposal_of_a_held_run(project):
    wild = project.write_data("wild.csv", bend=9)
    assert [adds_a_run(project, source) for source in (None, wild, wild, None)] == [True, True, False, False]
    assert adds_a_run(project, project.data)
    assert [run.held for run in project.history.runs()] == [False, True, False]
    assert project.history.ledger().waiting is None


def test_a_model_that_no_longer_loads_is_refitted_once_and_never_put_in_force(project, stale, parsimony):
    project.write_spec(candidates=TREE)
    project.run(project.write_data("old.csv", seed=2))
    project.write_data()
    assert [adds_a_run(project), adds_a_run(project)] == [True, False]
    stale += [file.read_bytes() for file in project.out.rglob("*.skops")]
    assert [adds_a_run(project), adds_a_run(project)] == [True, False]
    assert project.history.ledger().in_force.model().fault is None
    assert "another version" in parsimony("rollback", project.run_folders()[0], "--reason", "old").err

    wild = project.write_data("wild.csv", bend=9)
    assert project.run(wild).incumbent.action == "hold"
    stale.append((project.run_folders()[-1] / "pending/estimator.skops").read_bytes())
    assert "another version" in parsimony("approve", project.run_folders()[-1], "--reason", "real").err
    assert [adds_a_run(project, wild), adds_a_run(project, wild)] == [True, False]
