"""The index pages of a spec and of a folder of specs."""

import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from projects import LINE, PARABOLA, Project
from s3_server import s3  # noqa: F401

from prefect_parsimony import Spec, load_model, select
from prefect_parsimony.production.history import History, Place, Provenance, index_files, overview
from prefect_parsimony.reports import index
from prefect_parsimony.reports.digits import amount
from prefect_parsimony.schema.record import Run

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1/runs"


def page(folder):
    return BeautifulSoup((folder / "index.html").read_text(encoding="utf-8"), "html.parser")


def links(folder):
    return {(folder / unquote(link["href"])).resolve() for link in page(folder).select("a")}


@pytest.fixture
def runs(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "runs")


def add_runs(history, count):
    """Refused ones, which need no model."""
    record = History(Place.at(FORMAT_1 / "shops")).runs()[0].record()
    for _ in range(count):
        refused = record.model_copy(update={"run": Run.begin(), "status": "refused", "incumbent": None})
        history.append(refused, {"report.html": b"a report"}, Provenance(folder="."))


@pytest.mark.usefixtures("server", "quick_reports")
def test_every_change_renews_both_pages_and_their_commands_work(tmp_path, parsimony):
    project = Project.create(tmp_path / "a project", "a <b> & 'c' #1", approval="required")
    folder = project.out / project.name
    project.run()
    project.run(project.write_data(bend=0.6, seed=2))
    assert {run / "report.html" for run in project.run_folders()} < links(folder)
    assert folder / "index.html" in links(project.out)
    assert all(link.exists() for link in links(folder) | links(project.out))
    assert (page(folder).h1.text, page(folder).script, len(page(folder).select("svg"))) == (project.name, None, 3)

    (command,) = {
        each.text for at in (folder, project.out) for each in page(at).select("pre") if "approve" in each.text
    }
    assert parsimony(*shlex.split(command)[1:-1], "<i>real</i>").status == 0
    assert (page(folder).select_one(".headline").text.strip(), page(project.out).pre) == (PARABOLA, None)
    assert "<i>real</i>" in page(folder).text
    assert parsimony("rollback", folder, "--reason", "hasty").status == 0
    assert page(folder).select_one(".headline").text.strip() == next(page(project.out).td.stripped_strings) == LINE

    written = [page(folder), page(project.out)]
    for file in (folder / "index.html", folder / index_files.CARD, project.out / "index.html"):
        file.unlink()
    assert parsimony("index", "--out", project.out).status == 0
    assert [page(folder), page(project.out)] == written


@pytest.mark.usefixtures("server", "quick_reports")
def test_the_error_is_that_of_the_model_in_force_as_page_one_gives_it(project, parsimony):
    def shown():
        spec, cell = page(folder), page(project.out).select("tbody td")[2]
        assert load_model(folder).version in spec.select_one(".verdict").text
        return {
            spec.select_one(".error b").text,
            next(spec.select("tbody td.number")[1].stripped_strings),
            next(cell.stripped_strings),
        }

    def miss(record):
        return amount(record.explanation.accuracy.misfit.mae)

    project.write_spec(approval="required")
    folder = project.out / project.name
    assert {miss(project.run())} == shown()
    proposal = project.run(project.write_data(bend=0.6))
    line = select(Spec.load(project.spec).for_record() | {"candidates": [{"formula": "y ~ x"}]}, project.data)
    assert miss(line) != miss(proposal)
    assert (shown(), f"Average miss: {miss(proposal)}" in page(folder).table.text) == ({miss(line)}, True)
    parsimony("reject", folder, "--reason", "no")
    assert shown() == {miss(line)}

    table = pd.read_csv(project.data)
    held = project.run(table.assign(y=100 * table.y))
    assert shown() == {miss(line)}
    errors, outcomes, _ = page(folder).select("figure")
    assert all(float(chart.select_one(".scale").text) < 3 for chart in (errors, outcomes))
    assert amount(held.incumbent.new_rows.loss**0.5) in outcomes.select_one(".beyond").text
    for at in (folder, project.out):
        assert f"misses “y” by {amount(held.incumbent.new_rows.loss**0.5)} " in page(at).select_one(".proposal").text
    parsimony("approve", folder, "--override-hold", "--reason", "cents from now on")
    assert shown() == {miss(held)}


@pytest.mark.usefixtures("server", "quick_reports")
def test_another_s_file_is_left_and_no_fault_of_the_index_fails_a_run(project, parsimony, monkeypatch):
    project.out.mkdir()
    (project.out / "index.html").write_text("my site")
    monkeypatch.setattr(index, "render_spec", lambda *_: 1 / 0)
    answer = parsimony("run", project.spec, "--out", project.out)
    assert (answer.status, "is not a page of ours" in answer.err, "ZeroDivisionError" in answer.err) == (0, True, True)
    assert parsimony("index", "--out", project.out).status == 2
    assert (project.out / "index.html").read_text() == "my site"


def test_an_earlier_version_s_history_and_a_damaged_one_are_listed(runs, parsimony):
    shutil.copytree(runs / "shops", runs / "damaged")
    next(runs.glob("damaged/*/manifest.json")).write_text("{")
    (runs / "notes").mkdir()
    assert index.refresh_folder_index(Place.at(runs)) == []
    assert [row.th.text for row in page(runs).select("tbody tr")] == ["damaged", "shops"]
    assert "cannot be read" in page(runs).td.text
    assert links(runs) == {next(runs.glob("shops/*/report.html"))}
    assert parsimony("index", "--out", runs).status == 2
    assert (runs / "shops/index.html" in links(runs), list((runs / "notes").iterdir())) == (True, [])


def test_a_spec_that_ends_while_another_writes_the_folder_s_page_is_not_lost(runs):
    def overtaken(cards):
        if not (runs / "other").exists():
            shutil.copytree(runs / "shops", runs / "other")
            assert index.refresh_index(History.of("other", runs)) == []
        return index.render_folder(Place.at(runs), cards)

    index_files.write_folder_index(Place.at(runs), overtaken)
    assert [row.th.text for row in page(runs).select("tbody tr")] == ["other", "shops"]


def test_on_s3_more_runs_cost_the_index_no_more_reads(s3, monkeypatch):  # noqa: F811
    monkeypatch.setattr(overview, "RUNS_IN_DETAIL", 2)
    history, reads = History.of("shops", f"{s3.url}/runs"), []
    for count in (1, 4):
        with history.locked():
            add_runs(history, count)
            history.runs()
            s3.requests.clear()
            assert index.refresh_index(history) == []
            reads.append(len(s3.requests))
    written = BeautifulSoup((history.place / "index.html").read(), "html.parser")
    assert {link["href"] for link in written.select("a")} > {f"{run.id}/report.html" for run in history.runs()}
    assert (reads[1], len(written.select("tbody tr"))) == (reads[0], 2)
    assert s3.filesystem.info(f"{s3.bucket}/runs/index.html")["ContentType"].startswith("text/html")
