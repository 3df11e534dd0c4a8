"""The scoring flow and its command, on a real server."""

import secrets

import numpy as np
import pandas as pd
import pytest
from stores import Stores, curved, rows_of

from prefect_parsimony import load_model
from prefect_parsimony.flows import score_model
from prefect_parsimony.production.scoring.shadow import read_shadow
from prefect_parsimony.schema.record.versions import proposal_of

pytestmark = pytest.mark.usefixtures("server", "quick_reports")
KEYS = {
    "data": {"source": "data.csv", "id": "id"},
    "approval": "required",
    "scoring": {"source": "new.csv", "destination": "scores.csv"},
}


def run(project, table):
    table.assign(id=range(len(table))).to_csv(project.data, index=False)
    return project.run()


def test_the_command_scores_holds_and_shadows_and_tells_the_server_no_cell(project, server, parsimony):
    cell, command = f"ada{secrets.token_hex(4)}", ("score", project.spec, "--out", project.out)
    assert "has no `scoring`" in parsimony(*command).err
    project.write_spec(**KEYS)
    new = rows_of("a", seed=9).assign(id=[f"{cell}{row}" for row in range(80)])
    new.to_csv(project.folder / "new.csv", index=False)
    assert parsimony(*command).status == 2

    run(project, rows_of("a"))
    waiting = proposal_of(run(project, curved("a", rows=200)).run.id)
    answer = parsimony(*command)
    assert (answer.status, "scored 80 rows" in answer.out, "waiting model would move" in answer.out) == (0, True, True)
    before, after = (load_model(project.history.place, version).predict(new) for version in (None, waiting))
    scores, moved = pd.read_csv(project.folder / "scores.csv"), read_shadow(project.history, waiting).overall
    assert scores["prediction"].to_numpy() == pytest.approx(before.to_numpy())
    changes = (after - before).abs()
    assert (moved.after, moved.mean_change, moved.largest_change) == pytest.approx(
        (after.mean(), changes.mean(), changes.max())
    )

    written = (project.folder / "scores.csv").read_bytes()
    new.assign(x=np.nan).to_csv(project.folder / "new.csv", index=False)
    answer = parsimony(*command)
    assert (answer.status, "x is missing in 80 of 80 rows" in answer.err) == (5, True)
    state = score_model(project.spec, new.assign(x=cell), project.out, return_state=True)
    assert (state.name, state.result().is_held) == ("Held", True)
    assert (project.folder / "scores.csv").read_bytes() == written

    assert cell not in server.stored()
    told = [event for event in server.events(project.name) if event["event"].endswith(("scored", "batch.held"))]
    assert [event["payload"].get("codes") for event in told] == [None, ["gaps"], ["mixed-column"]]


def test_each_row_has_its_segments_version_and_only_waiting_segments_are_shadowed(tmp_path):
    stores = Stores.create(tmp_path)
    stores.write_spec(**KEYS)
    run(stores, pd.concat([rows_of("a"), rows_of("b")]))
    run(stores, pd.concat([rows_of("a", seed=2), curved("b", rows=200)]))
    new = pd.concat([rows_of("a", seed=9), rows_of("b", seed=9, rows=30)]).assign(id=range(110))
    shadow, model = score_model(stores.spec, new, stores.out).shadow, load_model(stores.place)
    versions = pd.read_csv(stores.folder / "scores.csv").groupby("store")["model_version"].unique()
    assert versions.map(list).to_dict() == {label: [model.segment(label).version] for label in "ab"}
    assert (list(shadow.segments), shadow.overall.rows) == (["b"], 30)
