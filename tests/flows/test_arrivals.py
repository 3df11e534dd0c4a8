import os
from uuid import uuid4

import httpx
import pytest
from s3_server import s3  # noqa: F401

from prefect_parsimony.data.reading import read_raw
from prefect_parsimony.flows import watching
from prefect_parsimony.flows.arrivals import FolderChanged, Inbox, Stack, StackedInbox, settled_source
from prefect_parsimony.flows.watching import ATTEMPTS, Watcher
from prefect_parsimony.production.history import History, Place, StorageError
from prefect_parsimony.schema.spec.data import DataSpec


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def inbox_of(tmp_path):
    (tmp_path / "inbox").mkdir()
    return lambda settle=0, clock=Clock(), at=tmp_path / "inbox", kind=Inbox: kind(  # noqa: B008
        Place.at(at), History.of("job", tmp_path / "runs"), settle, clock
    )


def names(files):
    return [file.name for file in files]


def drop(tmp_path, *in_order):
    for age, name in enumerate(in_order):
        (tmp_path / "inbox" / name).write_text("x,y\n")
        os.utime(tmp_path / "inbox" / name, (age, age))


def test_a_file_is_complete_when_it_has_stopped_changing(tmp_path, inbox_of):
    inbox = inbox_of(10, clock := Clock())
    with (tmp_path / "inbox/new.csv").open("w", buffering=1) as file:
        for clock.now in (0, 8, 16, 24):
            file.write("1,2\n")
            assert inbox.complete() == []
    clock.now = 33
    assert inbox.complete() == []
    clock.now = 34
    assert names(inbox.complete()) == ["new.csv"]


def test_drafts_markers_and_folders_are_passed_over(tmp_path, inbox_of):
    drop(tmp_path, ".hidden.csv", "a.csv.part", "~$book.xlsx", "_SUCCESS", "spec.yaml", "b.csv")
    (tmp_path / "inbox/empty.csv").touch()  # a failed export, which deserves its refusal
    (tmp_path / "inbox/archive").mkdir()
    assert names(inbox_of().complete()) == ["b.csv", "empty.csv"]


def test_a_restart_catches_up_on_what_has_no_receipt_oldest_first(tmp_path, inbox_of):
    drop(tmp_path, "c.csv", "b.csv", "a.csv")
    inbox = inbox_of()
    inbox.sign(inbox.complete()[0], "Completed")
    assert names(inbox_of().complete()) == ["b.csv", "a.csv"]
    (tmp_path / "inbox/c.csv").write_text("x,y\n1,2\n")
    assert names(inbox_of().complete()) == ["b.csv", "a.csv", "c.csv"]


def test_a_prefix_is_watched_like_a_folder_and_a_missing_bucket_is_an_error(inbox_of, s3):  # noqa: F811
    inbox = inbox_of(at=f"{s3.url}/inbox")
    assert inbox.complete() == []
    s3.filesystem.pipe_file(f"{s3.url}/inbox/may.csv", b"x,y\n")
    assert [file.location for file in inbox.complete()] == [f"{s3.url}/inbox/may.csv"]
    with pytest.raises(StorageError, match="no bucket 'mistyped'"):
        inbox_of(at="s3://mistyped/inbox").complete()


@pytest.mark.parametrize(("remote", "poll", "seconds"), [(False, None, 1), (True, None, 60), (True, 5, 5)])
def test_a_backlog_is_worked_off_at_once_and_then_the_folder_is_polled(
    remote, poll, seconds, tmp_path, inbox_of, monkeypatch
):
    folder = Place.at(f"memory://{uuid4()}" if remote else tmp_path / "inbox")
    for name in ("a.csv", "b.csv"):
        (folder / name).write(b"x,y\n")
    watcher, steps = Watcher(inbox_of(at=folder), uuid4(), poll), []
    monkeypatch.setattr(Watcher, "_run", lambda _, file: steps.append(file.name) or "Completed")
    monkeypatch.setattr(watcher.stopped, "wait", lambda seconds: steps.append(seconds) or watcher.stopped.set())
    watcher.run()
    assert steps == ["a.csv", "b.csv", seconds]


