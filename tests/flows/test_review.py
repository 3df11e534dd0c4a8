"""The review flow, and what leads a reviewer to it."""

import json
import secrets
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from prefect import get_client
from prefect.flow_engine import run_flow
from projects import CURVE, LINE, PARABOLA, Project

from prefect_parsimony import load_model
from prefect_parsimony.flows import deployment, review_model, select_model
from prefect_parsimony.production.history import Snapshot
from prefect_parsimony.production.history.links import form_of
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.segment_names import id_of

pytestmark = pytest.mark.usefixtures("server", "quick_reports")
OVERRIDE, ROLL_BACK = "approve and override the hold", "roll back to this version"


def review(project, version, decision, reviewer="Risk", reason="Read it", **options):
    return review_model(project.spec, version, decision, reviewer, reason, out=project.out, **options)


def deploy(project, flow, **parameters):
    parameters = {"spec": str(project.spec), "out": str(project.out)} | parameters
    return deployment.describe(project.name, parameters, None, flow).apply()


def test_a_deployed_run_that_waits_stands_out_until_its_version_is_approved(project, server):
    project.write_spec(approval="required", report={"base_url": "https://r.example/runs(2)"})
    first = project.run().run.id
    project.write_data(bend=CURVE)
    form, selection = deploy(project, "review-model"), deploy(project, "select-model")
    with get_client(sync_client=True) as client:
        runs = [client.create_flow_run_from_deployment(selection) for _ in range(2)]
    for run in runs:  # the second finds nothing new
        run_flow(select_model, flow_run=run, return_type="state")
    ended = server.flow_runs(project.name)
    assert [(run["state_type"], run["state_name"]) for run in ended] == [("FAILED", "Waiting")] * 2
    record = project.history.runs()[-1].record()
    version = record.incumbent.pending_version
    assert ended[0]["name"].startswith(f"{project.name} · {ended[0]['start_time'][:4]}-")

    link = form_of(project.history.place).link(version)
    assert urlsplit(link).path == f"/deployments/deployment/{form}/run"
    filled = json.loads(parse_qs(urlsplit(link).query)["parameters"][0])
    assert filled == {"spec": str(project.spec), "out": str(project.out), "version": version}
    markdown = {"flow_run_id": {"any_": [str(runs[0].id)]}, "type": {"any_": ["markdown"]}}
    (artifact,) = server.post("/artifacts/filter", artifacts=markdown)
    assert f"(https://r.example/runs%282%29/{project.name}/{record.run.id}/report.html)" in artifact["data"]
    assert f"[Approve or reject]({link})" in artifact["data"]

    for wrong, words in (
        ({"version": record.run.id}, f"{version} waits for approval"),
        ({"version": "../elsewhere-proposal"}, "no proposal of this spec"),
        ({"reviewer": " "}, "name and a reason"),
        ({"reason": None}, "name and a reason"),
        ({"decision": "yes"}, "one of these"),
        ({"segments": "all"}, "no `by`"),
    ):
        with pytest.raises(ParsimonyError, match=words):
            review(project, **{"version": version, "decision": "approve"} | wrong)
    assert load_model(project.history.place).name == LINE

    assert review(project, version, "approve") == version
    assert load_model(project.history.place).name == PARABOLA
    ruling = project.history.ledger().ruling(project.history.runs()[-1])
    assert (ruling.author, ruling.reason) == ("Risk", "Read it")
    assert [(run["state_type"], run["state_name"]) for run in server.flow_runs(project.name)] == [
        ("COMPLETED", "Answered")
    ] * 2
    with pytest.raises(ParsimonyError, match="Risk already approved"):
        review(project, version, "reject", "Bob")

    state = review(project, first, ROLL_BACK, return_state=True)
    assert (state.name, state.result(), load_model(project.history.place).version) == ("RolledBack", first, first)


def test_a_hold_is_overridden_only_in_so_many_words_and_only_for_the_version_that_was_read(project):
    first = project.run().run.id
    lapsed = project.run(project.write_data(rows=20)).incumbent.pending_version
    held = project.run(project.write_data(rows=20, seed=2)).incumbent.pending_version
    with pytest.raises(ParsimonyError, match="has lapsed"):
        review(project, lapsed, OVERRIDE)
    with pytest.raises(ParsimonyError, match=f'look broken.*choose "{OVERRIDE}"') as refusal:
        review(project, held, "approve")
    assert ("--" in str(refusal.value), load_model(project.history.place).version) == (False, first)
    assert review(project, held, OVERRIDE) == held


def test_the_form_of_another_folder_of_runs_is_not_linked(project, tmp_path):
    deploy(project, "review-model", out=str(tmp_path / "elsewhere"))
    project.run()
    assert form_of(project.history.place) is None


def test_segments_are_reviewed_by_their_ids_and_no_label_reaches_the_server(tmp_path, server, parsimony):
    project = Project.create(tmp_path, by="shop", approval="required")
    bent, broken, same = labels = [f"shop-{secrets.token_hex(6)}" for _ in range(3)]

    def run(*changes):
        tables = [pd.read_csv(project.write_data(**change)) for change in changes]
        pd.concat(tables, keys=labels, names=["shop"]).reset_index("shop").to_csv(project.data, index=False)
        return project.run()

    run({}, {}, {})
    record = run({"bend": CURVE}, {"rows": 20}, {})
    version, folder = f"{record.run.id}-proposal", project.run_folders()[-1]
    ids = {label: id_of(label, record.segments.key) for label in labels}
    assert {page.stem for page in folder.glob("waiting/*.html")} == {ids[bent], ids[broken]}
    assert parsimony("verify", folder).status == 0

    for segments, words in (
        ("", "or by their ids"),
        (f"{ids[bent]}, 0123", "or by their ids"),
        (f"{ids[bent]}, {ids[broken]}", f"For the segment {ids[broken]}: .*held run"),
        (ids[same], f"For the segment {ids[same]}: No replacement waits"),
    ):
        with pytest.raises(ParsimonyError, match=words):
            review(project, version, "approve", segments=segments)
    assert Snapshot.of(project.history).waiting.keys() == {bent, broken}
    assert "still wait: 1" in review(project, version, "approve", segments="all", return_state=True).message
    review(project, version, "reject", segments=ids[broken])
    after = Snapshot.of(project.history)
    assert (after.waiting, [after.in_force[label].name for label in labels]) == ({}, [PARABOLA, LINE, LINE])
    review(project, project.history.runs()[0].id, ROLL_BACK, segments=ids[bent])
    assert Snapshot.of(project.history).in_force[bent].name == LINE
    stored = server.stored()
    assert [label for label in labels if label in stored] == []
