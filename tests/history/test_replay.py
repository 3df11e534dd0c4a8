import json
import shutil

import pandas as pd
import pytest

from prefect_parsimony import Refused
from prefect_parsimony.history.documents import digest

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


def test_a_run_holds_after_a_move_and_on_the_same_table_in_another_format(project, parsimony, tmp_path):
    project.write_spec(assess=True)
    record = project.run(project.write_data("may.csv", seed=3))
    moved = shutil.move(project.folder, tmp_path / "moved")
    run = moved / "runs" / project.name / record.run.id
    assert parsimony("verify", run).status == 0
    pd.read_csv(moved / "may.csv").to_parquet(tmp_path / "may.parquet")
    assert parsimony("verify", run, "--data", tmp_path / "may.parquet").status == 0


def test_a_changed_file_record_or_table_is_named(project, parsimony):
    project.run()
    (run,) = project.run_folders()

    def complaint():
        answer = parsimony("verify", run)
        assert answer.status == 4
        return answer.out

    for name in ("report.html", "report.pdf", "decision.json"):
        original = (run / name).read_bytes()
        (run / name).write_bytes(original + b" ")
        assert f"{name} has changed" in complaint()
        (run / name).unlink()
        assert f"{name} is missing" in complaint()
        (run / name).write_bytes(original)

    project.write_data(seed=2)
    assert "The data has changed" in complaint()
    project.write_data()

    record, manifest = (json.loads((run / name).read_text()) for name in ("decision.json", "manifest.json"))
    record["candidates"][0]["aic"] -= 5
    (run / "decision.json").write_text(json.dumps(record))
    manifest["files"]["decision.json"] = digest((run / "decision.json").read_bytes())
    (run / "manifest.json").write_text(json.dumps(manifest))
    assert f"candidates[{record['candidates'][0]['name']}].aic is" in complaint()


def test_a_refusal_is_replayed_too(project, parsimony):
    with pytest.raises(Refused):
        project.run(project.break_data())
    assert parsimony("verify", project.run_folders()[0]).status == 0


def test_a_run_on_a_dataframe_asks_for_the_data(project, parsimony):
    project.run(pd.read_csv(project.data))
    answer = parsimony("verify", project.run_folders()[0])
    assert (answer.status, "--data" in answer.err) == (2, True)
    assert parsimony("verify", project.run_folders()[0], "--data", project.data).status == 0
