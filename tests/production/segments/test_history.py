"""Runs under `by`, and what people do between them."""

import json
import shlex
import shutil

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from projects import LINE, PARABOLA, Project
from s3_server import s3  # noqa: F401
from services import wait_for
from stores import Stores, column, curved, rows_of

from prefect_parsimony import load_model
from prefect_parsimony.production.history import AnotherJob
from prefect_parsimony.production.segments import selecting
from prefect_parsimony.schema.segment_names import id_of

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.fixture
def stores(tmp_path):
    return Stores.create(tmp_path / "a project")


def anew(label):
    return rows_of(label, seed=2)


def changed(before, after):
    return {label for label in after if before.get(label) != after[label]}


def test_failed_and_vanished_segments_keep_their_models_without_the_earlier_folder(stores, parsimony, tmp_path):
    stores.run()
    before = stores.in_force()
    stores.write_data(anew("a"), rows_of("b", rows=1), "d", rows_of("e", rows=1))
    answer = parsimony("run", stores.spec, "--out", stores.out)
    assert (answer.status, "Failed: b, e." in answer.out, "no longer in the data: c" in answer.out) == (6, True, True)
    assert "The choice should take a few seconds." in answer.out + answer.err
    first, second = stores.run_folders()
    shutil.rmtree(first)
    assert changed(before, stores.in_force()) == {"a", "d"}
    assert load_model(second).labels == load_model(stores.place).labels == ["a", "b", "c", "d"]
    assert parsimony("verify", second).status == 0
    assert stores.run(unattended=True, return_state=True).name == "Unchanged"

    answer = parsimony("predict", stores.place, stores.data, "--out", tmp_path / "out.csv")
    blank = pd.read_csv(tmp_path / "out.csv").query("prediction.isna()")
    assert (answer.status, set(blank["store"]), "no model for store 'e'" in answer.err) == (0, {"e"}, True)

    record = stores.run(stores.write_data(anew("a"), anew("b"), anew("c")))
    assert column(record, "action") == {"a": "keep", "b": "keep", "c": "keep", "d": None}
    assert record.segments.record("c").incumbent.changes.previous_run == first.name


def test_holds_and_proposals_are_answered_by_segment(stores, parsimony, server):
    stores.write_spec(approval="required")
    stores.run()
    before = stores.in_force()
    stores.write_data(anew("a"), rows_of("b", rows=20), curved("c", rows=200))
    answer = parsimony("run", stores.spec, "--out", stores.out)
    record = stores.history.runs()[-1].record()
    assert (answer.status, column(record, "action")) == (5, {"a": "keep", "b": "hold", "c": "keep"})
    assert column(record, "pending") == {"a": None, "b": LINE, "c": PARABOLA}
    assert changed(before, stores.in_force()) == {"a", "c"}
    assert stores.run(unattended=True, return_state=True).name == "Held"
    assert parsimony("verify", stores.run_folders()[1]).status == 0

    assert "wait: b, c. Give --segment, or --all" in parsimony("approve", stores.place, "--reason", "x").err
    assert parsimony("approve", stores.place, "--segment", "c", "--segment", "a", "--reason", "x").status == 2
    assert load_model(stores.place).segment("c").name == LINE
    assert "--override-hold" in parsimony("approve", stores.place, "--segment", "b", "--reason", "x").err
    assert "since they are held: b" in parsimony("approve", stores.place, "--all", "--reason", "real").out
    assert "--override-hold" in parsimony("approve", stores.place, "--all", "--reason", "x").err
    assert load_model(stores.place).segment("c").name == PARABOLA
    assert "already approved" in parsimony("reject", stores.place, "--segment", id_of("c"), "--reason", "x").err
    listed = json.loads(parsimony("history", stores.place, "--json").out)[1]["segments"]
    assert (listed["waiting"], listed["rulings"]["c"]["reason"]) == (["b"], "real")
    assert parsimony("reject", stores.place, "--all", "--reason", "cut off").status == 0
    assert stores.in_force()["b"] == before["b"]
    assert "rejected the models for store b" in parsimony("history", stores.place).out
    assert f"In force: {PARABOLA}" in parsimony("history", stores.place, "--segment", "c").out
    assert stores.run(unattended=True, return_state=True).name == "Unchanged"

    def sent():
        events = {each["event"].partition(".")[2]: each["payload"]["segments"] for each in server.events(stores.name)}
        return "rejected" in events and events

    a, b, c = (id_of(label, record.segments.key) for label in "abc")
    about = {"selected": [a, c], "held": [b], "pending": [b, c], "replaced": [c], "deployed": [c], "rejected": [b]}
    assert about.items() <= wait_for(sent).items()

    stores.run(stores.write_data(anew("a"), "b"))
    assert load_model(stores.run_folders()[-1]).segment("c").name == PARABOLA
    assert parsimony("rollback", stores.place, "--segment", "c", "--reason", "hasty").status == 0
    assert load_model(stores.place).segment("c").name == LINE


