"""A version names one fitted model, whatever happens to the history afterwards."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from projects import LINE, PARABOLA, Project
from services import wait_for
from stores import Stores, column, curved, rows_of

from prefect_parsimony import fit, load_model
from prefect_parsimony.production.history import StorageError
from prefect_parsimony.schema.segment_names import id_of

FORMAT_2 = Path(__file__).parents[2] / "fixtures" / "format-2-acts.tar.xz"
pytestmark = pytest.mark.usefixtures("server", "quick_reports")


def test_every_model_has_its_own_version_and_every_change_its_event(project, parsimony, server, tmp_path):
    project.write_spec(approval="required")
    folder, models, order = project.history.place.path, {}, []

    def note():
        model = load_model(folder)
        assert models.setdefault(model.version, model.files()) == model.files()
        assert f"In force: {model.name} (version {model.version})" in parsimony("history", folder).out
        order.append(model.version)

    def act(*command):
        assert parsimony(command[0], folder, *command[1:], "--reason", "seen").status == 0
        note()

    def run(**data):
        answer = parsimony("run", project.spec, "--data", project.write_data(**data), "--out", project.out)
        note()
        assert order[-1] in answer.out
        return project.run_folders()[-1].name

    first, second = run(), run(bend=0.6)
    act("approve")
    held = run(bend=0.6, rows=30)
    act("reject")
    act("rollback", "--version", second)
    approved = f"{second}-proposal"
    assert order == [first, second, approved, approved, approved, second]
    assert {version: load_model(folder, version=version).files() for version in models} == models
    assert [load_model(f"{folder}/{name}").name for name in (second, approved)] == [LINE, PARABOLA]
    assert [entry["version"] for entry in json.loads(parsimony("history", folder, "--json").out)] == [
        first,
        approved,
        approved,
        second,
    ]
    assert load_model(folder, version=f"{held}-proposal").document.rows == 30
    assert "has been in force" in parsimony("rollback", folder, "--version", f"{held}-proposal", "--reason", "x").err
    for place, version in ((folder, held), (folder, "../elsewhere"), (f"{folder}/{first}", second)):
        with pytest.raises(StorageError, match="version"):
            load_model(place, version=version)
    answer = parsimony("predict", folder, project.data, "--version", approved, "--out", tmp_path / "out.csv")
    assert f"by {PARABOLA} (version {approved})" in answer.out
    answer = parsimony("predict", f"{folder}/{second}", project.data, "--out", tmp_path / "out.csv")
    assert (f"by {LINE} (version {second})" in answer.out, approved in answer.err) == (True, True)

    def sent(kind):
        return [each["payload"] for each in server.events(project.name) if each["event"] == f"parsimony.{kind}"]

    wait_for(lambda: len(sent("deployed")) == 4 and sent("rejected"))
    assert [(each["cause"], each["previous_version"], each["version"]) for each in sent("deployed")] == [
        ("run", None, first),
        ("run", first, second),
        ("approval", second, approved),
        ("rollback", approved, second),
    ]
    assert [(each["pending_version"], each["version"]) for each in sent("rejected")] == [(f"{held}-proposal", approved)]

    for name in (first, second):
        shutil.rmtree(f"{folder}/{name}")
    load_model(folder, version=approved).save(tmp_path / "saved")
    assert (load_model(tmp_path / "saved").version, load_model(tmp_path / "saved").files()) == (
        approved,
        models[approved],
    )


def test_segments_have_versions_alone_and_together(tmp_path, parsimony):
    stores, states = Stores.create(tmp_path / "stores"), {}
    stores.write_spec(approval="required")

    def note():
        model = load_model(stores.place)
        assert states.setdefault(model.version, stores.in_force()) == stores.in_force()
        return [model.segment(label).version for label in "ab"]

    def act(*command):
        assert parsimony(command[0], stores.place, *command[1:], "--reason", "seen").status == 0
        return note()

    first = stores.run(stores.write_data("a", "b"))
    assert note() == [first.run.id] * 2 == [load_model(stores.place).version] * 2
    second = stores.run(stores.write_data(rows_of("a", seed=2), curved("b", rows=200))).run.id
    assert act("rollback", "--segment", id_of("a", first.segments.key)) == [first.run.id, second]
    assert act("approve", "--all") == [first.run.id, f"{second}-proposal"]
    together = load_model(stores.place).version

    third = stores.run(stores.write_data(rows_of("a", seed=3), curved("b", rows=200, seed=3)))
    assert (column(third, "pending"), third.segments.key) == ({"a": LINE, "b": None}, first.segments.key)
    assert (note(), third.segments.version) == ([first.run.id, third.run.id], load_model(stores.place).version)
    fourth = stores.run(stores.write_data(rows_of("a", seed=4))).run.id
    assert "never answered" in parsimony("approve", stores.place, "--all", "--reason", "the one I read").err
    assert act("approve", "--all", "--version", f"{fourth}-proposal") == [f"{fourth}-proposal", third.run.id]

    for version, files in states.items():
        model = load_model(stores.place, version=version)
        assert (model.version, {label: model.segment(label).files() for label in model.labels}) == (version, files)
    assert load_model(stores.place, version=f"{second}-proposal").labels == ["b"]
    act("rollback", "--version", together)
    load_model(stores.place).save(tmp_path / "saved")
    assert load_model(tmp_path / "saved").version == together


def test_rollbacks_of_all_segments_go_on_back_past_runs_that_changed_nothing(tmp_path, parsimony):
    stores = Stores.create(tmp_path)
    runs = [stores.run(stores.write_data(rows_of("a", seed=seed))).run.id for seed in range(3)]
    for seed, expected in ((3, runs[1]), (4, runs[0])):
        assert parsimony("rollback", stores.place, "--reason", "bad month").status == 0
        assert column(stores.run(stores.write_data(rows_of("a", seed=seed))), "pending") == {"a": LINE}
        assert load_model(stores.place).version == expected


def test_the_models_of_format_2_have_versions_and_their_history_goes_on(tmp_path, parsimony):
    """In both, the second run's proposal is approved, and a rollback and a held run come last."""
    shutil.unpack_archive(FORMAT_2, tmp_path, filter="data")
    plain, stores = Project(tmp_path / "plain", "plain"), Stores(tmp_path / "stores", "stores")
    ids, folder = [run.name for run in plain.run_folders()], plain.history.place
    approved = f"{ids[1]}-proposal"
    assert [load_model(run).version for run in plain.run_folders()] == [ids[0], ids[1], approved, ids[3], approved]
    assert load_model(folder).files() == load_model(folder, version=approved).files()
    incumbent = plain.run(plain.write_data(bend=0.6, seed=3)).incumbent
    assert (incumbent.action, incumbent.serving_version, incumbent.pending) == ("keep", approved, PARABOLA)

    ids, model = [run.name for run in stores.run_folders()], load_model(stores.place)
    versions = {"a": ids[1], "b": ids[0], "c": f"{ids[1]}-proposal"}
    assert {label: model.segment(id_of(label)).version for label in "abc"} == versions
    assert load_model(stores.place, version=model.version).version == model.version
    record = stores.run(stores.write_data(rows_of("a", seed=5)))
    assert (column(record, "version"), column(record, "pending")["a"]) == (versions, LINE)
    assert parsimony("approve", stores.place, "--segment", id_of("a"), "--reason", "by a stored id").status == 0
    assert parsimony("rollback", stores.place, "--version", model.version, "--reason", "back").status == 0
    assert [parsimony("index", "--out", each.out).status for each in (plain, stores)] == [0, 0]
    assert load_model(stores.place).version == model.version


def test_a_segment_s_id_differs_from_history_to_history(tmp_path):
    stores = Stores.create(tmp_path)
    for out in ("one", "other"):
        stores.run(stores.write_data("a"), out=tmp_path / out)
    ids = {folder.name for folder in tmp_path.glob("*/*/*/segments/*")}
    assert len(ids | {id_of("a")}) == 3


@pytest.mark.parametrize("by", [None, "store"])
def test_a_model_fitted_in_python_has_the_version_of_its_record(by):
    spec = {"response": "y", "by": by, "candidates": [{"formula": "y ~ x"}], "assess": False}
    model = fit(spec, pd.concat(map(rows_of, "ab")))
    assert model.version == model.record.run.id
