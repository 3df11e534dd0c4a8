"""Rows given as dicts get what the same rows of a table get."""

import datetime as dt
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of, table

from prefect_parsimony import DataError, fit
from prefect_parsimony.production.models import new_data

FRAME = table().assign(
    day=lambda rows: pd.Timestamp("2024-01-01") + pd.to_timedelta(rows.t * 37 % 120, "D"),
    code=lambda rows: 10 + rows.t % 3,
    flag=lambda rows: rows.v > 0,
)
FORMULA = "count ~ s(x) + z + g + code + flag + day + log(amount)"
ROW = {"x": 0.3, "z": 1, "g": "b", "code": 11, "flag": True, "day": dt.date(2024, 2, 3), "amount": 2.5, "size": 4}


@pytest.fixture(scope="module")
def model():
    data = {"incomplete": "fill", "rare_labels": 2, "missing": ["-999", "?"], "categorical": ["code"]}
    entry = {"formula": FORMULA, "family": "poisson"}
    return fit(spec_of(entry, data=data, exposure="size", cap_predictions=True), FRAME)


def with_warnings(predict, data):
    with warnings.catch_warnings(record=True, action="always") as caught:
        return predict(data), [str(each.message).replace(" 2", " 1") for each in caught]


PLAIN = [
    *({}, {"x": None}, {"x": np.nan}, {"x": pd.NA}, {"x": np.inf}, {"x": -999}, {"x": 50}, {"z": Decimal("0.25")}),
    *(
        {"g": " B "},
        {"g": "new"},
        {"g": "?"},
        {"g": ""},
        {"g": None},
        {"code": 12.0},
        {"code": "12"},
        {"flag": "FALSE"},
    ),
    *({"day": "2024-03-01"}, {"day": "2024-03-01T10:30"}, {"day": pd.Timestamp("2024-03-01")}, {"day": None}),
    *({"amount": 0}, {"size": 0}, {"other": [1, 2]}),
]
SPELLED = [{"x": "0.25"}, {"x": "n/a"}, {"code": "12.0"}, {"day": "1 March 2024"}]


@pytest.mark.parametrize("changes", [*PLAIN, *SPELLED], ids=str)
def test_a_record_gets_the_prediction_and_the_warnings_of_its_row(model, changes, monkeypatch):
    record = ROW | changes
    expected, said = with_warnings(model.predict_frame, pd.DataFrame([record, record]))
    if any(changes is each for each in PLAIN):
        monkeypatch.delattr(new_data, "typed")
    found, own = with_warnings(model.predict_frame, record)
    pd.testing.assert_frame_equal(found, expected[:1], rtol=1e-12)
    assert len(own) == len(said) and [text[:25] for text in own] == [text[:25] for text in said]


@pytest.mark.filterwarnings("ignore")
def test_several_rows_may_be_dicts_or_lists(model):
    rows = FRAME[list(ROW)][:5]
    expected = model.predict(rows)
    for given in (rows.to_dict("records"), rows.to_dict("list"), rows.rename(columns=str.upper).to_dict("records")):
        pd.testing.assert_series_equal(model.predict(given), expected)
    pd.testing.assert_series_equal(model.predict(rows[3:4]), expected[3:4])
    without = {name: value for name, value in ROW.items() if name != "z"}
    assert model.predict([ROW, without])[1] == pytest.approx(model.predict(ROW | {"z": None})[0])


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({name: value for name, value in ROW.items() if name != "z"}, "needs the column z"),
        ([], "needs the column"),
        (ROW | {"x": "high"}, "'high'"),
        (ROW | {"size": -1}, "exposure size is missing or negative"),
        ({"x": [1, 2], "z": [1]}, "lengths differ"),
        ([1, 2], "not a list"),
    ],
)
def test_a_bad_record_is_refused(model, data, said):
    with pytest.raises(DataError, match=said):
        model.predict(data)


def test_a_record_finds_its_segment():
    model = fit(spec_of("y ~ x", by="h"), FRAME)
    expected = model.predict_frame(pd.DataFrame({"x": [1, 1], "h": ["q", "p"]}))[:1]
    for label in ("q", " Q"):
        pd.testing.assert_frame_equal(model.predict_frame({"x": 1, "h": label}), expected)
