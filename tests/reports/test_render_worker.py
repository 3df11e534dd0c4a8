"""The process that makes a run's report."""

import pytest
from jobs import run, table

from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf, render_worker


@pytest.fixture(scope="module")
def record():
    return run(table(), "y ~ x")


def test_it_makes_the_same_page_once(record):
    try:
        render_pdf("", b"")
    except PdfUnavailable as error:
        pytest.skip(str(error))
    with render_worker.warming("en"):
        html, pdf = render_worker.rendered(record, b"{}", None)
        assert render_worker.rendered(record, b"{}", None) is None
    assert (html, pdf[:5]) == (render_html(record), b"%PDF-")


def test_the_report_is_left_to_the_caller_without_a_process_or_if_that_fails(record, capfd):
    assert render_worker.rendered(record, b"{}", None) is None
    with render_worker.warming("no such language"):
        assert render_worker.rendered(record, b"{}", None) is None
    assert capfd.readouterr().err == ""
