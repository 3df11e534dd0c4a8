from functools import partial

import pytest
from projects import LINE, PARABOLA
from s3_server import s3  # noqa: F401

from prefect_parsimony import load_model
from prefect_parsimony.production.history import History, Place, Provenance, Snapshot, StorageError, acts
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.schema.record import Run


@pytest.fixture
def store(s3, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("HOME", str(tmp_path))
    return s3


def test_a_mistyped_bucket_is_an_error_and_is_not_created(store):
    with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
        History.of("job", "s3://mistyped/runs").place.check_writable()
    with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
        Place.at("s3://mistyped/predictions.csv").write(b"1")
    assert ("PUT", "/mistyped") not in store.requests
    assert not store.filesystem.exists("mistyped")


@pytest.mark.parametrize("only", [None, "team/"])
def test_a_missing_bucket_is_not_an_empty_prefix(only, store):
    store.only = only
    Place.at(f"{store.url}/team/inbox").require_folder()
    assert Place.at(f"{store.url}/team/inbox").entries() == {}
    for missing in ("s3://mistyped", "s3://mistyped/team/inbox"):
        with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
            Place.at(missing).require_folder()


def test_a_local_folder_has_to_be_there(tmp_path):
    Place.at(tmp_path).require_folder()
    (tmp_path / "file").touch()
    for name in ("absent", "file"):
        with pytest.raises(StorageError, match="There is no folder"):
            Place.at(tmp_path / name).require_folder()
    with pytest.raises(StorageError, match="Cannot write"):
        History.of("job", tmp_path / "file").place.check_writable()


def test_a_place_that_cannot_be_written_is_found_by_a_probe_that_leaves_nothing(store):
    store.only = "team/"
    history = History.of("job", f"{store.url}/team/runs")
    history.place.check_writable()
    assert history.place.entries() == {}
    with pytest.raises(StorageError, match="Permission denied"):
        History.of("job", f"{store.url}/others/runs").place.check_writable()
    store.read_only = True
    with pytest.raises(StorageError, match="Permission denied"):
        history.place.check_writable()


def test_only_one_conditional_write_succeeds(store):
    file = Place.at(f"{store.url}/file")
    assert [file.create(b"first"), file.create(b"second"), file.read()] == [True, False, b"first"]
    assert file.create(b"first"), "a request that was sent twice has still succeeded"


@pytest.fixture
def waiting(store, project, server, quick_reports):
    """A history under credentials for one prefix, in which the parabola waits for approval."""
    store.only, out = "team/", f"{store.url}/team/runs"
    project.write_spec(approval="required")
    project.run(out=out)
    assert project.run(project.write_data(bend=0.6), out=out).incumbent.pending == PARABOLA
    return f"{out}/{project.name}"


def test_every_command_works_with_credentials_for_one_prefix(waiting, store, project, parsimony):
    out = waiting.rpartition("/")[0]
    assert parsimony("approve", project.spec, "--out", out, "--reason", "real").status == 0
    assert load_model(waiting).name == PARABOLA
    assert parsimony("rollback", waiting, "--reason", "not real").status == 0
    assert parsimony("verify", History(Place.at(waiting)).runs()[1].place.location).status == 0
    assert ("PUT", f"/{store.bucket}") not in store.requests
    store.read_only = True
    assert load_model(waiting).name == LINE
    assert f"In force: {LINE}" in parsimony("history", "--out", out).out
    for command in (["history"], ["rollback", "--reason", "typo"]):
        assert "There is no bucket" in parsimony(*command, "s3://mistyped/runs/job").err


def add_run(history):
    last = history.ledger().last_selected
    record = last.record()
    changes = record.incumbent.changes.model_copy(update={"previous_run": last.id})
    following = {"run": Run.begin(), "incumbent": record.incumbent.model_copy(update={"changes": changes})}
    files = {name: last.read(name) for name in last.manifest.files if "/" in name}
    history.append(record.model_copy(update=following), files, Provenance(folder="/project"))


def answer(verdict, history):
    snapshot = Snapshot.of(history)
    acts.rule(snapshot, [WHOLE], acts.Answer(verdict, snapshot.latest.id), SIGNATURE)


SIGNATURE = acts.Signature("a", "b")
WRITES = {
    "run": add_run,
    "approval": partial(answer, "approved"),
    "rejection": partial(answer, "rejected"),
    "rollback": lambda history: acts.roll_back(Snapshot.of(history), [WHOLE], acts.Earlier(), SIGNATURE),
}


def contents(store):
    return store.filesystem.cat(store.filesystem.find(f"{store.bucket}/team/"))


def test_of_two_overlapping_writers_only_one_succeeds(waiting, store, monkeypatch):
    """The winner writes after the loser has read and checked everything, just before its conditional write."""
    start, create = contents(store), Place.create
    pairs = [("run", "run"), ("approval", "run"), ("run", "approval"), ("approval", "rejection")]
    for winner, loser in [*pairs, ("rollback", "approval"), ("run", "rollback")]:
        before = {}

        def overtaken(file, content, winner=winner, before=before):
            monkeypatch.setattr(Place, "create", create)
            uploaded = contents(store).keys() - start.keys()
            WRITES[winner](History(Place.at(waiting)))
            before |= {name: found for name, found in contents(store).items() if name not in uploaded}
            return create(file, content)

        monkeypatch.setattr(Place, "create", overtaken)
        with pytest.raises(StorageError, match="while this one worked"):
            WRITES[loser](History(Place.at(waiting)))
        assert contents(store) == before != start
        for name in before.keys() - start.keys():
            store.filesystem.rm_file(name)


def test_a_run_fails_if_another_machine_rolls_back_while_it_works(waiting, project, monkeypatch):
    from prefect_parsimony.tasks import storing

    def rendering(record, folder):
        WRITES["rollback"](History(Place.at(waiting)))
        return "<html></html>"

    monkeypatch.setattr(storing, "render_html", rendering)
    with pytest.raises(StorageError, match="while this one worked"):
        project.run(out=waiting.rpartition("/")[0])
    history = History(Place.at(waiting))
    assert (len(history.runs()), history.ledger().in_force.rollback.author) == (2, "a")


@pytest.mark.parametrize("write", ["run", "approval"])
def test_the_next_writer_finishes_for_one_that_died_after_its_turn(write, waiting, monkeypatch):
    history, create = History(Place.at(waiting)), Place.create

    def state():
        return [history.ledger().outcome(run) for run in history.runs()]

    def dying(file, content):
        create(file, content)
        raise SystemExit

    before = state()
    with monkeypatch.context() as patch:
        patch.setattr(Place, "create", dying)
        with pytest.raises(SystemExit):
            WRITES[write](history)
    assert state() == before
    with history.locked():
        assert state() != before
        WRITES["rollback"](history)
    assert [run.faults() for run in history.runs()] == [[]] * len(state())
