import json
import shutil
from pathlib import Path

import pytest
from projects import LINE, PARABOLA
from services import wait_for

from prefect_parsimony import load_model
from prefect_parsimony.production.succession import previous_of

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1"

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.fixture
def roll_back(project, parsimony):
    def call(*arguments, target=project.spec):
        return parsimony("rollback", target, *arguments, "--out", project.out, "--by", "ops", "--reason", "bad month")

    return call


def in_force(project):
    return load_model(project.out / project.name).files()


def test_a_rollback_puts_the_model_back_and_is_on_record(project, roll_back, parsimony, server):
    good = project.run()
    before = in_force(project)
    assert project.run(project.write_data("bent.csv", bend=0.6)).incumbent.serving == PARABOLA
    answer = roll_back()
    assert (answer.status, f"In force: {LINE} (version {good.run.id})" in answer.out) == (0, True)
    assert in_force(project) == before
    assert [run.faults() for run in project.history.runs()] == [[], []]

    listing = parsimony("history", "--out", project.out).out
    assert all(words in listing for words in ("ops rolled parabola back", "bad month", f"In force: {LINE}"))
    first, _, last = json.loads(parsimony("history", project.out / project.name, "--json").out)
    assert last.keys() == first.keys()
    assert (last["status"], last["serving"], last["run"]) == ("rollback", LINE, good.run.id)
    assert [last["rollback"][key] for key in ("by", "reason", "previous")] == ["ops", "bad month", PARABOLA]

    def replacements():
        return [event["payload"] for event in server.events(project.name) if event["event"] == "parsimony.replaced"]

    (sent,) = wait_for(lambda: [payload for payload in replacements() if payload["serving"] == LINE])
    assert (sent["previous"], sent["run"], "bad month" in sent["message"]) == (PARABOLA, good.run.id, True)

    previous = previous_of(project.history.ledger(), has_all_runs=True).unpacked()
    assert (previous.source.run.id, previous.record.chosen) == (good.run.id, PARABOLA)


@pytest.mark.parametrize(("approval", "bend", "proposed"), [("automatic", 0.6, PARABOLA), ("required", 0, LINE)])
def test_after_a_rollback_every_model_waits_until_one_is_approved(
    approval, bend, proposed, project, roll_back, parsimony
):
    project.write_spec(approval=approval)
    good, before = project.run().run.id, in_force(project)
    project.run(project.write_data(seed=2))
    roll_back()
    for seed, command in ((3, "reject"), (4, "approve")):
        incumbent = project.run(project.write_data(seed=seed, bend=bend), unattended=True).incumbent
        assert (incumbent.pending, incumbent.serving_version, in_force(project)) == (proposed, good, before)
        assert parsimony(command, project.history.place, "--reason", "looked").status == 0
    assert load_model(project.history.place).version == incumbent.pending_version
    assert parsimony("verify", project.run_folders()[-1]).status == 0
    record = project.run(project.write_data(seed=5, bend=bend))
    assert (record.incumbent.pending, load_model(project.history.place).version) == (None, record.run.id)


def test_a_rollback_outlives_every_run_folder_and_the_schedule(project, roll_back, parsimony):
    project.run()
    before = in_force(project)
    project.run(project.write_data(bend=0.6))
    assert roll_back(target=project.run_folders()[0]).status == 0
    for folder in [None, *project.run_folders()]:
        if folder:
            shutil.rmtree(folder)
        assert project.run(unattended=True, return_state=True).name == "Unchanged"
        assert in_force(project) == before
    assert f"In force: {LINE}" in parsimony("history", project.spec, "--out", project.out).out
    assert project.run().incumbent.pending == PARABOLA, "a run that is asked for always runs"


def test_a_held_run_does_not_let_the_schedule_undo_a_rollback(project, roll_back):
    project.run()
    project.run(project.write_data(bend=0.6))
    roll_back()
    assert project.run(project.write_data("wild.csv", bend=9)).incumbent.action == "hold"
    assert project.run(unattended=True, return_state=True).name == "Unchanged"


