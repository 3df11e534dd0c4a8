import json

import pytest
from projects import LINE, PARABOLA

from prefect_parsimony import load_model


@pytest.fixture
def waiting(project, server, quick_reports):
    """The line serves, and the parabola waits for approval."""
    project.write_spec(approval="required")
    project.run()
    incumbent = project.run(project.write_data(bend=2)).incumbent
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
