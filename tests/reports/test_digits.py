import pytest
from hypothesis import given
from hypothesis import strategies as st

from prefect_parsimony.reports.charts.geometry import Value, dots
from prefect_parsimony.reports.digits import amount, change, clip, columns, number, percent, ratio, score, share, tick
from prefect_parsimony.schema.record.basics import Score

FINITE = st.floats(-1e300, 1e300, allow_subnormal=False)


@pytest.mark.parametrize(
    ("mean", "se", "expected"),
    [
        (1.02345, 0.0941, "1.023 ± 0.094"),
        (114_327.9, 21_480.2, "114,000 ± 21,000"),
        (-0.00001, 0.25, "0.00 ± 0.25"),
        (3.14159e-9, 2.2e-10, "(3.14 ± 0.22)×10⁻⁹"),
        (7.7312e14, 7.1e14, "(7.7 ± 7.1)×10¹⁴"),
        (2.5, 0, "2.500 ± 0"),
    ],
)
def test_digits_follow_the_standard_error(mean, se, expected):
    assert score(Score(mean=mean, se=se)).replace("\u00a0", " ") == expected


@given(FINITE, st.none() | FINITE.map(abs))
def test_any_number_is_short(value, se):
    assert 0 < len(number(value, se)) <= 16


def test_ticks_have_only_the_digits_that_tell_them_apart():
    marks = [(0.30000000000000004, 0.1), (1e-17, 0.1), (1, 0.05), (2e6, 1e6), (1.6e11, 2e10), (-5e9, 5e9)]
    assert [tick(*mark) for mark in marks] == ["0.3", "0", "1.00", "2,000,000", "1.6×10¹¹", "−5×10⁹"]


def test_amounts_are_written_as_people_say_them():
    values = (36_912.4, 1.362e9, 0.08123, 17.04, 3, -2e-9)
    assert list(map(amount, values)) == ["36,900", "1,360,000,000", "0.0812", "17.0", "3", "−2.00×10⁻⁹"]
    assert amount(1003.4, step=4) == "1,003.4"


def test_a_ratio_near_one_keeps_the_digits_that_tell_it_from_one():
    assert list(map(ratio, (1.9512, 1.000052, 0.0031))) == ["1.95", "1.000052", "0.00310"]
    assert list(map(change, (1.0574, 0.594))) == ["+5.74%", "−40.6%"]
    assert list(map(percent, (0.31, 0.0412, 0.0004))) == ["31%", "4.1%", "0.040%"]


def test_a_share_never_rounds_to_none_or_all():
    assert [share(value) for value in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


@given(st.text(), st.integers(20, 60))
def test_a_clipped_label_fits(text, width):
    assert columns(clip(text * 9, width)) <= width


def test_clipping_keeps_the_end_where_nested_formulas_differ():
    assert clip("y ~ " + "x + " * 100 + "last", 40).endswith("+ last")


@given(st.lists(st.floats(-1e100, 1e100, allow_subnormal=False), min_size=1, max_size=5))
def test_dots_keep_their_order_and_stay_inside_the_panel(values):
    places = [cell.shapes[0].left for cell in dots("", [Value(value, "") for value in sorted(values)]).cells]
    assert places == sorted(places)
    assert 0 < places[0] <= places[-1] < 100
