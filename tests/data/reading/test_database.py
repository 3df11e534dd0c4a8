"""SQL sources, on SQLite and on a real PostgreSQL."""

import os
import traceback

import postgres_server
import pytest
import sqlalchemy as sa
from saved_tables import MIXED_REQUEST, assert_same, mixed_table, read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading import Request, database, read_table
from prefect_parsimony.schema.spec import DataSpec


def fill(url):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    frame = mixed_table()
    if engine.name == "sqlite":  # it has no booleans
        frame["member"] = frame["member"].astype(str)
    frame.to_sql("things", engine, index=False)
    return url


@pytest.fixture(scope="module")
def postgres():
    if (programs := postgres_server.binaries()) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL's server is not installed.")
    with postgres_server.running(programs) as url:
        yield fill(url)


@pytest.fixture
def sqlite(tmp_path):
    return fill(f"sqlite:///{tmp_path / 'things.db'}")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def ask(monkeypatch):
    def ask(url, query, request=MIXED_REQUEST):
        monkeypatch.setenv("THINGS_URL", url)
        return read(None, request, connection_env="THINGS_URL", query=query)

    return ask


def test_a_query_gives_the_frame_of_the_dataframe(ask, url):
    table = ask(url, "-- all of it\nSELECT * FROM things WHERE key LIKE '%7%' AND key <> ':a;';")
    assert_same(table, read(mixed_table(), MIXED_REQUEST))
    assert table.source.format == "sql"
    assert "@" not in table.source.model_dump_json()


def test_sql_numerics_are_numbers_and_long_integers_exact_labels(ask, postgres):
    query = "SELECT * FROM (VALUES (1.10::numeric, 9007199254740993, 1), (NULL, NULL, 2)) AS v (x, key, y)"
    table = ask(postgres, query)
    assert (values(table), values(table, "key")) == ([1.1, None], ["9007199254740993", None])


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM things",
        "DROP TABLE things",
        "SELECT 1; COMMIT; DELETE FROM things; COMMIT",
        "WITH gone AS (DELETE FROM things RETURNING *) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM things RETURNING *",
        "SELECT * INTO copied FROM things",
        r"SELECT '\'; COMMIT; DELETE FROM things; COMMIT; --'",
        "-- nothing",
    ],
)
def test_a_query_cannot_change_the_database(ask, url, query):
    with pytest.raises(DataError, match=r"data\.query"):
        ask(url, query)
    assert len(ask(url, "SELECT * FROM things").frame) == 4


def test_nor_can_a_function_that_it_calls(ask, postgres):
    with sa.create_engine(postgres.replace(":", "+psycopg:", 1), poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("CREATE SEQUENCE counter")
    with pytest.raises(DataError, match="read-only"):
        ask(postgres, "SELECT nextval('counter')")


def test_without_a_read_only_mode_no_word_may_write(ask):
    with pytest.raises(DataError, match="changes nothing"):
        ask("mssql+pyodbc://127.0.0.1/db", "SELECT 1 DELETE FROM things")


@pytest.fixture
def attempts(monkeypatch):
    made, fetch = [], database._fetch
    monkeypatch.setattr(database, "_fetch", lambda *arguments: made.append(1) or fetch(*arguments))
    return made


@pytest.mark.parametrize("password", ["wrong-horse", "wrong%40horse"])
def test_a_wrong_password_is_neither_retried_nor_told(ask, postgres, attempts, password):
    wrong = f"postgresql://{postgres_server.USER}:{password}@{postgres.partition('@')[2]}"
    with pytest.raises(DataError, match="authentication failed") as raised:
        ask(wrong, "SELECT 1")
    told = "".join(traceback.format_exception(raised.value))
    assert "horse" not in told and postgres_server.USER not in told
    assert len(attempts) == 1


def test_a_broken_connection_is_retried_and_a_wrong_query_is_not(ask, postgres, attempts):
    with pytest.raises(DataError, match="nowhere"):
        ask(postgres, "SELECT * FROM nowhere")
    assert len(attempts) == 1
    with pytest.raises(DataError, match=r"terminating connection|closed the connection"):
        ask(postgres, "SELECT pg_terminate_backend(pg_backend_pid())")
    assert len(attempts) == 5


def test_a_sqlite_file_is_a_source_and_a_csv_can_override_it(sqlite, tmp_path):
    options = DataSpec(source="things.db", query="SELECT count AS x FROM things LIMIT 1")
    assert values(read_table(options, Request(("x",)), tmp_path)) == [3]
    (tmp_path / "new.csv").write_text("x,y\n5,6\n")
    assert values(read_table(options, Request(("x",)), tmp_path, tmp_path / "new.csv")) == [5]
    with pytest.raises(DataError, match="no SQLite file"):
        read_table(options, Request(("x",)), tmp_path / "elsewhere")


@pytest.mark.parametrize(
    ("address", "cause"),
    [("", "THINGS_URL.*not set"), ("hunter2", "must be a URL"), ("a b://u:hunter2@h", "not of the form")],
)
def test_an_unusable_address_is_not_repeated(ask, address, cause):
    with pytest.raises(DataError, match=cause) as raised:
        ask(address, "SELECT 1")
    assert "hunter2" not in str(raised.value)


def test_the_url_can_come_from_a_secret_block(sqlite, server):
    from prefect.blocks.system import Secret

    Secret(value=sqlite).save("things")
    assert len(read(None, connection_block="things", query="SELECT site FROM things").frame) == 4
    with pytest.raises(DataError, match="no Secret block 'absent'"):
        read(None, connection_block="absent", query="SELECT 1")


def test_an_interval_counts_in_days_and_an_empty_row_is_left_out(postgres, ask):
    query = (
        "SELECT * FROM (VALUES (interval '36 hours', 1), (NULL, NULL), (NULL, 2), (interval '-2 days', 3)) AS t(x, y)"
    )
    assert values(ask(postgres, query, Request(("x",)))) == [1.5, None, -2]
