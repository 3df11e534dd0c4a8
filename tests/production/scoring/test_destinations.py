"""Every destination gets each row once, whole or not at all."""

import json
import secrets
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import postgres_server
import pytest
from scoring_jobs import Job, customers

from prefect_parsimony import ParsimonyError
from prefect_parsimony.production.history import History
from prefect_parsimony.production.scoring import chunks

KINDS = ["sqlite:///scores.db", "postgres", "scores.csv", "scores.tsv", "out/scores.parquet", "memory://{}/scores.csv"]
AWKWARD = [
    "007",
    "7",
    "=1+1",
    "'=1+1",
    "-x",
    "x'); DROP TABLE scores; --",
    'a "b",\tc',
    "two\nlines",
    "北京",
    "NA",
    "%s",
]
KILLED = """
import json, os, signal, sys
from pathlib import Path
from prefect_parsimony import Spec
from prefect_parsimony.production.history import History, Place
from prefect_parsimony.production.scoring import procedure, spool

def tables(self, schema, whole=spool.Spool.tables):
    yield from whole(self, schema)
    if "prediction" in schema.names:
        os.kill(os.getpid(), signal.SIGKILL)

spool.Spool.tables = tables
procedure.score_batch(Spec.load(json.load(sys.stdin), Path.cwd()), History(Place.at(sys.argv[1])), "new.csv")
"""


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    return Job.fitted(tmp_path_factory.mktemp("job"))


@pytest.fixture(scope="module")
def postgres():
    if (programs := postgres_server.binaries()) is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres_server.running(programs) as url:
        yield url


@pytest.fixture
def job(request, fitted, tmp_path):
    name = secrets.token_hex(4)
    destination = request.getfixturevalue("postgres") if request.param == "postgres" else request.param.format(name)
    return fitted.to(destination, tmp_path, table=f'Scores "{name}" 100% :x')


def by_id(table):
    return table.astype({"id": "str"}).set_index("id").sort_index()


@pytest.mark.parametrize("job", KINDS, indirect=True)
def test_a_row_is_there_once_for_each_version(job, monkeypatch, tmp_path):
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 40)
    assert job.scores().empty
    first, second = customers(100, 1), customers(100, 2, first=50)
    second.loc[0, "a"], second.loc[1, "a"] = np.nan, 30.0
    job.score(first)
    outcome = job.score(second)
    assert (outcome.rows, outcome.blank, outcome.filled, outcome.capped) == (100, 0, 1, 1)

    scores, both = by_id(job.scores()), pd.concat([first[:50], second], ignore_index=True)
    with pytest.warns(UserWarning):
        expected = by_id(job.model.predict_frame(both).assign(id=both["id"]))
    pd.testing.assert_frame_equal(scores[["prediction", "low", "high"]], expected)
    assert list(scores.columns[3:]) == ["filled", "capped", "model_version", "scored_at"]
    assert (list(scores.index[scores["filled"]]), list(scores.index[scores["capped"]])) == (["50"], ["51"])
    assert (scores["scored_at"] == outcome.scored_at).sum() == 100

    newer = replace(job, history=History.of("newer", tmp_path))
    replace(job.model, version="newer").save(newer.history.place.path)
    newer.score(first)
    assert job.scores()["model_version"].value_counts().to_dict() == {job.model.version: 150, "newer": 100}
    assert len(job.scores("newer")) == 100


@pytest.mark.parametrize("job", KINDS[:5], indirect=True)
def test_text_stays_text(job):
    batch = customers(len(AWKWARD)).assign(id=AWKWARD)
    for _ in range(2):
        job.score(batch)
    job.score(customers(2, first=7))
    assert sorted(job.scores()["id"]) == sorted([*AWKWARD, "8"])


