import builtins
import logging

import made_up_records as records
import pytest

from prefect_parsimony import ParsimonyError
from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf


def test_the_pdf_has_bookmarks_the_record_and_the_run_on_every_page(pdf_of, caplog):
    record = records.explained()
    with caplog.at_level(logging.WARNING, "weasyprint"):
        pdf = pdf_of(record)
    assert not [entry.message for entry in caplog.records if "HarfBuzz" not in entry.message]
    assert pdf.attachments["decision.json"] == [record.model_dump_json().encode()]
    marks = {mark.title: pdf.get_destination_page_number(mark) for mark in pdf.outline if not isinstance(mark, list)}
    assert marks["quadratic"] == 0
    assert marks["1 The forecasts, and how they were tested"] == 1
    for number, page in enumerate(pdf.pages, 1):
        text = page.extract_text()
        assert record.run.id in text
        assert f"{number} / {len(pdf.pages)}" in text
    fonts = {font.get_object()["/BaseFont"] for page in pdf.pages for font in page["/Resources"]["/Font"].values()}
    assert all("+Report-" in font for font in fonts)


@pytest.mark.parametrize(("language", "filler"), [("en", " + W" + "W" * 300), ("zh", "很长的名字" * 100)])
def test_the_summary_takes_one_page_however_long_its_labels(pdf_of, language, filler):
    branding = dict.fromkeys(("title", "owner", "purpose"), filler)
    record = records.explained(lambda name: name + filler, count=6, warnings=9, language=language, **branding)
    pdf = pdf_of(record)
    assert pdf.get_destination_page_number(pdf.named_destinations["details"]) == 1


def test_a_page_cannot_pull_a_local_file_into_the_pdf(pdf_of, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("not for the report")
    record = records.refused()
    html = render_html(record).replace("<body>", f'<body><link rel="attachment" href="{private.as_uri()}">')
    assert list(pdf_of(record, html).attachments) == ["decision.json"]


def test_without_pango_the_error_says_how_to_install_it_and_nothing_is_printed(monkeypatch, capsys):
    real_import = builtins.__import__

    def without_pango(name, *arguments):
        if name == "weasyprint":
            print("WeasyPrint could not import some external libraries.")
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real_import(name, *arguments)

    monkeypatch.setattr(builtins, "__import__", without_pango)
    with pytest.raises(PdfUnavailable, match=r"(?s)apt-get install.*dnf install.*brew install.*pacman -S") as raised:
        render_pdf("<p>Hello</p>", b"{}")
    assert isinstance(raised.value, ParsimonyError)
    assert capsys.readouterr() == ("", "")
