import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from prefect_parsimony import Refused, select
from prefect_parsimony.production.storage.files import digest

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


def rewrite(run, name, change):
    """As someone who also mends the manifest would."""
    values, manifest = (json.loads((run / each).read_text()) for each in (name, "manifest.json"))
    change(values)
    (run / name).write_text(json.dumps(values))
    manifest["files"][name] = digest((run / name).read_bytes())
    (run / "manifest.json").write_text(json.dumps(manifest))


def test_the_stored_model_is_recomputed(project, parsimony):
    project.run()
    (run,) = project.run_folders()
    rewrite(run, "serving/model.json", lambda model: model["scaled_coefficients"].reverse())
    answer = parsimony("verify", run)
    assert (answer.status, "serving/: its predictions differ" in answer.out) == (4, True)


def test_a_run_of_format_1_holds_though_its_verdict_is_now_judged_differently(parsimony, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "format-1", tmp_path / "format-1")
    (run,) = (folder / "runs" / "shops").glob("2*")
    assert parsimony("verify", run).status == 0
    rewrite(run, "decision.json", lambda record: record.update(verdict="only_candidate"))
    answer = parsimony("verify", run)
    assert (answer.status, "verdict is 'only_candidate' in the record" in answer.out) == (0, True)
    rewrite(run, "decision.json", lambda record: record["candidates"][0].update(loglik=0))
    assert parsimony("verify", run).status == 4


def test_a_run_of_format_1_holds_though_its_subtotals_and_empty_row_are_now_left_out(parsimony, tmp_path):
    """Version 0.1.0 wrote the run. Its two reports are left out of the folder and the manifest, for their size."""
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "format-1-subtotals", tmp_path / "sales")
    (run,) = (folder / "runs" / "sales").glob("2*")
    assert json.loads((run / "decision.json").read_text())["rows"]["read"] == 40
    assert select(folder / "sales.yaml").rows.read == 36
    assert parsimony("verify", run).status == 0
    pd.read_parquet(folder / "sales.parquet").dropna().to_parquet(folder / "sales.parquet", index=False)
    answer = parsimony("verify", run)
    assert (answer.status, "The data has changed" in answer.out) == (4, True)


def test_a_model_of_the_series_is_verified_by_its_forecasts(project, parsimony):
    pd.read_csv(project.data).rename_axis("t").to_csv(project.data)
    project.write_spec(data={"source": "data.csv", "time": "t"}, horizon=3, candidates=[{"theta": True}])
    project.run()
    (run,) = project.run_folders()
    assert parsimony("verify", run).status == 0
    project.write_spec(data={"source": "data.csv", "time": "t"}, horizon=3, candidates=[{"theta": True}], name="other")
    pd.read_csv(project.data).eval("y = y + 1").to_csv(project.folder / "other.csv", index=False)
    project.run(project.folder / "other.csv")
    (other,) = project.out.glob("other/*/serving/model.json")
    manifest = json.loads((run / "manifest.json").read_text())
    shutil.copy(other, run / "serving")
    manifest["files"]["serving/model.json"] = digest(other.read_bytes())
    (run / "manifest.json").write_text(json.dumps(manifest))
    assert "its predictions differ" in parsimony("verify", run).out
