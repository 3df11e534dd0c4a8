"""Mistakes in the `data` section of a spec."""

import datetime as dt

import pytest

from prefect_parsimony import Spec, SpecError


def spec(**data):
    return Spec(data=data, response="y", candidates=[{"formula": "y ~ x"}])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"encoding": "klingon"}, "data.encoding"),
        ({"encoding": "zip"}, "data.encoding"),
        ({"separator": ";;"}, "data.separator"),
        ({"columns": ["x", "x"]}, "data.columns"),
        ({"date_format": "dd/mm/yyyy"}, "data.date_format"),
        ({"decimal": ",", "thousands": ","}, "must differ"),
        ({"connection_env": "URL"}, "needs a `query`"),
        ({"connection_env": "URL", "source": "a.db", "query": "SELECT 1"}, "only one of"),
        ({"connection_env": "postgresql://u:hunter2@h/db", "query": "SELECT 1"}, "only a name"),
        ({"checks": {"columns": {"x": {"min": 2, "max": 1}}}}, "above"),
        ({"checks": {"columns": {"x": {"min": "soon"}}}}, "a number, or a date"),
        ({"checks": {"columns": {"x": {"type": "label", "min": 1}}}}, "must be numbers"),
        ({"checks": {"columns": {"x": {"alowed": [1]}}}}, "Did you mean 'allowed'"),
    ],
)
def test_a_mistake_names_its_key(data, cause):
    with pytest.raises(SpecError, match=cause) as raised:
        spec(**data)
    assert "hunter2" not in str(raised.value)


def test_the_section_survives_a_record():
    columns = {"day": {"min": dt.date(2024, 1, 31)}, "x": {"max": 5, "allowed": [1, True]}, "z": {"min": "1e3"}}
    original = spec(checks={"columns": columns, "unique": "key"}, missing=-999, separator="tab", sheet=2)
    assert Spec.load(original.for_record()) == original
    assert original.data.checked_columns == ("day", "x", "z", "key")
