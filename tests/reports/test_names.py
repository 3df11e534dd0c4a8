import re

import made_up_records as records
import numpy as np
import pytest

from prefect_parsimony.reports.digits import clip, columns
from prefect_parsimony.reports.names import ShortNames, described
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.formula.spelling import plain
from prefect_parsimony.schema.messages import listing

TERMS = [f"predictor_{number}" for number in range(12)]


def shortener(terms=TERMS, language="en", **formulas):
    record = records.full()
    named = {" + ".join(terms): "y ~ " + " + ".join(terms)} | formulas
    candidates = [record.candidates[0].model_copy(update={"name": n, "formula": f}) for n, f in named.items()]
    record = record.model_copy(update={"chosen": candidates[0].name, "candidates": candidates})
    return ShortNames(record, Wording(language))


def test_a_long_name_is_spelled_by_a_small_change_or_else_counted():
    label = shortener()
    assert label(" + ".join(TERMS)) == "12 terms"
    assert label(" + ".join(np.delete(TERMS, 5))) == "the chosen terms − predictor_5"
    assert label("lasso: " + " + ".join([*TERMS, "I(a + b)"])) == "lasso: the chosen terms + I(a + b)"
    assert label("wide: " + " + ".join([*TERMS[3:], "s(Debt)", "Age"])) == "wide: 11 terms, 1 curved"


def test_one_name_has_one_label_and_no_two_share_it():
    label = shortener()
    names = [f"{'a' * 80}{middle}{'z' * 80}" for middle in "bc"] + [" + ".join(TERMS[at : at + 6]) for at in (0, 1)]
    first = list(map(label, names))
    assert len(set(first)) == 4
    assert list(map(label, names)) == first


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_term_changes_its_sign(language):
    generator = np.random.default_rng(0)
    for _ in range(300):
        every = [f"s({'v' * generator.integers(1, 14)}_{number})" for number in range(13)]
        chosen, other = every[:12], [term for term in every if generator.random() < 0.9]
        text = shortener(chosen, language)(" + ".join(other))
        assert columns(text) <= 52
        for sign, term in re.findall(r"(\S+ )?(s\(v+_\d+\))", text):
            assert (term in other) == (sign != "− "), text


def test_a_name_that_is_no_plain_sum_is_not_said_to_lack_a_term_that_it_has():
    name = " + ".join([*TERMS[:10], "predictor_10 * predictor_11"])
    assert "−" not in shortener(**{name: "y ~ " + " + ".join(TERMS)})(name)


def test_a_long_name_in_a_message_gets_its_label():
    other = " + ".join(TERMS[1:])
    label = shortener(**{other: f"y ~ {other}"})
    assert (
        label.within(listing([other, "trees", " + ".join(TERMS)])) == "the chosen terms − predictor_0, trees, 12 terms"
    )


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ('relevel(Home, "owner")[rent]', "Home[rent]"),
        ('x:relevel(`a, (b)`, ref = "c), d")', "x:`a, (b)`"),
        ("relevel(factor(year), 2020) + relevel(g, 'b')", "factor(year) + g"),
        ('relevel(cut(age, c(0, 9), labels = c("a")), "a")[b]', "cut(age)[b]"),
        ("poly(x, 2) + `relevel(a, b)` + shortcut(a, b)", "poly(x, 2) + `relevel(a, b)` + shortcut(a, b)"),
        ("it's relevel(a, b", "it's relevel(a, b"),
    ],
)
def test_a_label_has_no_relevel(term, expected):
    assert plain(term) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"formula": "y ~ x + zone"}, "a linear regression on 3 columns"),
        ({"family": "binomial", "link": "logit"}, "a logistic regression with curves on 3 columns"),
        ({"formula": "y ~ x", "params": {"penalty": "lasso"}}, "a linear regression with a lasso penalty on 3 columns"),
        ({"estimator": "boosted trees", "params": {"trees": "boosted"}}, "boosted trees on 3 columns"),
        ({"formula": "y ~ 1"}, "a constant prediction"),
    ],
)
def test_a_model_is_described_in_a_few_words(changes, expected):
    record = records.explained().model_copy(update={"forecast": None, "model": None})
    assert described(record, record.candidate(record.chosen).model_copy(update=changes), Wording("en")) == expected


@pytest.mark.parametrize("width", range(29, 70, 5))
def test_a_clipped_formula_does_not_add_what_it_takes_away(width):
    text = clip("y ~ . + log(income + 1) - first_column - second_column - (third + fourth + fifth_column)", width)
    assert columns(text) <= width
    assert re.search(r"- (…|\(third)[^-]*column\)$", text), text


def test_no_name_is_told_against_the_terms_of_an_average():
    name = " + ".join(TERMS[1:])
    entries = [{"name": name, "formula": f"y ~ {name}"}, {"name": "stack", "formula": f"y ~ {' + '.join(TERMS)}"}]
    record = records.full()
    part, stack = (record.candidates[0].model_copy(update=each) for each in entries)
    candidates = [part, stack.model_copy(update={"parts": [name]})]
    record = record.model_copy(update={"candidates": candidates, "chosen": "stack"})
    assert ShortNames(record, Wording("en"))(name) == "11 terms"
