"""Remote files: retries, and credentials that go nowhere."""

import random
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer

import fsspec
import pytest
from saved_tables import read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading.remote import ATTEMPTS
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec import DataSpec


@pytest.fixture
def server():
    """Answers with each of its `statuses` in turn, and then with a table."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.end_headers()
            self.wfile.write(b"x,y\n1,2\n")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.statuses, server.requests = [], []
        server.url = f"http://alice:hunter2@127.0.0.1:{server.server_port}/data.csv?token=s3cret"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_passing_fault_is_retried_and_the_record_holds_no_credential(server):
    server.statuses += [503, 429]
    table = read(server.url)
    assert values(table) == [1]
    assert server.requests == ["/data.csv?token=s3cret"] * 3
    assert table.source.location == f"http://127.0.0.1:{server.server_port}/data.csv"


@pytest.mark.parametrize(("status", "attempts"), [(403, 1), (404, 1), (500, ATTEMPTS)])
def test_a_lasting_fault_is_an_error_without_credentials(server, status, attempts):
    server.statuses += [status] * 10
    with pytest.raises(DataError, match=r"data\.csv") as raised:
        read(server.url)
    assert len(server.requests) == attempts
    told = "".join(traceback.format_exception(raised.value))
    assert not any(secret in told for secret in ("alice", "hunter2", "s3cret"))


def test_a_glob_works_on_any_file_system(tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe({f"/{tmp_path.name}/{n}.csv": f"x,y\n{n},0\n".encode() for n in (2, 1)})
    assert values(read(f"memory://{tmp_path.name}/*.csv")) == [1, 2]
    memory.rm(f"/{tmp_path.name}", recursive=True)


def test_an_unknown_scheme_is_an_error():
    with pytest.raises(DataError, match="Protocol not known"):
        read("nonsense://table.csv")


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("data/a@b?.csv", "data/a@b?.csv"),
        ("s3://bucket/a@b.csv", "s3://bucket/a@b.csv"),
        ("https://host:8080/a.csv?mail=a@b&sig=1", "https://host:8080/a.csv"),
        ("https://token@host/a.csv?mail=a@b&sig=1", "https://host/a.csv"),
        ("sftp://user:p@ss@host:22/a.csv", "sftp://host:22/a.csv"),
        ("postgresql://user:p/a?s#s@host/db", "postgresql://host/db"),
        ("postgresql://user:a::b@[::1]:5432/db", "postgresql://[::1]:5432/db"),
        ("postgresql://bob:2024#Secret@db/w", "postgresql://db/w"),
        ("postgresql://bob@server:/Secret@db/w?sslmode=require", "postgresql://db/w"),
        ("postgresql://db:5432/w?password=top@Secret", "postgresql://…"),
        ("https://bob:77/Secret@host/a.csv", "https://host/a.csv"),
        ("https://bob:Secret@host/a.csv?mail=a@b", "https://host/a.csv"),
        ("file://C:/a@b/c.csv", "file://C:/a@b/c.csv"),
        ("zip://a.csv::simplecache::https://u:p@host/a.zip?sig=1", "zip://a.csv::simplecache::https://host/a.zip"),
    ],
)
def test_redaction(location, expected):
    assert redact(location) == expected
    assert DataSpec(source=location).without_credentials().source == expected


@pytest.mark.parametrize(
    "start", ["postgresql://", "mysql+pymysql://", "snowflake://", "sftp://", "zip://a.csv::simplecache::ftp://"]
)
def test_no_part_of_any_password_survives(start):
    draw = random.Random(0)
    pieces = [*"/#?@:;&=%[]\\ .+-", "::", "://", "zip://", "2024", "7", "Q", "XZ", "密"]
    for _ in range(3_000):
        password = "".join(draw.choices(pieces, k=draw.randint(1, 8)))
        user, host = draw.choice(["bob", "", "bob@server"]), draw.choice(["db/w", "db:5432/w", "[::1]:5432/w"])
        query = draw.choice(["", "?sslmode=require", f"?password={password}"])
        assert redact(f"{start}{user}:{password}@{host}{query}") in (start + host, f"{start}…"), password
