import re

import made_up_records as records
import numpy as np
import pytest

from prefect_parsimony.reports.digits import clip, columns
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.wording import Wording

TERMS = [f"predictor_{number}" for number in range(12)]


def shortener(terms=TERMS, language="en", **formulas):
    record = records.full()
    named = {" + ".join(terms): "y ~ " + " + ".join(terms)} | formulas
    candidates = [record.candidates[0].model_copy(update={"name": n, "formula": f}) for n, f in named.items()]
    record = record.model_copy(update={"chosen": candidates[0].name, "candidates": candidates})
    return ShortNames(record, Wording(language))


def test_long_names_are_told_apart_by_how_they_differ_from_the_chosen_one():
    short = shortener()
    others = [" + ".join(np.delete(TERMS, 5)), "lasso: " + " + ".join([*TERMS[:6], "I(a + b)", *TERMS[6:]])]
    assert [short(name, 56) for name in others] == [
        "the chosen terms − predictor_5",
        "lasso: the chosen terms + I(a + b)",
    ]
    alike = [f"{'a' * 80}{middle}{'z' * 80}" for middle in "bcb"]
    first, second, again = (short(name, 56) for name in alike)
    assert first == again != second


def test_changes_that_do_not_fit_are_counted():
    name = " + ".join([*TERMS[3:], "s(Debt)", "Age"])
    assert shortener()(name, 64) == "the chosen terms + s(Debt) + 1 other − predictor_0 − 2 others"
    assert shortener()(name, 40) == "the chosen terms + 2 terms − 3 terms"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_term_changes_its_sign_at_any_width(language):
    generator = np.random.default_rng(0)
    for _ in range(300):
        every = [f"s({'v' * generator.integers(1, 14)}_{number})" for number in range(16)]
        chosen, other = every[:12], [term for term in every if generator.random() < 0.75]
        width = int(generator.integers(30, 90))
        text = shortener(chosen, language)(" + ".join(other), width)
        assert columns(text) <= width + len(" (2)")
        for sign, term in re.findall(r"(\S+ )?(s\(v+_\d+\))", text):
            assert (term in other) == (sign != "− "), text


@pytest.mark.parametrize("ending", ["predictor_10 * predictor_11", "predictor_10 + predictor_11 (gamma)"])
def test_a_name_that_is_no_plain_sum_is_not_said_to_lack_a_term_that_it_has(ending):
    name = " + ".join([*TERMS[:10], ending])
    assert "−" not in shortener(**{name: "y ~ " + " + ".join(TERMS)})(name, 80)


@pytest.mark.parametrize("width", range(29, 70, 5))
def test_a_clipped_formula_does_not_add_what_it_takes_away(width):
    text = clip("y ~ . + log(income + 1) - first_column - second_column - (third + fourth + fifth_column)", width)
    assert columns(text) <= width
    assert re.search(r"- (…|\(third)[^-]*column\)$", text), text