def test_a_spreadsheet_runs_no_id(fitted, tmp_path):
    fitted.to("scores.csv", tmp_path).score(customers(4).assign(id=["=1+1", " @x", "-5", "é"]))
    assert (tmp_path / "scores.csv").read_bytes().startswith(b"\xef\xbb\xbfid,prediction,")
    assert pd.read_csv(tmp_path / "scores.csv")["id"].tolist() == ["'=1+1", "'@x", "-5", "é"]


@pytest.mark.parametrize("job", KINDS[:3], indirect=True)
def test_a_killed_write_leaves_the_earlier_scores(job):
    job.score(customers(50))
    before = job.scores()
    customers(80, seed=3).to_csv(job.folder / "new.csv", index=False)
    command = [sys.executable, "-c", KILLED, job.history.place.path]
    killed = subprocess.run(command, input=json.dumps(job.values), text=True, cwd=job.folder)
    assert killed.returncode == -signal.SIGKILL
    pd.testing.assert_frame_equal(job.scores(), before)
    job.score(job.folder / "new.csv")
    assert len(job.scores()) == 80
    assert not list(job.folder.glob(".*.part"))


@pytest.mark.parametrize("job", KINDS[:2], indirect=True)
def test_a_column_of_integers_takes_no_id_that_it_would_change(job):
    job.score(customers(10))
    with pytest.raises(ParsimonyError, match="id is of type BIGINT, and this batch needs TEXT") as refusal:
        job.score(customers(1).assign(id="007"))
    assert "007" not in str(refusal.value).replace(job.spec.scoring.table, "").replace(str(job.folder), "")
    assert len(job.scores()) == 10


def test_other_tables_and_files_are_left_alone(fitted, tmp_path):
    customers().to_csv(tmp_path / "new.csv", index=False)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        customers().to_sql("scores", database)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for destination in ("new.csv", "shop.db"):
        with pytest.raises(ParsimonyError, match="is not this job's scores"):
            fitted.to(destination, tmp_path, source="new.csv").score()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_one_database_may_be_both_source_and_destination(kind, fitted, request, tmp_path, monkeypatch):
    import sqlalchemy as sa

    monkeypatch.setattr(chunks, "CHUNK_ROWS", 30)
    url = request.getfixturevalue("postgres") if kind == "postgres" else f"sqlite:///{tmp_path}/shop.db"
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    customers(100).to_sql("customers", engine)
    monkeypatch.setenv("SHOP", url)
    keys = {"connection_env": "SHOP", "destination_env": "SHOP", "query": "select * from customers"}
    assert fitted.to(None, tmp_path, **keys).score().rows == 100
    joined = pd.read_sql("select prediction from scores join customers using (id) order by id", engine)
    assert joined["prediction"].to_numpy() == pytest.approx(fitted.model.predict(customers(100)).to_numpy())
    assert fitted.to(None, tmp_path, **keys | {"query": "select * from customers where id < 0"}).score().rows == 0


def test_no_error_has_a_password_or_a_cell(fitted, postgres, tmp_path):
    password = postgres.partition("@")[0].rpartition(":")[2]
    assert password not in fitted.to(postgres, table="named").score(customers(3)).message
    for job, secret in (
        (fitted.to(postgres.replace(password, "wrong-word")), "wrong-word"),
        (fitted.to(postgres, table="nowhere.scores"), password),
    ):
        with pytest.raises(ParsimonyError, match="Cannot") as error:
            job.score(customers(3))
        assert secret not in str(error.value)
    with pytest.raises(ParsimonyError, match="refused a value") as error:
        fitted.to("scores.csv", tmp_path, source=postgres, query="select ('a' || 'da')::text::int").score()
    assert "ada" not in str(error.value)


@pytest.mark.parametrize(
    ("destination", "keys"),
    [("scores.xlsx", {}), ("mysql://u:p@127.0.0.1/d", {}), ("sqlite://", {}), ("a.db", {"table": "a.b"})],
)
def test_a_destination_that_cannot_be_used_is_explained(fitted, destination, keys):
    with pytest.raises(ParsimonyError, match="SQLite"):
        fitted.to(destination, **keys).score(customers(3))
