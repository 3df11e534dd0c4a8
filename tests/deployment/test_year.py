"""The year of docs/guides/year.md, on a Prefect server with a password, PostgreSQL, and chromium.

With PARSIMONY_SCREENSHOT set to a file, it also takes the manual's picture of the form.
"""

import os
import runpy
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx
import pandas as pd
import postgres_server
import psutil
import pytest
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings
from services import PATIENCE, free_port, program, running, started_server, wait_for
from sqlalchemy import create_engine, text

from prefect_parsimony import flows, load_model

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM, POSTGRES = shutil.which("chromium"), postgres_server.binaries()
pytestmark = pytest.mark.skipif(not (CHROMIUM and POSTGRES), reason="it needs chromium and PostgreSQL")

EXAMPLE = Path(__file__).parents[2] / "examples/year"
USER, PASSWORD = "team", "hunter2"
OFFLINE = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
# The 151st row of a batch waits for a lock, so half of the batch is written when its process is killed.
STALL = """
create function stall() returns trigger language plpgsql as $$
begin
  if new.id::bigint = 3150 then perform pg_advisory_xact_lock(1); end if;
  return new;
end $$;
create trigger stall before insert on scores for each row execute function stall()
"""


@pytest.fixture
def database(monkeypatch):
    with postgres_server.running(POSTGRES) as url:
        monkeypatch.setenv("RENTS_DATABASE", url.replace("postgresql", "postgresql+psycopg", 1))
        engine = create_engine(os.environ["RENTS_DATABASE"], isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            yield connection
        engine.dispose()


@pytest.fixture
def server(database, tmp_path_factory, monkeypatch):
    """It keeps its own state in PostgreSQL too."""
    database.execute(text("create database prefect"))
    url = database.engine.url.set(drivername="postgresql+asyncpg", database="prefect")
    home = tmp_path_factory.mktemp("server")
    settings = {
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": url.render_as_string(hide_password=False),
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    }
    with started_server(home, auth=(USER, PASSWORD), **settings) as server:
        client = {PREFECT_API_URL: server.url, PREFECT_API_AUTH_STRING: f"{USER}:{PASSWORD}"}
        for setting, value in client.items():
            monkeypatch.setenv(setting.name, value)
        with temporary_settings(client):
            yield server


@contextmanager
def browser(*origins):
    """A page that can reach these origins and no other."""
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        credentials = {"username": USER, "password": PASSWORD, "origin": origins[0]}
        page = chromium.new_page(http_credentials=credentials, viewport={"width": 1100, "height": 1200})
        page.route(lambda url: not url.startswith(tuple(f"{each}/" for each in origins)), lambda route: route.abort())
        page.set_default_timeout(1000 * PATIENCE / 4)
        yield page
        chromium.close()


def approve(page, version):
    """From the index, as someone who has not yet logged in to Prefect."""
    page.get_by_role("link", name="Approve or reject").click()
    page.locator("input[type=password]").fill(f"{USER}:{PASSWORD}")
    page.keyboard.press("Enter")
    page.get_by_text("Your name").wait_for()
    page.reload()  # which clears the complaints from before the login
    page.get_by_text("Your name").wait_for()
    _, filled, reviewer, reason, *_ = page.locator("textarea").all()
    assert filled.input_value() == version
    page.get_by_role("group").get_by_role("button").first.press("ArrowDown")
    page.get_by_role("option", name="approve", exact=True).click()
    reviewer.fill("Pricing team")
    reason.fill("Lifts were fitted in July, so the floor matters now.")
    if picture := os.environ.get("PARSIMONY_SCREENSHOT"):
        top, last = page.get_by_text("version", exact=True).bounding_box()["y"] - 16, reason.bounding_box()
        area = {
            "x": last["x"] - 20,
            "y": top,
            "width": last["width"] + 40,
            "height": last["y"] + last["height"] + 20 - top,
        }
        page.screenshot(path=picture, clip=area)
    with page.expect_response("**/create_flow_run") as answer:
        page.get_by_role("button", name="Submit").click()
    assert answer.value.ok


def test_a_year(database, server, webhook, parsimony, tmp_path, monkeypatch):
    """The turning points are runs of `serve`. A quiet month calls the flows here, which spares two processes."""
    advance, log = runpy.run_path(str(EXAMPLE / "month.py"))["advance"], tmp_path / "serve.log"
    reports = f"http://127.0.0.1:{(port := free_port())}"
    (tmp_path / "rents.yaml").write_text((EXAMPLE / "rents.yaml").read_text().replace("http://127.0.0.1:8080", reports))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEAM_HOOK", webhook[0])
    posted = webhook[1]

    def ended(count):
        wait_for(lambda: len(server.flow_runs("rents")) >= count, log)
        return server.flow_runs("rents")[count - 1]["state_name"]

    def trigger(flow):
        assert parsimony("trigger", "rents.yaml", "--flow", flow).status == 0

    def quiet(*months):
        for month in months:
            advance(month)
            assert not flows.score_model("rents.yaml").is_held
            assert not flows.monitor_model("rents.yaml").is_degraded

    def scores():
        return pd.read_sql("select id, model_version from scores", database)

    advance(1)
    assert parsimony("notify", "rents.yaml", "--webhook-env", "TEAM_HOOK").status == 0
    with running(program("parsimony"), "serve", "rents.yaml", "--reselect", "--reports", port, log=log) as serve:
        wait_for(lambda: "Reports: " in log.read_text(), log)
        trigger("select")
        assert ended(1) == "Completed", log.read_text()
        first = load_model("runs/rents")
        assert first.name == "area and distance"
        quiet(1, 2)

        advance(3)
        database.execute(text(STALL))
        database.execute(text("select pg_advisory_lock(1)"))
        trigger("score")
        stalled = "select count(*) from pg_stat_activity where wait_event = 'advisory' and datname = current_database()"
        wait_for(lambda: database.scalar(text(stalled)) or server.flow_runs("rents")[1:], log)
        for child in psutil.Process(serve.pid).children(recursive=True):
            if "resource_tracker" not in str(child.cmdline()):
                child.kill()
        assert ended(2) == "Crashed"
        database.execute(text("select pg_advisory_unlock(1)"))
        assert len(scores()) == 600, "nothing of March is written"
        trigger("score")
        assert (ended(3), len(scores())) == ("Completed", 900)
        quiet(3, 4, 5, 6, 7)  # July's rents are not yet known

        advance(8)
        trigger("monitor")
        assert ended(4) == "Degraded"
        assert ended(5) == "Waiting", log.read_text()
        (waiting,) = wait_for(lambda: [each for each in server.events("rents") if each["event"].endswith("pending")])
        proposal = waiting["payload"]["pending_version"]
        assert flows.score_model("rents.yaml").shadow.version == proposal
        flows.monitor_model("rents.yaml")  # another look starts no other selection

        (notice,) = wait_for(lambda: [each for each in posted if "parsimony.pending" in each])
        (report,) = (line for line in notice.splitlines() if line.startswith(reports))
        assert httpx.get(report).status_code == 401
        assert httpx.get(report.replace("report.html", "decision.json"), auth=server.auth).status_code == 404
        with browser(reports, server.url.removesuffix("/api")) as page:
            page.goto(report)
            assert "with the floor" in page.locator("body").inner_text()
            page.goto(f"{reports}/rents/")
            assert page.get_by_role("link", name="Approve or reject").get_attribute("href") in notice
            approve(page, proposal)
        assert ended(6) == "Approved", log.read_text()
        approved = load_model("runs/rents")
        assert (approved.name, approved.version) == ("with the floor", proposal)
        assert "Pricing team" in httpx.get(f"{reports}/rents/", auth=server.auth).text
        quiet(9, 10, 11, 12)

    story = ["Completed", "Crashed", "Completed", "Degraded", "Answered", "Approved"]
    assert [run["state_name"] for run in server.flow_runs("rents")] == story
    rows = scores()
    assert (len(rows), rows.id.is_unique) == (3600, True)
    assert rows.model_version.value_counts()[[first.version, proposal]].tolist() == [2100, 1200]
    wait_for(lambda: len(posted) >= 5)
    subjects = [
        "parsimony.selected",
        "score-model crashed",
        "parsimony.degraded",
        "parsimony.pending",
        "parsimony.replaced",
    ]
    assert [each.splitlines()[0] for each in posted] == [f"rents: {subject}" for subject in subjects]
    assert "Traceback" not in log.read_text()
