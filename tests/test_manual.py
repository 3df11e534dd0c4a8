"""The manual agrees with the code. `.ci/manual.py` runs its examples, and MkDocs checks the links among its pages."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from prefect_parsimony import Spec
from prefect_parsimony.cli import build_parser, main
from prefect_parsimony.schema.record import Record

ROOT = Path(__file__).parents[1]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text(encoding="utf-8")
    for page in [*ROOT.glob("*.md"), ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
SCHEMA = json.loads((ROOT / "docs/spec.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.validators.validator_for(SCHEMA)(SCHEMA)  # `validate` would check the schema each time


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def printed_by_example(page, monkeypatch, capsys, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python")[0], names := {})
    return names, " ".join(capsys.readouterr().out.split())


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


def test_the_reference_is_what_the_code_gives():
    files = runpy.run_path(str(ROOT / "tools/reference.py"))["files"]()
    stale = [path.name for path, text in files.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run: python tools/reference.py"


def test_help_and_the_reference_have_every_command_and_option(capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["nonsense"])
    commands = re.findall(r"\w+", capsys.readouterr().err.split("choose from")[1])
    assert re.findall(r"^  ([a-z]+)  +[A-Z]", help_of(capsys), re.MULTILINE) == commands
    sections = {
        part.split()[0].strip("`"): part for part in PAGES["docs/reference/commands.md"].split("### `parsimony ")
    }
    for command in commands:
        usage = help_of(capsys, command).split("\n\n")[0]
        assert usage.startswith(f"usage: parsimony {command} ")
        assert [option for option in re.findall(r"--[a-z-]+", usage) if option not in sections[command]] == []


def test_every_key_of_the_spec_and_the_record_is_listed():
    keys = {key for section in (SCHEMA, *SCHEMA["$defs"].values()) for key in section.get("properties", ())}
    assert [key for key in keys if not re.search(rf"[`.]{key}`", PAGES["docs/reference/spec.md"])] == []
    assert [key for key in Record.model_fields if f"`{key}`" not in PAGES["docs/reference/files.md"]] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")])
def test_each_yaml_example_is_part_of_a_valid_spec(page):
    for block in blocks(page, "yaml"):
        spec = {"response": "y", "candidates": [{"formula": "y ~ x"}]} | YAML(typ="safe").load(block)
        assert list(Spec.load(spec).entries())
        VALIDATOR.validate(spec)


def test_the_schema_takes_a_spec_as_people_write_it_and_no_unknown_key():
    spec = {"response": "y", "event": 1, "data": {"categorical": "zone", "missing": [-999]}}
    spec["candidates"] = [{"formula": "y ~ x"}]
    Spec.load(spec)
    jsonschema.validate(spec, SCHEMA)
    with pytest.raises(jsonschema.ValidationError, match="holdot"):
        jsonschema.validate(spec | {"holdot": 0.2}, SCHEMA)


@pytest.mark.parametrize("page", [page for page in PAGES if not page.startswith("docs/")])
def test_links_from_outside_the_manual_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)#?([^)"]*)', PAGES[page]):
        path = (ROOT / page).parent / target
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_files_that_the_manual_names_exist():
    named = re.findall(r"\b(?:\.ci|benchmarks|deploy|examples|tests|tools)/[\w./-]*\w", "\n".join(PAGES.values()))
    assert [name for name in named if not (ROOT / name).exists() and "NAME" not in name] == []


def test_the_picture_of_the_layers_is_the_contract_that_lint_holds():
    (contract, *_) = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    drawn = re.findall(r"^│ (\w+)", blocks("docs/architecture.md", "text")[0], re.MULTILINE)
    assert drawn == re.findall(r"\w+", " ".join(contract["layers"]))


@pytest.mark.parametrize("page", ["docs/guides/folds.md", "docs/guides/predict.md"])
def test_a_guide_shows_what_its_example_prints(page, monkeypatch, capsys, tmp_path):
    _, printed = printed_by_example(page, monkeypatch, capsys, tmp_path)
    assert " ".join(blocks(page, "text")[0].split()) in printed


def test_the_worked_decision_has_the_numbers_that_its_code_gives(monkeypatch, capsys, tmp_path):
    page = PAGES["docs/method.md"]
    record = printed_by_example("docs/method.md", monkeypatch, capsys, tmp_path)[0]["record"]
    for each in record.candidates:
        scores = f"{each.aicc:.1f} | {each.delta:.1f} | {each.cv.mean:.0f} | {each.cv.se:.0f}"
        assert f"| {each.name} | {each.k} | {scores} |" in page
    assert f"nested estimate is {record.estimate.mean:.0f}, against {record.estimate.constant.mean:.0f}" in page
    assert (record.chosen, record.verdict, record.stability.chosen_share) == ("D", "clear_lead", 45 / 50)