def test_on_s3_a_segment_is_approved_and_rolled_back(stores, parsimony, s3):  # noqa: F811
    place = f"{s3.url}/{stores.name}"
    for rows in (80, 20):
        stores.run(stores.write_data(rows_of("a", rows=rows)), out=s3.url)
    for command, rows in ((["approve", "--override-hold"], 20), (["rollback"], 80)):
        assert parsimony(*command, place, "--segment", "a", "--reason", "why").status == 0
        assert load_model(place).segment("a").document.rows == rows


def test_a_proposal_lapses_when_its_segment_fails_and_is_made_again(stores, parsimony):
    stores.run()
    held = "a", rows_of("b", rows=20), "c"
    stores.run(stores.write_data(*held))
    stores.run(stores.write_data("a", "c"))
    assert "No replacement waits" in parsimony("approve", stores.place, "--segment", "b", "--reason", "late").err
    record = stores.run(stores.write_data(*held), unattended=True)
    assert column(record, "status") == {"a": "unchanged", "b": "selected", "c": "unchanged"}
    assert column(record, "action")["b"] == "hold"


def test_rollbacks_of_one_segment_and_of_all_survive_unattended_runs(stores, parsimony):
    stores.run()
    first = stores.in_force()
    stores.run(stores.write_data(anew("a"), anew("b"), anew("c")))
    second = stores.in_force()
    assert parsimony("rollback", stores.place, "--segment", "b", "--reason", "bad till").status == 0
    assert stores.in_force() == second | {"b": first["b"]}
    assert "no model from before" in parsimony("rollback", stores.place, "--segment", "b", "--reason", "x").err
    assert stores.run(unattended=True, return_state=True).name == "Unchanged"

    record = stores.run(stores.write_data(rows_of("a", seed=3), anew("b"), anew("c"), "d"), unattended=True)
    assert column(record, "status") == {"a": "selected", "b": "unchanged", "c": "unchanged", "d": "selected"}
    third = stores.in_force()
    assert (changed(second, third), third["b"]) == ({"a", "b", "d"}, first["b"])
    assert parsimony("verify", stores.run_folders()[2]).status == 0

    for expected in (second, first):
        assert parsimony("rollback", stores.place, "--reason", "wrong file").status == 0
        assert stores.in_force() == third | expected
    assert parsimony("rollback", stores.place, "--reason", "further").status == 2
    assert parsimony("rollback", stores.run_folders()[2], "--reason", "it was right").status == 0
    assert stores.in_force() == third
    statuses = [entry["status"] for entry in json.loads(parsimony("history", stores.place, "--json").out)]
    assert statuses == ["selected", "selected", "rollback", "selected", *["rollback"] * 3]


def test_labels_stay_text_and_never_reach_the_server(stores, parsimony, server, tmp_path, monkeypatch):
    monkeypatch.setattr("prefect_parsimony.reports.render_pdf", lambda html, decision: b"%PDF")
    labels = ["../../up", "<script>secret-shop</script>", "-it's $(x)", "北京", "Case", "case", "n" * 400]
    stores.run(stores.write_data(*labels))
    answer = parsimony(
        "run", stores.spec, "--data", stores.write_data(*(rows_of(x, rows=20) for x in labels)), "--out", stores.out
    )
    run = stores.run_folders()[1]
    folders = [path.name for path in (run / "segments").iterdir()]
    assert (answer.status, len({name.lower() for name in folders}), max(map(len, folders)) < 50) == (5, 7, True)
    assert parsimony("report", run, "--out", tmp_path / "all").status == 0
    pages = [
        BeautifulSoup(file.read_text(), "html.parser")
        for file in (tmp_path / "all/report.html", stores.place / "index.html")
    ]
    assert all(labels[1] in page.text and not page.script for page in pages)
    stored = server.stored()
    assert not any(
        guess in stored for guess in ("secret-shop", id_of(labels[1]), stores.history.runs()[1].manifest.segment_key)
    )

    commands = [shlex.split(each.text) for each in pages[1].select("pre") if "approve" in each.text]
    assert [parsimony(*command[1:]).status for command in commands] == [0] * 7 + [2]
    assert parsimony("report", run, "--segment", labels[1], "--out", tmp_path / "one").status == 0
    assert labels[1] in BeautifulSoup((tmp_path / "one/report.html").read_text(), "html.parser").h1.text


