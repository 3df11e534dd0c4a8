import io

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from stores import Stores, rows_of, table

from prefect_parsimony import select
from prefect_parsimony.reports import PdfUnavailable, render_pdf
from prefect_parsimony.reports.segments import for_paper, render_summary


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    spec = Stores.create(tmp_path_factory.mktemp("stores")).values
    return select(spec, table("good", rows_of("noise", slope=0), rows_of("tiny", rows=1)))


@pytest.mark.parametrize(("language", "headline"), [("en", "chosen for 2 of 3 segments"), ("zh", "3 个分段中有 2 个")])
def test_it_names_who_chose_what_who_is_weak_and_who_failed(summary, language, headline):
    html = render_summary(summary.model_copy(update={"spec": summary.spec | {"report": {"language": language}}}))
    page = BeautifulSoup(html, "html.parser")
    assert headline in page.select_one(".headline").text
    assert [[row.text for row in page.select(f"#{name} tbody th")] for name in ("weak", "failed")] == [
        ["noise"],
        ["tiny"],
    ]
    assert "good" in page.select_one("#choices tbody").text


def test_its_pdf_leads_with_the_summary(summary):
    try:
        pdf = PdfReader(io.BytesIO(render_pdf(render_summary(summary), b"{}")))
    except PdfUnavailable:
        pytest.skip("Pango is not installed")
    assert ("2 of 3 segments" in pdf.pages[0].extract_text(), "tiny" in pdf.pages[1].extract_text()) == (True, True)


def test_a_thousand_segments_with_long_names_stay_under_two_megabytes(summary):
    entries = [
        summary.segments.entries[at % 3].model_copy(
            update={
                "label": f"{at} {'<店>' * 99}",
                "chosen": f"{'<x> + ' * 99}{at}",
                "pending": "m" * 999,
                "serving": "s" * 999,
            }
        )
        for at in range(1_000)
    ]
    many = summary.model_copy(update={"segments": summary.segments.model_copy(update={"entries": entries})})
    html = render_summary(many)
    assert len(html.encode()) < 2_000_000
    assert html.count("<tr>") - for_paper(html).count("<tr>") == 1_001
