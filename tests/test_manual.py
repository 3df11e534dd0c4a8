"""The reference pages cover all that the code has."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from prefect_parsimony import Spec
from prefect_parsimony.schema.checks import CODES
from prefect_parsimony.schema.record import Record

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def test_every_check_has_one_row_with_a_remedy():
    rows = re.findall(r"^\| `([a-z-]+)` \| .+ \| .+ \|$", PAGES[ROOT / "docs/checks.md"], re.MULTILINE)
    assert sorted(rows) == sorted(CODES)


def test_every_key_of_the_spec_and_the_record_is_explained():
    schema = Spec.model_json_schema()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    manual = "\n".join(PAGES.values())
    assert [key for key in keys | set(Record.model_fields) if not re.search(rf"[`.]{key}`|\b{key}: ", manual)] == []


def test_the_reference_s_example_is_a_valid_spec():
    example = re.search(r"```yaml\n(.*?)```", PAGES[ROOT / "docs/spec.md"], re.DOTALL)[1]
    assert len(list(Spec.load(YAML(typ="safe").load(example)).entries())) == 6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_worked_decision_has_the_numbers_that_its_code_gives(monkeypatch):
    page, names = PAGES[ROOT / "docs/decision.md"], {}
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    record = names["record"]
    for each in record.candidates:
        criteria = f"{each.aicc:.1f} | {each.delta:.1f} | {each.bic:.1f}"
        assert f"| {each.name} | {each.k} | {criteria} | {each.cv.mean:.0f} | {each.cv.se:.0f} |" in page
    assert f"nested estimate is {record.estimate.mean:.0f}, against {record.estimate.constant.mean:.0f}" in page
    assert (record.chosen, record.verdict, record.stability.chosen_share) == ("D", "clear_lead", 45 / 50)
