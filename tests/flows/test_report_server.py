"""`serve --reports` publishes pages and PDFs, and nothing else."""

import httpx
import pytest

from prefect_parsimony.flows.report_server import publishing
from prefect_parsimony.production.history import Place
from prefect_parsimony.schema.errors import ParsimonyError

RUN = "租金 2/20270101T060000.000Z-0a1b"
PAGES = ["index.html", "租金 2/index.html", f"{RUN}/report.html", f"{RUN}/report.pdf", f"{RUN}/waiting/0a1b2c.html"]
OTHERS = [
    *(f"{RUN}/{name}" for name in ("decision.json", "manifest.json", "serving/model.json", "notes.html")),
    *("租金 2/.parsimony-index.json", "租金 2/drafts/report.html", "data.csv", "404.html"),
]


@pytest.fixture
def out(tmp_path):
    place = Place.at(tmp_path / "runs")
    for name in PAGES + OTHERS:
        (place / name).write(name.encode())
    return place


def test_only_pages_are_served_and_none_can_be_changed(out, tmp_path):
    (tmp_path / "private.html").write_text("private")
    for name, target in (("inside", tmp_path / "runs/data.csv"), ("outside", tmp_path / "private.html")):
        (tmp_path / "runs" / name).mkdir()
        (tmp_path / "runs" / name / "index.html").symlink_to(target)
    with publishing(out, "127.0.0.1", 0, None) as url, httpx.Client(base_url=url) as client:
        assert [client.get(name).text for name in PAGES] == PAGES
        assert [client.get(name, follow_redirects=True).text for name in ("", "租金 2")] == PAGES[:2]
        assert client.get(PAGES[3]).headers["content-type"] == "application/pdf"
        for name in (*OTHERS, f"{RUN}/", "inside/", "inside/index.html", "outside/index.html", "%2e%2e/private.html"):
            assert (name, client.get(name).status_code, client.get(name).text) == (name, 404, "Not Found")
        assert {client.request(verb, PAGES[0]).status_code for verb in ("PUT", "POST", "DELETE")} == {405}


def test_the_password_guards_every_address(out):
    with publishing(out, "127.0.0.1", 0, "ada:pâss:word") as url, httpx.Client(base_url=url) as client:
        for auth in (None, ("ada", "pâss"), ("bob", "pâss:word")):
            answers = [client.get(name, auth=auth) for name in ("", PAGES[2], "absent")]
            assert {(each.status_code, each.headers["www-authenticate"][:5]) for each in answers} == {(401, "Basic")}
        assert client.get(PAGES[2], auth=("ada", "pâss:word")).text == PAGES[2]


def test_a_port_that_is_taken_is_named(out):
    with publishing(out, "127.0.0.1", 0, None) as url:
        port = httpx.URL(url).port
        with pytest.raises(ParsimonyError, match=f"on port {port} "), publishing(out, "127.0.0.1", port, None):
            pass
