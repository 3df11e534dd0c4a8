import os
from uuid import uuid4

import fsspec
import httpx
import pytest

from prefect_parsimony.flows import watching
from prefect_parsimony.flows.arrivals import Inbox
from prefect_parsimony.flows.watching import ATTEMPTS, Watcher
from prefect_parsimony.history import History, Place


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def inbox_of(tmp_path):
    (tmp_path / "inbox").mkdir()
    return lambda settle=0, clock=Clock(), at=tmp_path / "inbox": Inbox(  # noqa: B008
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


def test_a_prefix_is_watched_like_a_folder(inbox_of):
    prefix = f"memory://{uuid4()}/inbox"
    inbox = inbox_of(at=prefix)
    assert inbox.complete() == []
    fsspec.filesystem("memory").pipe_file(f"{prefix}/may.csv", b"x,y\n")
    assert [file.location for file in inbox.complete()] == [f"{prefix}/may.csv"]


def test_the_watch_outlasts_a_server_that_is_down_and_a_file_that_cannot_be_sent(tmp_path, inbox_of, monkeypatch):
    drop(tmp_path, "early.csv", "odd.csv", "late.csv")
    watcher, tried = Watcher(inbox_of(), uuid4()), []
    troubles = [httpx.ConnectError("down"), None, UnicodeError(), None]

    def run(_, file):
        tried.append(file.name)
        if trouble := troubles.pop(0):
            raise trouble
        if not troubles:
            watcher.stopped.set()
        return "Completed"

    monkeypatch.setattr(watching, "POLL_SECONDS", 0)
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
