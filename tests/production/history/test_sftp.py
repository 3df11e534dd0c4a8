import pytest
from sftp_server import PASSWORD, sftp  # noqa: F401

from prefect_parsimony import load_model
from prefect_parsimony.flows.arrivals import Inbox
from prefect_parsimony.production.history import Place


@pytest.mark.usefixtures("server", "quick_reports")
def test_a_source_an_inbox_and_a_history_may_be_on_sftp(project, parsimony, sftp):  # noqa: F811
    url, root = sftp
    out, folder, runs = f"{url}/runs", f"{url}/runs/{project.name}", []
    (root / "inbox").mkdir()
    inbox = Inbox(Place.at(f"{url}/inbox"), project.history, settle=0)
    for seed, name in enumerate(("may.csv", "june.csv")):
        project.write_data(seed=seed).rename(root / "inbox" / name)
        assert name in [file.name for file in inbox.complete()]
        runs.append(project.run(f"{url}/inbox/{name}", out=out).run.id)
    assert load_model(folder).version == runs[1]
    answer = parsimony("rollback", folder, "--reason", "bad month")
    assert (answer.status, answer.err, load_model(folder).version) == (0, "", runs[0])
    assert not any(PASSWORD.encode() in file.read_bytes() for file in root.rglob("*") if file.is_file())

    answer = parsimony("history", folder.replace(PASSWORD, "mistyped"))
    assert (answer.status, "Authentication" in answer.err, "mistyped" in answer.err) == (2, True, False)