def test_rollbacks_go_on_back_past_repeats_and_can_be_undone(project, roll_back):
    models, runs = [], []
    for seed in (1, 2, 3, 3):
        runs.append(project.run(project.write_data(seed=seed)).run.id)
        models.append(in_force(project))
    for expected in (models[1], models[0]):
        assert roll_back().status == 0
        assert in_force(project) == expected
    assert "no model from before" in roll_back().err
    assert "is the one in force" in roll_back("--to", runs[0]).err
    assert roll_back("--to", runs[3]).status == 0
    assert in_force(project) == models[3]
    assert roll_back().status == 0
    assert in_force(project) == models[0]


def test_a_rollback_voids_a_proposal_and_undoes_an_approval(project, roll_back, parsimony):
    folder = project.out / project.name
    project.write_spec(approval="required")
    project.run()
    assert project.run(project.write_data(bend=0.6)).incumbent.pending == PARABOLA
    assert "is void" in roll_back().out
    for command in ("approve", "reject"):
        assert "is void: ops rolled" in parsimony(command, folder, "--reason", "late").err
    assert [entry["pending"] for entry in json.loads(parsimony("history", folder, "--json").out)] == [None] * 3

    project.run()
    before = in_force(project)
    assert parsimony("approve", folder, "--reason", "real").status == 0
    assert roll_back().status == 0
    assert in_force(project) == before
    assert project.run(unattended=True, return_state=True).name == "Unchanged"
    assert roll_back(target=project.run_folders()[-1]).status == 0
    assert load_model(folder).name == PARABOLA


def test_what_cannot_be_put_back_changes_nothing(project, roll_back):
    assert "holds no run that selected" in roll_back().err
    assert not project.out.exists()
    project.run()
    project.run(project.write_data(seed=2))
    project.run(project.break_data(), return_state=True)
    first, second, refused = project.run_folders()
    before = in_force(project)
    assert "No run" in roll_back(target=refused).err
    assert "No run" in roll_back("--to", "../elsewhere").err
    assert "Name the run once" in roll_back("--to", first.name, target=second).err
    (first / "serving/model.json").write_text("{}")
    assert "has changed since the run" in roll_back().err
    assert (in_force(project), project.history.ledger().rollbacks) == (before, [])


def test_a_damaged_model_in_force_can_be_rolled_back(project, roll_back):
    project.run()
    before = in_force(project)
    project.run(project.write_data(seed=2))
    (project.run_folders()[1] / "serving/model.json").unlink()
    assert roll_back().status == 0
    assert in_force(project) == before


def test_nobody_undoes_a_run_that_ended_while_they_waited(project, roll_back, monkeypatch):
    def after_a_run(history):
        project.run(project.write_data(seed=2))
        return history.locked()

    project.run()
    monkeypatch.setattr("prefect_parsimony.cli.acts.turn", after_a_run)
    assert ("has just changed" in roll_back().err, project.history.ledger().rollbacks) == (True, [])


def test_a_model_of_format_1_can_be_put_back(tmp_path, parsimony):
    from prefect_parsimony.flows import select_model

    copy = shutil.copytree(FIXTURE, tmp_path / "copy")
    spec, out = copy / "shops.yaml", copy / "runs"
    before = load_model(out / "shops").files()
    (copy / "shops.csv").write_text("".join((copy / "shops.csv").read_text().splitlines(keepends=True)[:-3]))
    select_model(spec, out=out)
    assert load_model(out / "shops").files() != before
    assert parsimony("rollback", spec, "--out", out, "--reason", "rows were lost").status == 0
    assert load_model(out / "shops").files() == before
    assert parsimony("history", spec, "--out", out).status == 0
    assert select_model(spec, FIXTURE / "shops.csv", out).incumbent.action == "keep"
