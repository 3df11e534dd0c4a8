"""Whatever stops a run, the history stays readable, the serving model stays right, and the next run succeeds."""

import errno
import multiprocessing
import signal

import pytest
from projects import LINE, PARABOLA
from services import PATIENCE

from prefect_parsimony import load_model
from prefect_parsimony.history import StorageError, place

pytestmark = pytest.mark.usefixtures("server", "quick_reports")

STAGES, PLACE = "prefect_parsimony.stages", "prefect_parsimony.history.place"


def killed_at(project, url, module, function, call=1):
    import accidents

    context = multiprocessing.get_context("forkserver")  # the imports are paid for once
    context.set_forkserver_preload(["prefect_parsimony.flows.selection"])
    process = context.Process(target=accidents.killed_at, args=(project, url, module, function, call))
    process.start()
    process.join(PATIENCE)
    assert process.exitcode == -signal.SIGKILL


def assert_serving(project, name, runs):
    assert [run.faults() for run in project.history.runs()] == [[]] * runs
    assert len(project.run_folders()) == runs
    assert load_model(project.out / project.name).name == name


def test_sigkill_at_any_point(project, server):
    project.run()
    project.write_data(bend=2)
    for point in (
        (STAGES, "cross_validate"),
        (PLACE, "_write_durably", 1),
        (PLACE, "_write_durably", 4),
        (PLACE, "_sync_folder"),  # every file is written, and the folder is not yet renamed
    ):
        killed_at(project, server.url, *point)
        assert_serving(project, LINE, runs=1)

    record = project.run()
    assert_serving(project, PARABOLA, runs=2)
    assert not (project.out / project.name / place.STAGING).exists()
    batches = [run for run in server.task_runs(record.run.flow_run_id) if run["name"].startswith(("crit", "cross"))]
    assert {run["state_name"] for run in batches} == {"Cached"}, "the killed runs' batches are reused"

    killed_at(project, server.url, "prefect_parsimony.flows.batch_cache", "clear")  # just after the rename
    assert_serving(project, PARABOLA, runs=3)
    assert project.run().incumbent.action == "keep"


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk(room, project, monkeypatch):
    """The disk takes `room` files, and then part of one."""
    project.run()
    project.write_data(bend=2)
    write, written = place._write_durably, []

    def filling(path, content):
        written.append(path)
        write(path, content if len(written) <= room else content[:10])
        if len(written) > room:
            raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch:
        patch.setattr(place, "_write_durably", filling)
        with pytest.raises(StorageError, match="No space left on device"):
            project.run()
    assert_serving(project, LINE, runs=1)
    assert not any(path.exists() for path in written), "the space is given back"
    project.run()
    assert_serving(project, PARABOLA, runs=2)
