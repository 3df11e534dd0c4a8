import re
from importlib.resources import files
from string import Formatter

import made_up_records as records
import pytest
from ruamel.yaml import YAML

from prefect_parsimony.reports import render_html
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.checks import CODES
from prefect_parsimony.schema.messages import catalogue, statement
from prefect_parsimony.schema.record.basics import Statement


def placeholders(templates, *, with_formats):
    return {
        key: {(name, spec if with_formats else "") for _, name, spec, _ in Formatter().parse(template) if name}
        for key, template in templates.items()
    }


@pytest.mark.parametrize("part", ["messages", "report"])
def test_a_key_stands_in_one_file_and_in_the_same_for_each_language(part):
    def places(language):
        folder = files("prefect_parsimony.schema") / "wording" / language / part
        return sorted((key, file.name) for file in folder.iterdir() for key in YAML(typ="safe").load(file.read_bytes()))

    english = places("en")
    assert places("zh") == english
    assert [key for key, _ in english] == sorted(catalogue("en", part))


def test_both_languages_have_the_same_phrases():
    english, chinese = (placeholders(catalogue(language, "report"), with_formats=False) for language in ("en", "zh"))
    assert chinese == english


def test_every_message_has_a_chinese_wording_with_the_same_facts():
    assert placeholders(catalogue("zh"), with_formats=True) == placeholders(catalogue("en"), with_formats=True)


def test_a_title_is_that_of_a_check():
    assert {key.removeprefix("check.") for key in catalogue("en", "report") if key.startswith("check.")} <= set(CODES)


def test_a_chinese_report_has_no_english_sentence(text_of):
    record = records.explained(language="zh")
    text = text_of(render_html(record, include=["signoff", "review", "glossary"]), "#summary, nav, section > :not(pre)")
    made_up = r"Warning \d.*?them\.|It is no better.*?\.|It fits.*?\.|The pick does.*?\."
    assert not re.findall(r"\b(?:the|of|is|and)\b", re.sub(made_up, "", text), re.IGNORECASE)


def test_a_statement_is_worded_from_its_facts_and_backticks_in_them_stay_text():
    said = statement("label-looks-missing", column="`a b`", count=1200, labels="NA")
    for language in ("en", "zh"):
        pieces = Wording(language).pieces(said)
        assert {("code", "data.missing"), ("label", "`a b`"), ("words", "1,200")} < set(pieces)
        assert (("words", " rows hold ") in pieces) == (language == "en")


def test_a_finding_about_one_of_several_files_keeps_the_files_name():
    said = statement("label-looks-missing", column="a", count=3, labels="NA")
    led = said.model_copy(update={"message": f"march.csv: {said.message}"})
    for language in ("en", "zh"):
        assert Wording(language).pieces(led) == [("label", "march.csv: "), *Wording(language).pieces(said)]


def test_a_plain_wording_is_that_of_a_check():
    assert {key.removeprefix("worry.") for key in catalogue("en", "report") if key.startswith("worry.")} <= set(CODES)


def test_a_statement_from_another_version_keeps_its_english():
    for key in ("no-such-key", "label-looks-missing"):
        for language in ("en", "zh"):
            assert Wording(language).pieces(Statement(key=key, message="As it was.")) == [("words", "As it was.")]


def test_counts_take_the_noun_that_fits():
    assert [Wording("en")("data.levels", count=count) for count in (1, 2000)] == ["1 label", "2,000 labels"]
