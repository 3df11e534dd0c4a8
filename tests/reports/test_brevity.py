"""What a report leaves out, and how a user gets it back."""

import jobs
import made_up_records as records
import pytest

from prefect_parsimony import select
from prefect_parsimony.cli import main
from prefect_parsimony.reports import effects, forecasts, plots, render_html
from prefect_parsimony.reports.worries import notes, on_page_one
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding, Score
from prefect_parsimony.schema.record.measured import Measured

OPTIONAL = ".signoff, #review, #glossary"


@pytest.fixture
def without_pictures(monkeypatch):
    for module in (plots, effects, forecasts):
        monkeypatch.setattr(module, "image", lambda *_: "")


def test_one_formula_on_32_rows_takes_three_pages_and_gives_the_model_first(pdf_of):
    spec = {"response": "y", "candidates": [{"formula": 'y ~ x + relevel(g, "b")'}]}
    pages = [page.extract_text() for page in pdf_of(select(spec, jobs.table(32))).pages]
    assert len(pages) == 3
    assert "a linear regression on" in pages[0]
    assert "~" not in pages[0]
    assert "(Intercept)" in pages[1]
    assert "relevel" not in "".join(pages)


@pytest.mark.usefixtures("without_pictures")
@pytest.mark.parametrize(("pending", "signed"), [(None, "the old one"), ("the new one", "the new one")])
def test_the_sign_off_names_the_model_that_would_be_used(text_of, pending, signed):
    record = records.full(include=["signoff"])
    kept = record.incumbent.model_copy(update={"action": "keep", "serving": "the old one", "pending": pending})
    assert f"“{signed}”" in text_of(render_html(record.model_copy(update={"incumbent": kept})), ".signoff")


@pytest.mark.usefixtures("without_pictures")
def test_the_sign_off_and_the_appendices_come_on_request(text_of):
    record = records.full()
    assert not text_of(render_html(record), OPTIONAL)
    signed = render_html(record.model_copy(update={"spec": record.spec | {"approval": "required"}}))
    assert text_of(signed, OPTIONAL) == text_of(signed, ".signoff") != ""
    reviewed = render_html(records.full(include=["review"]))
    assert text_of(reviewed, OPTIONAL) == text_of(reviewed, "#review")
    assert "formula: y ~ poly(x, $d)" in text_of(reviewed, "#review")


@pytest.mark.usefixtures("without_pictures")
def test_the_command_adds_parts_to_a_stored_record(tmp_path, text_of, monkeypatch):
    monkeypatch.setattr("prefect_parsimony.reports.render_pdf", lambda *_: b"")
    (tmp_path / "record.json").write_text(records.full().model_dump_json(), encoding="utf-8")
    assert main(["report", str(tmp_path / "record.json"), "--out", str(tmp_path), "--include", "glossary"]) == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert text_of(html, OPTIONAL) == text_of(html, "#glossary") != ""


def warning(key):
    return Finding(code=key.partition(".")[0], key=key, level="warning", message=key)


@pytest.mark.parametrize(
    ("found", "goals"),
    [
        (warning("too-few-rows"), []),
        (warning("overdispersion.poisson"), []),
        (warning("unstable-choice.never"), []),
        (warning("collinearity"), ["explain"]),
        (warning("separation.chosen"), ["predict", "explain"]),
        (warning("a-check-of-a-later-version"), ["predict", "explain"]),
        (finding("warning", "unstable-choice.columns", columns="x", total=2, samples=50), ["predict", "explain"]),
    ],
)
def test_a_worry_concerns_the_chosen_model_and_its_use_and_no_warning_is_lost(found, goals):
    record = records.full()
    for goal in ("predict", "explain"):
        steps = record.steps.model_copy(update={"choice": record.steps.choice.model_copy(update={"goal": goal})})
        changed = record.model_copy(update={"findings": [found], "steps": steps})
        assert on_page_one(changed) == ([found] if goal in goals else [])
        assert found in on_page_one(changed) + notes(changed)


@pytest.mark.usefixtures("without_pictures")
@pytest.mark.parametrize(("low", "is_worry"), [(0.7, False), (0.9, True)])
def test_a_holdout_that_contradicts_the_headline_is_a_worry(text_of, low, is_worry):
    record = records.explained()
    holdout = record.holdout.model_copy(update={"measures": [Measured(name="mae", estimate=1.1, low=low, high=1.4)]})
    html = render_html(record.model_copy(update={"holdout": holdout}))
    assert "On 50 held-out rows the headline’s figure is 1.10" in text_of(html, ".verdict")
    assert ("It did worse on the holdout" in text_of(html, ".worries")) == is_worry


@pytest.mark.usefixtures("without_pictures")
@pytest.mark.parametrize(("gain", "is_told"), [(0.0002, False), (0.05, True)])
def test_an_average_is_mentioned_only_if_it_gains_enough_to_matter(text_of, gain, is_told):
    record = records.full()
    averaging = record.averaging.model_copy(update={"better": True, "gain": Score(mean=gain, se=gain / 3)})
    html = render_html(record.model_copy(update={"averaging": averaging}))
    assert ("predicts better" in text_of(html, "#trust")) == is_told
