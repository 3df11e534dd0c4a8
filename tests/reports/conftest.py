import io
import os
from collections.abc import Callable

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf
from prefect_parsimony.schema.record import Record


@pytest.fixture(scope="session")
def text_of() -> Callable[..., str]:
    """The words that a browser shows in one part of a page."""

    def text(html: str, selector: str = "main") -> str:
        return " ".join(
            " ".join(part.get_text() for part in BeautifulSoup(html, "html.parser").select(selector)).split()
        )

    return text


@pytest.fixture(scope="session")
def pdf_of() -> Callable[..., PdfReader]:
    def pdf(record: Record, html: str | None = None) -> PdfReader:
        try:
            return PdfReader(io.BytesIO(render_pdf(html or render_html(record), record.model_dump_json().encode())))
        except PdfUnavailable:
            if os.environ.get("CI") == "true":
                raise
            pytest.skip("Pango is not installed")

    return pdf
