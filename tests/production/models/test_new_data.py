"""New rows are read in the conventions of the training data, unless they show their own."""

import numpy as np
import pandas as pd
import pytest
from worlds import listed, succeed

from prefect_parsimony import DataError, SpecError
from prefect_parsimony.production.models.stored import StoredModel

X = np.linspace(500.25, 9000.75, 60).round(2)
NOISE = np.random.default_rng(0).normal(size=60) / 100


def german(numbers):
    return [f"{number:,.2f}".translate(str.maketrans(",.", ".,")) for number in numbers]


def trained(cells, y=X + NOISE, **data):
    """A model whose prediction is the number that it read."""
    frame = pd.DataFrame({"x": cells, "y": y})
    return StoredModel.from_files(succeed(listed("y ~ x", data=data), frame)[1].serving.files())


@pytest.fixture
def saved(tmp_path):
    def save(text, name="new.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.fixture(scope="module", params=["detected", "declared", "shown by another column"])
def comma(request):
    if request.param == "shown by another column":
        return trained([f"{x:.0f}" for x in X / 10], german((X / 10).round() + NOISE))
    return trained(german(X), **({"decimal": ","} if request.param == "declared" else {}))


@pytest.fixture(scope="module")
def kilograms():
    return trained([f"{x} kg" for x in X])


def assert_read_as(expected, model, data, **reading):
    assert model.apply(data, **reading).values.tolist() == pytest.approx(expected, abs=0.05, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\tx\na\t1.200\nb\t850\n", [1200, 850]),
        ("id;x\na;1,200\nb;850\n", [1.2, 850]),
        ("id,x\na,1.200\nb,850.5\n", [1.2, 850.5]),
        ("id,x,z\na,1.200,0.5\nb,850,0.25\n", [1.2, 850]),
        ('id,x,z\na,1.200,"0,5"\nb,850,"0,25"\n', [1200, 850]),
        ("id,x\na,1200\nb,850\n", [1200, 850]),
    ],
)
def test_the_training_mark_decides_only_what_the_cells_leave_open(comma, saved, text, expected):
    assert_read_as(expected, comma, saved(text))


def test_a_point_in_a_comma_separated_file_is_asked_about(comma, saved):
    path = saved("id,x\na,1.200\nb,850\n")
    with pytest.raises(DataError, match=r"1\.200 .*training data\. Set `decimal=`"):
        comma.predict(path)
    assert_read_as([1200, 850], comma, path, decimal=",")
    assert_read_as([1.2, 850], comma, path, decimal=".")


def test_another_unit_is_refused(kilograms):
    with pytest.raises(DataError, match="x is in lb, but the model was fitted on kg"):
        kilograms.predict(pd.DataFrame({"x": ["1300 lb"]}))
    for cell in ("1300 kg", "1300", 1300):
        assert_read_as([1300], kilograms, pd.DataFrame({"x": [cell]}))
    with pytest.warns(UserWarning, match="no unit on record"):
        trained(X).predict(pd.DataFrame({"x": ["1300 €"]}))


@pytest.mark.parametrize(
    ("pattern", "cell", "day"),
    [
        ("%d/%m/%Y", "01/04/2024", 91),
        ("%d/%m/%Y", "1-4-24 00:00", 91),
        ("%d/%m/%Y", "01/13/2024", 12),
        ("%d/%m/%Y", "2024-01-04", 3),
        ("%m/%d/%Y", "01/04/2024", 3),
        ("%m.%d.%Y", "01.04.2024 00:00", 3),
    ],
)
def test_dates_follow_the_training_order_unless_they_show_another(pattern, cell, day):
    model = trained(pd.date_range("2024-01-01", periods=60).strftime(pattern), np.arange(60) + NOISE)
    assert_read_as([day], model, pd.DataFrame({"x": [cell]}))


def test_a_row_that_looks_like_a_footer_is_predicted_and_pointed_out(kilograms, saved):
    with pytest.warns(UserWarning, match="Row 4 of the file may be a total"):
        values = kilograms.predict(saved("name,x\nAl,1000\nBo,2000\nSum,1500\n"))
    assert values.tolist() == pytest.approx([1000, 2000, 1500], abs=0.05)


def test_rows_keep_their_places_across_files(kilograms, saved):
    saved("x,name\n1000,Al\n,\n2000,Bo\nSource: our survey,\n", "a.csv")
    path = saved("x,name\n3000,Cy\n\n4000,Di\n\n", "b.csv")
    assert_read_as([1000, np.nan, 2000, np.nan, 3000, np.nan, 4000], kilograms, path.with_name("*.csv"))


@pytest.mark.parametrize(("reading", "words"), [({"shet": "a"}, "Did you mean 'sheet'"), ({"decimal": ";"}, "decimal")])
def test_a_wrong_reading_option_is_named(kilograms, reading, words):
    with pytest.raises(SpecError, match=words):
        kilograms.predict(pd.DataFrame({"x": [1000]}), **reading)


def test_a_file_without_a_header_needs_its_columns_named(kilograms, saved):
    path = saved("Al,1000\nBo,2000\n")
    with pytest.raises(DataError, match=r"no header.*`columns=`"):
        kilograms.predict(path)
    assert_read_as([1000, 2000], kilograms, path, columns=["name", "x"])


def test_subtotals_keep_their_places(kilograms, saved):
    with pytest.warns(UserWarning, match="Row 4 of the file may be a total"):
        values = kilograms.predict(saved("name,x\nAl,1000\nBo,2000\nTotal men,3000\nDi,1500\n"))
    assert values.tolist() == pytest.approx([1000, 2000, 3000, 1500], abs=0.05)
