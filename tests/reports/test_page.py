import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import made_up_records as records
import matplotlib
import pytest
from bs4 import BeautifulSoup

from prefect_parsimony.reports import render_html
from prefect_parsimony.schema.record import Record

HOSTILE = '<script>alert(1)</script>{{ 1 + 1 }}$x$"'


@pytest.fixture(scope="module")
def html():
    return render_html(records.full(owner="Pricing", purpose="Set next year's rates."))


def test_page_one_stands_alone(html, text_of):
    front = text_of(html, "#summary")
    for expected in (
        "points.csv",
        "200 used of 260",
        "2026-03-02 09:30 UTC",
        "Pricing",
        "Set next year's rates.",
        "Not separable",
        "close to the best on both AICc and cross-validation",
        "(RMSE) is 0.2% above that of the best scorer, “degree-3”",
        "Warning 1",
        "1.07 ± 0.11",
        "1 other rule would choose differently",
        "“degree-3” stays in force",
        "“degree-2” waits for approval",
        "these columns have drifted: “x”",
        "Warning 2",
    ):
        assert expected in front


def test_the_figure_on_page_one_puts_each_candidate_on_the_right_side_of_both_bands(html):
    record = records.full()
    rows = BeautifulSoup(html, "html.parser").select(".leaders tbody tr:not(.axis, .yardstick)")
    assert len(rows) == 6
    for row in rows:
        candidate = record.candidate(row.th.contents[0].strip())
        inside = [
            float(re.search(r"left:([\d.]+)%", track.select_one(".dot, .beyond")["style"])[1])
            < float(re.search(r",([\d.]+)% 100%", track["style"])[1])
            for track in row.select(".track")
        ]
        assert inside == [candidate.in_delta_band, candidate.in_one_se_band]
        assert ("chosen" in row.th.text) == (candidate.name == record.chosen)


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("decision", "200 rows for at most 10 parameters, or 20.0 each. That is under 40"),
        ("decision", "degree-3 differs"),
        ("data", "“x” is missing 10−10"),
        ("data", 'decimal: ","'),
        ("data", "They run from 1900 to 1999."),
        ("candidates", "It only adds useless terms to “degree-3”."),
        ("candidates", "It fits every row exactly."),
        ("candidates", "The criteria screened the candidates"),
        ("trust", "Of 3 candidates tested, 2 cannot be ruled out"),
        ("trust", "82% gave this very model"),
        ("model", "0.7940 0.81 0.58 … 1.05 <0.001"),
        ("production", "“degree-2” waits for approval"),
        ("production", "numpy 2.2.0 → 2.3.1"),
        ("production", "picked “degree-4”, kept “degree-3”"),
        ("production", "these columns have drifted: “x”."),
        ("reproduce", "numpy 2.3.1"),
    ],
)
def test_sections_give_the_records_facts(html, text_of, section, expected):
    assert expected in text_of(html, f"#{section}")


def test_the_page_is_one_file_without_scripts(html):
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("script, link, iframe")
    assert len(page.select("img")) == 6
    assert all(image["src"].startswith("data:") and image["alt"] for image in page.select("img"))
    assert all(page.find(id=link["href"].removeprefix("#")) for link in page.select("a"))


def test_it_claims_neither_compliance_nor_equivalence():
    html = render_html(records.full(), include=["review", "glossary"])
    assert not re.search("complian|equivalen", html, re.IGNORECASE)


def test_labels_stay_text(text_of):
    html = render_html(
        records.explained(lambda name: HOSTILE + name, warnings=4, title=HOSTILE, owner=HOSTILE, purpose=HOSTILE)
    )
    assert "<script" not in html
    assert "&amp;lt;" not in html
    for place in (
        "h1",
        "title",
        ".leaders",
        ".key",
        ".plot .x",
        "#candidates",
        "#production",
        "#checks",
        ".drivers",
        "#effects",
        "#accuracy",
        "#forecast",
    ):
        assert HOSTILE in text_of(html, place)


def test_the_same_record_gives_the_same_bytes_in_any_thread_and_under_any_style(html):
    stored = Record.model_validate_json(
        records.full(owner="Pricing", purpose="Set next year's rates.").model_dump_json()
    )
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}), ThreadPoolExecutor(2) as pool:
        assert set(pool.map(render_html, [stored] * 2)) == {html}
        assert matplotlib.rcParams["font.size"] == 30


def test_more_candidates_make_the_page_no_larger(text_of):
    few, many = (render_html(records.full(count=count)) for count in (400, 4000))
    assert len(many) < 1.05 * len(few) < 2_000_000
    assert "shows 8 of 4,000" in text_of(many, "#candidates")


def test_without_a_holdout_there_is_no_interval_and_without_an_estimate_page_one_says_so(text_of):
    bare = dict.fromkeys(("holdout", "estimate", "stability", "averaging", "confidence_set", "budget", "incumbent"))
    html = render_html(records.full().model_copy(update=bare), include=["review"])
    assert "There is no estimate from rows that took no part in the choice" in text_of(html, "#summary")
    assert "p-value" not in text_of(html, "th")
    assert "Nothing in this run" in text_of(html, "#review tbody tr:nth-child(5)")


def test_a_refusal_says_what_to_put_right_and_offers_nothing_to_sign(text_of):
    html = render_html(records.refused())
    assert text_of(html, ".verdict") == "Refused A red line broke."
    assert "models log(y), not y" in text_of(html, "#summary")
    assert not text_of(html, ".signoff, #decision, #model")


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, prefect_parsimony.reports; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"prefect", "matplotlib", "weasyprint", "numpy", "pandas"} & set(loaded)


def test_the_ledger_starts_from_the_rows_in_the_source(text_of):
    record = records.full()
    rows = record.rows.model_copy(update={"skipped": {"total": 3, "note": 1}, "used": 260, "held_out": 0, "lost": []})
    page = render_html(record.model_copy(update={"rows": rows}))
    assert text_of(page, ".ledger td") == "264 −3 −1 260 260"
    assert "4 other rows skipped" in text_of(page, "header")
    assert "No row was lost" not in text_of(page)
