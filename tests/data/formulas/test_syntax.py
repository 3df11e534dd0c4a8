"""A formula is data: what is off the allow-list is an error, found without a table and without running it."""

import pytest
from jobs import run, spec_of, table

from prefect_parsimony import ParsimonyError, Spec, SpecError


@pytest.mark.parametrize(
    "right",
    [
        "I(open({path!r}, 'w'))",
        "I(__import__('pathlib').Path({path!r}).touch())",
        "{{open({path!r}, 'w')}}",
        "poly(x, open({path!r}, 'w'))",
        "poly(x, degree=open({path!r}, 'w'))",
        "ns(x, knots=[open({path!r}, 'w')])",
        "I(x.to_csv({path!r}))",
        "I([open({path!r}, 'w') for _ in x])",
        "I((lambda: open({path!r}, 'w'))())",
        "C(x, open({path!r}, 'w'))",
    ],
)
def test_python_in_a_formula_is_refused_and_never_run(right, tmp_path):
    marker = tmp_path / "marker"
    with pytest.raises(SpecError):
        Spec.load(spec_of("y ~ " + right.format(path=str(marker))))
    assert not marker.exists()


def test_python_on_the_left_is_never_run_either(tmp_path):
    marker = tmp_path / "marker"
    with pytest.raises(ParsimonyError):
        run(table(), f"I(y + open({str(marker)!r}, 'w')) ~ x", response="y")
    assert not marker.exists()


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ x + 1 | g", "brackets of its own"),
        ("y ~ x + offset(log(size))", "`exposure`"),
        ("cbind(won, lost) ~ x", "`trials`"),
        ("y ~ ploy(x, 2)", "Did you mean 'poly'"),
        ("y ~ np.log(x)", "The functions are"),
        ("y ~ unit price", "backticks"),
        ("y ~ x > 2", "I()"),
        ("y ~ poly(x, $d)", "`grid`"),
        ("y ~ poly(x", "brackets"),
        ("y ~ poly(x, 2.5)", "whole number"),
        ("y ~ bs(x, 2)", "at least the degree"),
        ("y ~ ns(x, df = 3, knots = 1)", "not both"),
        ("y ~", "~ 1"),
        ("y = x", "exactly one ~"),
    ],
)
def test_a_slip_is_answered_with_its_place_and_its_remedy(formula, words):
    with pytest.raises(SpecError, match=r"candidates\[1\]\.formula") as caught:
        Spec.load(spec_of("y ~ x", formula))
    assert words in str(caught.value)