def test_verify_vouches_for_each_segment_s_files_and_decision(stores, parsimony, monkeypatch):
    stores.run()
    (run,) = stores.run_folders()
    original = selecting.run_procedure

    def otherwise(study, *rest):
        found = original(study, *rest)
        return found._replace(record=found.record.model_copy(update={"chosen": PARABOLA}))

    monkeypatch.setattr(selecting, "run_procedure", otherwise)
    answer = parsimony("verify", run, "--segment", "b")
    assert (answer.status, "store b: chosen" in answer.out, "store a" in answer.out) == (4, True, False)
    file = run / "segments" / id_of("a", stores.history.runs()[0].manifest.segment_key) / "serving/model.json"
    file.write_text(file.read_text() + " ")
    assert f"{file.relative_to(run)} has changed" in parsimony("verify", run).out


def test_a_run_that_died_goes_on_from_its_finished_batches(stores, monkeypatch):
    from prefect_parsimony.tasks import storing

    with monkeypatch.context() as patch:
        patch.setattr(storing, "render_html", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            stores.run()
    monkeypatch.setattr(selecting, "run_procedure", None)
    record = stores.run()
    assert set(column(record, "status").values()) == {"selected"}
    assert stores.history.runs()[0].record().segments.record("a").run == record.run == record.segments.record("a").run
    assert {*column(record, "version").values(), load_model(stores.place).version} == {record.run.id}


def test_a_finished_batch_is_not_reused_once_another_model_is_in_force(stores, parsimony, monkeypatch):
    from prefect_parsimony.tasks import storing

    stores.write_spec(approval="required")
    for rows in ("a", curved("a", rows=200)):
        stores.run(stores.write_data(rows))
    with monkeypatch.context() as patch:
        patch.setattr(storing, "render_html", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            stores.run()
    assert parsimony("approve", stores.place, "--all", "--reason", "real").status == 0
    assert column(stores.run(), "serving") == {"a": PARABOLA}


def test_adding_or_dropping_by_makes_another_job(stores, parsimony):
    for by in (None, "store", None):
        Project.write_spec(stores, by=by)
        if stores.run_folders():
            with pytest.raises(AnotherJob, match="its `by` is"):
                stores.run()
            assert parsimony("claim", stores.spec, "--out", stores.out, "--reason", "finer").status == 0
        assert (stores.run().segments is None) == (by is None) == hasattr(load_model(stores.place), "document")
    assert "another job's" in parsimony("rollback", stores.place, "--reason", "back").err
    assert "has no segments" in parsimony("approve", stores.place, "--segment", "a", "--reason", "x").err
    assert parsimony("history", stores.place).status == 0


def test_a_model_of_the_job_before_a_claim_is_not_kept(stores, parsimony):
    stores.run()
    stores.write_spec(response="x", candidates=[{"formula": "x ~ y"}])
    assert parsimony("claim", stores.spec, "--out", stores.out, "--reason", "the other way").status == 0
    record = stores.run(stores.write_data("a", rows_of("b", rows=1)))
    assert (column(record, "action"), load_model(stores.place).labels) == ({"a": "replace", "b": None}, ["a"])


def test_a_run_whose_segments_all_fail_is_refused_and_changes_nothing(stores, parsimony):
    stores.write_spec(data={"source": "data.csv", "checks": {"min_rows": 50}})
    stores.write_data("a", rows_of("b", rows=30))
    assert "Would fail: b." in parsimony("check", stores.spec).out
    stores.run()
    before = stores.in_force()
    stores.write_data(rows_of("a", rows=30), rows_of("b", rows=30))
    assert [
        parsimony(*command).status for command in (("check", stores.spec), ("run", stores.spec, "--out", stores.out))
    ] == [3, 3]
    assert stores.run(unattended=True, return_state=True).name == "Refused"
    assert (stores.in_force(), len(stores.run_folders())) == (before, 2)
    assert parsimony("verify", stores.run_folders()[1]).status == 0


@pytest.mark.parametrize("by", ["store", None])
def test_the_forecast_of_a_held_model_says_that_it_starts_early(stores, parsimony, tmp_path, by):
    def write(rows, factor):
        whole = rows_of("b", rows=rows).assign(t=range(rows))
        whole.assign(y=whole.y * (1 + factor * (whole.t >= 60))).to_csv(stores.data, index=False)

    stores.write_spec(by=by, horizon=2, data={"source": "data.csv", "time": "t"}, candidates=[{"formula": "y ~ 1"}])
    for rows, factor, is_early in ((60, 0, False), (100, 100, True)):
        write(rows, factor)
        stores.run()
        answer = parsimony("forecast", stores.place, "--out", tmp_path / "next.csv")
        assert ("an earlier run's data" in " ".join(answer.err.split())) == is_early
