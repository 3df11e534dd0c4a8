"""No spec takes over another job's history, and a job keeps its own wherever it goes."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest
from projects import LINE, Project

from prefect_parsimony import Spec, load_model
from prefect_parsimony.production.history import AnotherJob, History, Provenance

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def north(tmp_path, out, server, quick_reports):
    project = Project.create(tmp_path / "company" / "north")
    project.run(out=out)
    return project


@pytest.fixture
def claim(out):
    def call(source, out=out):
        spec = Spec.load(source)
        History.of(spec.name, out).claim(spec, Provenance.of(spec, None))

    return call


def beside(project, folder, **keys):
    other = Project.create(project.folder.with_name(folder), project.name, **keys)
    other.write_data(seed=7)
    return other


def test_what_is_predicted_tells_two_jobs_apart(north, claim):
    for key, value in {"response": "churn", "event": "no", "exposure": "years", "trials": "offers"}.items():
        north.write_spec(**{key: value})
        for spec in (north.spec, json.loads(north.spec.read_text())):
            with pytest.raises(AnotherJob, match=f"its `{key}` is .*, not '{value}'"):
                claim(spec)


def test_an_edited_renamed_or_python_spec_keeps_its_history(north, claim):
    shutil.copy(north.spec, north.folder / "backup.yaml")
    north.write_spec(response="Y", event="yes", goal="explain", data={"source": "june.csv"})
    claim(north.spec)
    claim(north.spec.rename(north.folder / "renamed.yaml"))
    north.write_spec(approval="required")
    claim(json.loads(north.spec.read_text()))


def test_another_file_of_the_same_name_and_response_is_another_job(north, claim, out):
    from prefect_parsimony.flows import select_model

    south = beside(north, "south")
    rival = north.folder / "rival.yaml"
    rival.write_text(json.dumps(json.loads(north.spec.read_text()) | {"data": {"source": "other.csv"}}))
    select_model(json.loads(north.spec.read_text()), north.data, out)  # a run from Python leaves the owner as it is
    for spec in (south.spec, rival):
        with pytest.raises(AnotherJob, match=r"its spec is .*north/spec\.yaml"):
            claim(spec)
    claim(north.spec)


def test_under_another_mount_path_each_job_is_still_itself(north, claim, tmp_path):
    south = beside(north, "south")
    mount = shutil.move(north.folder.parent, tmp_path / "mount")
    moved = replace(north, folder=mount / "north")
    moved.write_spec(goal="explain", data={"source": str(moved.data)})
    claim(moved.spec)
    with pytest.raises(AnotherJob, match="mount/north"):
        claim(mount / "south" / south.spec.name)


def test_a_job_from_another_machine_is_told_by_its_settings_and_source(north, claim):
    south = beside(north, "south", goal="explain", data={"source": "south.csv"})
    shutil.rmtree(north.folder)
    with pytest.raises(AnotherJob, match="with other settings"):
        claim(south.spec)


def test_a_copy_keeps_the_history_while_the_original_stays(north, claim, tmp_path):
    claim(shutil.copytree(north.folder, tmp_path / "copy") / north.spec.name)
    north.run()
    whole = replace(north, folder=shutil.copytree(north.folder, tmp_path / "with its runs"))
    whole.write_spec(goal="explain")
    claim(whole.spec, whole.out)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_clone_keeps_the_history_though_it_has_moved_on(north, claim, tmp_path):
    def git(*arguments):
        who = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
        subprocess.run(["git", *who, *arguments], cwd=north.folder.parent, check=True, capture_output=True)

    beside(north, "south")
    for command in (["init"], ["add", "."], ["commit", "-m", "Two jobs"], ["clone", ".", tmp_path / "clone"]):
        git(*command)
    clone = replace(north, folder=tmp_path / "clone" / "north")
    clone.write_spec(goal="explain")
    clone.write_data(seed=2)
    claim(clone.spec)
    with pytest.raises(AnotherJob):
        claim(tmp_path / "clone" / "south" / north.spec.name)


def test_no_command_acts_on_another_jobs_history(north, out, parsimony):
    north.run(north.write_data(bend=9), out=out)
    south = beside(north, "south")
    for command in (["history"], *([name, "--reason", "mine"] for name in ("approve", "reject", "rollback"))):
        answer = parsimony(*command, south.spec, "--out", out)
        assert (answer.status, "the history of another job" in answer.err) == (2, True)
    assert parsimony("approve", north.spec, "--out", out, "--override-hold", "--reason", "mine").status == 0


def test_a_history_is_handed_over_on_purpose_and_on_record(north, claim, out, parsimony):
    def command(name, project, *arguments):
        return parsimony(name, project.spec, *arguments, "--out", out, "--by", "ops", "--reason", "new target")

    churn = beside(north, "churn", response="x", candidates=[{"name": "inverse", "formula": "x ~ y"}])
    first = History.of(north.name, out).runs()[0]
    assert north.run(north.write_data("wild.csv", bend=9), out=out).incumbent.pending
    assert "already" in command("claim", north).out
    assert command("claim", churn).status == 0
    assert "is void: ops handed" in command("approve", churn).err
    with pytest.raises(AnotherJob):
        claim(north.spec)
    assert churn.run(out=out).incumbent.serving == "inverse"
    assert "ops then handed the history" in parsimony("history", churn.spec, "--out", out).out
    assert "is another job's" in command("rollback", churn).err

    assert command("claim", north).status == 0
    assert command("rollback", north, "--to", first.id).status == 0
    assert load_model(out / north.name).name == LINE
    claim(north.spec)


def test_a_run_of_another_job_is_stopped_and_leaves_nothing(north, out):
    churn = beside(north, "churn", response="x", candidates=[{"name": "inverse", "formula": "x ~ y"}])
    for unattended in (False, True):
        with pytest.raises(AnotherJob, match="its `response` is 'y', not 'x'"):
            churn.run(out=out, unattended=unattended)
    assert (len(History.of(north.name, out).runs()), load_model(out / north.name).name) == (1, LINE)
