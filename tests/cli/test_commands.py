import re
import subprocess
import sys

import pytest
from projects import LINE

from prefect_parsimony import Spec
from prefect_parsimony.cli import build_parser
from prefect_parsimony.engines.search import PoolEvaluator

AUDITED = """
import sys
sys.addaudithook(lambda event, _: print("STARTED") if event == "subprocess.Popen" else None)
from prefect_parsimony.cli import main
try:
    sys.exit(main())
finally:
    print("LOADED", *sorted({"prefect", "numpy", "pandas", "matplotlib"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [(["--help"], 0, "usage: parsimony"), (["run", "spec.yaml"], 2, "Did you mean 'holdout'?")],
)
def test_help_and_a_mistyped_spec_load_nothing_heavy_and_start_no_server(arguments, status, words, project):
    project.write_spec(holdot=0.2)
    done = subprocess.run(
        [sys.executable, "-c", AUDITED, *arguments], cwd=project.folder, capture_output=True, text=True
    )
    assert (done.returncode, words in done.stdout + done.stderr) == (status, True)
    assert done.stdout.splitlines()[-1] == "LOADED"
    assert "STARTED" not in done.stdout


def test_a_mistyped_path_is_explained_before_any_server_starts(project, parsimony, monkeypatch):
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("a process was started"))
    answer = parsimony("run", project.spec, "--data", project.folder / "dta.csv")
    assert (answer.status, "dta.csv" in answer.err) == (2, True)


def test_run_shows_progress_and_ends_on_the_table_the_verdict_and_the_path(project, server, quick_reports, parsimony):
    odd = "[bold]para\x1b[2Jbola[/bold]"
    project.write_spec(candidates=[{"name": LINE, "formula": "y ~ x"}, {"name": odd, "formula": "y ~ x + I(x^2)"}])
    answer = parsimony("run", project.spec, "--out", project.out)
    (run,) = project.history.runs()
    assert answer.status == 0
    assert "Criteria and cross-validation" in answer.err
    assert re.search(rf"^{LINE} +3 .* chosen", answer.out, re.MULTILINE)
    assert r"[bold]para\x1b[2Jbola[/bold]" in answer.out
    assert answer.out.splitlines()[-3:] == [
        run.record().summary.message,
        f"Serving: {LINE} (version {run.id}).",
        f"Report: {run.place}/report.html (and report.pdf)",
    ]

    answer = parsimony("run", project.spec, "--data", project.break_data("bad.csv"), "--out", project.out)
    assert (answer.status, "[missing-column]" in answer.out, len(project.run_folders())) == (3, True, 2)

    answer = parsimony("run", project.spec, "--out", project.data)
    assert (answer.status, "Not a directory" in answer.err) == (2, True)


def test_the_demo_writes_its_files_once(tmp_path, server, quick_reports, parsimony):
    (tmp_path / "demo.csv").write_text("mine\n1\n")
    assert parsimony("demo", "--out", tmp_path).status == 3
    assert (tmp_path / "demo.csv").read_text() == "mine\n1\n"
    assert Spec.load(tmp_path / "demo.yaml").name == "demo"


def test_check_states_the_work_without_fitting(project, parsimony, monkeypatch):
    for fitting in ("score", "fold_losses"):
        monkeypatch.delattr(PoolEvaluator, fitting)
    answer = parsimony("check", project.spec)
    assert answer.status == 0
    assert "120 used of 120 read" in answer.out
    assert "kfold, 5 folds x 1, by squared_error" in answer.out
    refused = parsimony("check", project.spec, "--data", project.break_data("bad.csv"))
    assert (refused.status, "[missing-column]" in refused.err) == (3, True)
    assert not project.out.exists()


def test_report_renders_the_same_page_from_the_record_alone(project, server, parsimony, tmp_path):
    project.run()
    (run,) = project.run_folders()
    project.data.unlink()
    (tmp_path / "lone.json").write_bytes((run / "decision.json").read_bytes())
    assert parsimony("report", tmp_path / "lone.json", "--out", tmp_path / "again").status == 0
    assert (tmp_path / "again/report.html").read_bytes() == (run / "report.html").read_bytes()
    assert (tmp_path / "again/report.pdf").read_bytes().startswith(b"%PDF")
    assert "never changed" in parsimony("report", run, "--out", run).err


@pytest.mark.parametrize(
    "command", ["verify", "history", "report --out x", "predict data.csv --out x.csv", "approve --why x"]
)
def test_a_folder_that_holds_no_run_is_explained(command, project, parsimony, monkeypatch):
    monkeypatch.chdir(project.folder)
    name, *rest = command.split()
    answer = parsimony(name, "nowhere", *rest)
    assert (answer.status, "nowhere" in answer.err) == (2, True)
    assert not (project.folder / "nowhere").exists()


def test_every_argument_has_its_help():
    (commands,) = (action for action in build_parser()._actions if isinstance(action.choices, dict))
    arguments = [(name, action) for name, parser in commands.choices.items() for action in parser._actions]
    assert [(name, action.dest) for name, action in arguments if not action.help] == []
