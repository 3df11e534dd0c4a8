import json

import pandas as pd
import pytest
from projects import LINE, PARABOLA

from prefect_parsimony import load_model
from prefect_parsimony.production.succession import previous_of


@pytest.fixture
def waiting(project, server, quick_reports):
    """The line serves, and the parabola waits for approval."""
    project.write_spec(approval="required")
    project.run()
    incumbent = project.run(project.write_data(bend=0.6)).incumbent
    assert (incumbent.action, incumbent.serving, incumbent.pending) == ("keep", LINE, PARABOLA)
    return project.out / project.name


def test_an_approval_puts_the_replacement_in_force_and_is_on_record(project, waiting, parsimony):
    assert load_model(waiting).name == LINE
    assert f"{PARABOLA} waits for" in parsimony("history", waiting).out
    assert parsimony("approve", waiting, "--reason", " ").status == 2
    assert parsimony("approve", project.spec, "--out", project.out, "--by", "risk", "--reason", "real").status == 0
    assert load_model(waiting).name == PARABOLA
    assert [run.faults() for run in project.history.runs()] == [[], []]

    listed = json.loads(parsimony("history", "--out", project.out, "--json").out)[1]
    assert (listed["action"], listed["serving"], listed["pending"]) == ("replace", PARABOLA, None)
    assert [listed["ruling"][key] for key in ("verdict", "by", "reason")] == ["approved", "risk", "real"]
    assert listed["ruling"]["at"] > listed["started"]
    assert "already approved" in parsimony("reject", waiting, "--reason", "second thoughts").err

    incumbent = project.run().incumbent
    assert (incumbent.action, incumbent.serving, incumbent.pending) == ("keep", PARABOLA, None)
    assert "No replacement waits" in parsimony("approve", waiting, "--reason", "again").err


def test_the_index_shows_a_run_as_waiting_until_it_is_answered(waiting, parsimony):
    assert '<span class="is-waiting">Waits for approval</span>' in (waiting / "index.html").read_text()
    assert parsimony("reject", waiting, "--reason", "one odd month").status == 0
    assert '<span class="is-waiting">' not in (waiting / "index.html").read_text()


def test_a_rejection_leaves_the_model_and_only_the_latest_proposal_can_be_answered(project, waiting, parsimony):
    outdated = project.run_folders()[1]
    project.run()
    answer = parsimony("approve", outdated, "--reason", "late")
    assert (answer.status, "is not the latest" in answer.err) == (2, True)
    assert parsimony("reject", project.run_folders()[2], "--reason", "one odd month").status == 0
    assert load_model(waiting).name == LINE
    listing = parsimony("history", project.name, "--out", project.out).out
    assert "rejected parabola" in listing
    assert f"In force: {LINE}" in listing


def test_an_approval_is_never_taken_for_a_later_run_s_model(project, waiting, parsimony):
    def approve(*arguments, target=waiting):
        return parsimony("approve", target, *arguments, "--reason", "the new term is plausible")

    before, table = load_model(waiting).version, pd.read_csv(project.data)
    held = project.run(table.assign(y=100 * table.y)).incumbent
    for answer in (approve(), approve(target=project.run_folders()[-1]), approve("--version", held.pending_version)):
        assert (answer.status, held.holds[0].message in answer.err, "--override-hold" in answer.err) == (2, True, True)
    assert "has lapsed" in approve("--version", f"{before}-proposal").err
    assert load_model(waiting).version == before

    later = project.run(project.write_data(bend=0.6, seed=2)).incumbent
    for answer in (approve(), approve("--override-hold")):
        assert (answer.status, f"add --version {later.pending_version}" in answer.err) == (2, True)
    assert "is not a proposal" in approve("--version", later.serving_version).err
    assert "No model of the version" in approve("--version", "june").err
    assert approve("--version", later.pending_version).status == 0
    assert load_model(waiting).version == later.pending_version


@pytest.fixture
def held(project, server, quick_reports):
    """The line serves, and the line refitted on a third of the rows is held."""
    project.run()
    project.data.write_text("".join(project.data.read_text().splitlines(keepends=True)[:41]))
    incumbent = project.run().incumbent
    assert (incumbent.action, incumbent.serving, incumbent.pending) == ("hold", LINE, LINE)
    return project.out / project.name


@pytest.mark.parametrize(("command", "run", "action"), [("approve", 1, "replace"), ("reject", 0, "hold")])
def test_a_held_fit_is_told_from_the_one_in_force_of_the_same_name(command, run, action, project, held, parsimony):
    runs = project.history.runs()
    fits = [runs[0].model().files(), runs[1].model("pending").files()]
    assert load_model(held).files() == fits[0] != fits[1]
    listing = parsimony("history", held).out
    assert f"Held: {runs[1].record().incumbent.holds[0].message}" in listing
    assert f"In force: {LINE} (version {runs[0].id})" in listing

    version, flags = (f"{runs[1].id}-proposal", ["--override-hold"]) if run else (runs[0].id, [])
    assert f"In force: {LINE} (version {version})" in parsimony(command, held, *flags, "--reason", "seen").out
    assert (
        load_model(held).files()
        == previous_of(project.history.ledger(), has_all_runs=True).unpacked().model.files()
        == fits[run]
    )
    listed = json.loads(parsimony("history", held, "--json").out)[1]
    assert (listed["held"], listed["action"], listed["pending"]) == (True, action, None)
    assert (project.run().incumbent.action == "hold") == (command == "reject")


def test_an_approved_hold_is_rolled_back_to_the_model_that_it_spared(project, held, parsimony):
    before = load_model(held).files()
    assert "no model from before" in parsimony("rollback", held, "--reason", "early").err
    parsimony("approve", held, "--override-hold", "--reason", "hasty")
    assert project.history.runs()[0].id in parsimony("rollback", held, "--reason", "truncated").out
    assert load_model(held).files() == before
    assert project.run(unattended=True, return_state=True).name in ("Unchanged", "Held")
    assert len(project.run_folders()) == 2
