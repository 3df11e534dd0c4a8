"""Credentials from the blocks that a workspace has, and the assets that a run declares."""

import json
import os
import secrets
import sqlite3
from contextlib import closing
from datetime import timedelta
from urllib.parse import urlsplit

import postgres_server
import pytest
from projects import LINE
from s3_server import s3  # noqa: F401
from services import wait_for

from prefect_parsimony import DataError, load_model, select
from prefect_parsimony.production.history import Place
from prefect_parsimony.runtime import blocks
from prefect_parsimony.tasks.assets import asset_key

pytestmark = pytest.mark.usefixtures("server", "quick_reports")
POINTS = "SELECT n::float8 AS x, 2 * n + sin(n) AS y FROM generate_series(1, 60) AS n ORDER BY n"


def about(server, key):
    return server.post("/events/filter", filter={"resource": {"id": [key]}, "order": "ASC"})["events"]


def all_text(folder):
    return "".join(file.read_text(errors="ignore") for file in folder.rglob("*") if file.is_file())


def test_a_query_connects_by_a_sqlalchemy_connector(project, server, parsimony):
    connectors = pytest.importorskip("prefect_sqlalchemy")
    if (programs := postgres_server.binaries()) is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres_server.running(programs) as url:
        address = urlsplit(url)
        where = {"host": "127.0.0.1", "port": address.port, "database": "postgres"}

        def save(name, password=None, driver="psycopg2", **keys):
            info = connectors.ConnectionComponents(
                driver=f"postgresql+{driver}", **where, username=address.username, password=password
            )
            connectors.SqlAlchemyConnector(connection_info=info, **keys).save(name, overwrite=True)
            project.write_spec(data={"connection_block": name, "query": POINTS})

        save("warehouse", address.password)
        record = project.run()
        assert (record.rows.used, record.data.location) == (
            60,
            f"postgresql+psycopg2://127.0.0.1:{address.port}/postgres",
        )
        assert address.password not in all_text(project.out) + server.stored()
        assert (
            about(server, f"postgresql://127.0.0.1:{address.port}/postgres")[0]["event"] == "prefect.asset.referenced"
        )

        save("by-arguments", connect_args={"password": address.password})
        assert select(project.spec).rows.used == 60
        save("by-text", address.password, "psycopg")
        assert select(project.spec).rows.used == 60
        save("outdated", "an old p@ss/word")
        answer = parsimony("check", project.spec)
        assert (answer.status, "authentication failed" in answer.err, "p@ss" in answer.err) == (2, True, False)
    project.write_spec(data={"connection_block": "sqlalchemy-connector/absent", "query": POINTS})
    with pytest.raises(DataError, match="no SqlAlchemyConnector block 'absent'"):
        select(project.spec)


def test_a_connector_may_hold_a_whole_url(project):
    connectors = pytest.importorskip("prefect_sqlalchemy")
    with closing(sqlite3.connect(project.folder / "points.db")) as database, database:
        database.execute("CREATE TABLE points (x, y)")
        database.executemany("INSERT INTO points VALUES (?, ?)", [(n, 2 * n + n % 3) for n in range(40)])
    connectors.SqlAlchemyConnector(connection_info=f"sqlite:///{project.folder}/points.db").save("file", overwrite=True)
    project.write_spec(data={"connection_block": "file", "query": "SELECT * FROM points"})
    assert select(project.spec).rows.used == 40


@pytest.fixture
def lake(s3, monkeypatch):  # noqa: F811
    """The keys in the environment are refused, so only the block's can work."""
    aws, key, secret = pytest.importorskip("prefect_aws"), f"AKIA{secrets.token_hex(8)}", secrets.token_hex(20)
    client = {"endpoint_url": os.environ["AWS_ENDPOINT_URL"], "config": {"read_timeout": 30}}
    block = aws.AwsCredentials(aws_access_key_id=key, aws_secret_access_key=secret, aws_client_parameters=client)
    block.save("lake", overwrite=True)
    monkeypatch.setattr(s3, "allows", lambda request: f"{key}/" in request.headers["Authorization"])
    return f"aws-credentials/lake::{s3.url}", secret


def test_a_source_and_a_history_on_s3_take_their_keys_from_a_block(project, lake, s3, server, parsimony):  # noqa: F811
    bucket, secret = lake
    Place.at(f"{bucket}/data.csv").write(project.data.read_bytes())
    project.write_spec(data={"source": f"{bucket}/data.csv"})
    assert parsimony("run", project.spec, "--out", f"{s3.url}/runs").status == 2
    record = project.run(out=f"{bucket}/runs")
    history = Place.at(f"{bucket}/runs/{project.name}")
    assert load_model(history.location).name == LINE
    assert parsimony("verify", history / record.run.id).status == 0
    written = b"".join(history.filesystem.cat(history.filesystem.find(s3.bucket)).values()).decode(errors="ignore")
    assert ("prefect-parsimony index" in written, secret in written + server.stored()) == (True, False)
    assert about(server, f"{s3.url}/runs/{project.name}")
    assert "no AwsCredentials block 'pond'" in parsimony("history", "--out", f"aws-credentials/pond::{s3.url}").err


def test_keys_are_asked_for_again_before_a_role_could_expire(lake, monkeypatch):
    aws, asked = pytest.importorskip("prefect_aws"), []
    session = aws.AwsCredentials.get_boto3_session
    monkeypatch.setattr(aws.AwsCredentials, "get_boto3_session", lambda block: asked.append(1) or session(block))
    for life, renewed in ((blocks._STATED_LIFE, False), (blocks._STATED_LIFE - timedelta(minutes=6), True)):
        monkeypatch.setattr(blocks, "_STATED_LIFE", life)
        file = Place.at(f"{lake[0]}/file")
        file.write(b"content")
        asked.clear()
        assert (file.read(), bool(asked)) == (b"content", renewed)


def test_the_model_is_materialized_from_the_data_when_it_changes(project, server, parsimony):
    first = project.run()
    project.run(project.write_data("short.csv", rows=30))
    assert parsimony("approve", project.out / project.name, "--override-hold", "--reason", "real").status == 0
    key = asset_key(str(project.out / project.name))
    run, approval = wait_for(lambda: len(events := about(server, key)) == 2 and events)
    assert run["event"] == approval["event"] == "prefect.asset.materialization.succeeded"
    assert (run["payload"]["run"], run["payload"]["serving"]) == (first.run.id, LINE)
    assert asset_key(str(project.data)) in json.dumps(run["related"])
    assert asset_key("/a b/北京 #1/[x].csv") == "file:///a~20b/北京~20~231/~5Bx~5D.csv"