def test_a_burst_of_stacked_files_gives_one_run_and_so_does_taking_one_out(tmp_path, inbox_of):
    inbox = inbox_of(10, clock := Clock(), kind=StackedInbox)
    assert inbox.complete() == []
    for clock.now, name in ((0, "may.csv"), (8, "june.csv"), (16, "july.csv")):
        drop(tmp_path, name)
        assert inbox.complete() == []
    clock.now = 26
    drop(tmp_path, "august.csv.part")
    (three,) = inbox.complete()
    inbox.sign(three, "Completed")
    assert inbox.complete() == inbox_of(kind=StackedInbox).complete() == []

    drop(tmp_path, "bad.csv")
    restarted = inbox_of(kind=StackedInbox)
    restarted.sign(*restarted.complete(), "Refused")
    (tmp_path / "inbox/bad.csv").unlink()
    assert restarted.complete() == [three]


@pytest.mark.parametrize("remote", [False, True])
def test_a_stack_is_the_data_files_in_any_format_and_nothing_else(remote, tmp_path, s3):  # noqa: F811
    folder = Place.at(f"{s3.url}/inbox" if remote else tmp_path / "inbox [2027]")
    data = {"may.csv": b"x,y\n1,0\n", "JUNE.CSV": b"x,y\n2,0\n", "july.jsonl": b'{"x": 3, "y": 0}\n'}
    others = ("august.csv.part", ".may.csv", "~$may.csv", "_SUCCESS", "README.txt", "notes.pdf", "old/april.csv")
    for name, content in (data | dict.fromkeys(others, b"x,y\n9,9\n")).items():
        (folder / name).write(content)
    assert sorted(map(int, read_raw(DataSpec(), tmp_path, Stack.of(folder).source)["x"])) == [1, 2, 3]

    (folder / "march.txt").write(b"x,y\n4,0\n")
    with pytest.raises(StorageError, match=r"move out README\.txt"):
        Stack.of(folder)


def test_a_file_that_comes_while_the_stack_is_read_voids_the_reading(tmp_path, inbox_of):
    drop(tmp_path, "may.csv")
    (settled,) = inbox_of(kind=StackedInbox).complete()
    with pytest.raises(FolderChanged), settled_source(settled.location, settled.version):
        drop(tmp_path, "half-written.csv")


def test_the_watch_outlasts_a_server_that_is_down_and_a_file_that_cannot_be_sent(tmp_path, inbox_of, monkeypatch):
    drop(tmp_path, "early.csv", "odd.csv", "late.csv")
    watcher, tried = Watcher(inbox_of(), uuid4(), poll=0), []
    troubles = [httpx.ConnectError("down"), None, UnicodeError(), None]

    def run(_, file):
        tried.append(file.name)
        if trouble := troubles.pop(0):
            raise trouble
        if not troubles:
            watcher.stopped.set()
        return "Completed"

    monkeypatch.setattr(Watcher, "_run", run)
    watcher.run()
    assert tried == ["early.csv", "early.csv", "odd.csv", "late.csv"]


def test_a_file_whose_runs_crash_is_tried_again_but_never_after_a_newer_one(tmp_path, inbox_of, monkeypatch):
    drop(tmp_path, "crashes.csv", "good.csv")
    tried = []
    monkeypatch.setattr(
        Watcher, "_run", lambda _, file: tried.append(file.name) or {"good.csv": "Completed"}.get(file.name)
    )
    inbox = inbox_of()
    watcher, (crashes, good) = Watcher(inbox, uuid4()), inbox.complete()
    watcher.handle(crashes)
    assert names(inbox_of().complete()) == ["crashes.csv", "good.csv"]
    watcher.handle(good)
    assert tried == ["crashes.csv"] * ATTEMPTS + ["good.csv"]
    assert inbox_of().complete() == []


def test_a_cancelled_file_waits_for_the_next_start_even_past_a_refused_one(tmp_path, inbox_of, monkeypatch):
    drop(tmp_path, "interrupted.csv", "bad.csv")
    outcomes = [watching.CANCELLED, watching.REFUSED]
    monkeypatch.setattr(Watcher, "_run", lambda _, file: outcomes.pop(0))
    inbox = inbox_of()
    watcher = Watcher(inbox, uuid4())
    for file in inbox.complete():
        watcher.handle(file)
    assert names(inbox_of().complete()) == ["interrupted.csv"]
