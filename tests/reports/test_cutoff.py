import pytest
from jobs import run, table

from prefect_parsimony.reports import render_html

COSTS = {"false_positive": 1, "false_negative": 4}


def test_page_one_and_the_table_give_the_records_figures(text_of):
    record = run(table(300), "hit ~ x", costs=COSTS, holdout=0.4)
    page, chosen = render_html(record), record.cutoff.chosen
    assert f"cut-off of 20% it flags {chosen.flagged:.0%} of rows and catches {chosen.sensitivity:.0%}" in text_of(
        page, "#summary"
    )
    row = text_of(page, "#accuracy .total.chosen > *")
    assert row.startswith(f"20% in use {chosen.flagged:.0%} {chosen.sensitivity:.0%} {chosen.specificity:.0%}")


@pytest.mark.parametrize(("language", "words"), [("en", "not tested"), ("zh", "检验")])
def test_a_cut_off_that_was_not_tested_is_called_so(language, words, text_of):
    page = render_html(run(table(), "hit ~ x", costs=COSTS, report={"language": language}))
    assert all(words in text_of(page, part) for part in ("#summary", "#accuracy"))
