import datetime as dt
import os
import subprocess
import sys

import pandas as pd
import pandera.pandas as pa
import pytest
from saved_tables import read

from prefect_parsimony import SpecError
from prefect_parsimony.data.reading import Request
from prefect_parsimony.schema.spec import DataSpec
from prefect_parsimony.selection.validation.contract import breaches, label_columns

TEXT = """\
key,age,zone,day,member,score
007,30,a,2024-01-31,Yes,1
07,1.9,b,2024-02-01,No,2
7,130,c,2023-12-31,,inf
7,,c,2024-02-01,Yes,4
"""


def broken(checks=None, schema=None, text=TEXT):
    """The count of each breach, by column and check."""
    options = {"checks": checks or {}}
    found = breaches(read(text, Request((), True, frozenset({"key"})), **options), DataSpec(**options), schema)
    assert all((finding.level, finding.code) == ("refusal", "data-contract") for finding in found)
    return {(finding.facts.get("column"), finding.facts["check"]): finding.facts.get("count") for finding in found}


def test_a_contract_that_holds_has_no_breach():
    columns = {
        "key": {"type": "integer", "min": 7},
        "age": {"type": "number", "min": 1.9, "max": 130, "unique": True},
        "zone": {"type": "label", "allowed": ["a", "b", "c"], "complete": True},
        "day": {"type": "date", "min": dt.date(2023, 12, 31)},
        "member": {"allowed": ["yes", "no"]},
    }
    assert broken({"columns": columns, "unique": ["zone", "day"], "min_rows": 4}) == {}


def test_every_breach_is_reported_with_its_count():
    columns = {
        "key": {"unique": True},
        "age": {"type": "integer", "max": 120, "complete": True},
        "zone": {"allowed": ["a"]},
        "day": {"min": "2024-01-01"},
        "score": {"type": "number", "allowed": [1, 2]},
    }
    assert broken({"columns": columns, "unique": ["key", "zone"], "min_rows": 5}) == {
        ("key", "unique"): 2,
        ("age", "type: integer"): 1,
        ("age", "max: 120"): 1,
        ("age", "complete"): 1,
        ("zone", "allowed: a"): 3,
        ("day", "min: 2024-01-01"): 1,
        ("score", "type: number"): 1,
        ("score", "allowed: 1, 2"): 1,
        ("key, zone", "unique"): 2,
        (None, "min_rows: 5"): None,
    }


def test_text_where_numbers_or_dates_are_declared_is_counted():
    found = broken({"columns": {"zone": {"min": 0}, "age": {"type": "date"}}})
    assert found == {("zone", "type: number"): 4, ("age", "type: date"): 3}


def test_the_message_gives_examples():
    options = {"checks": {"columns": {"age": {"max": 20}}}}
    (finding,) = breaches(read(TEXT, **options), DataSpec(**options))
    assert finding.message.startswith("age breaks the check max: 20 in 2 rows (for example 30, 130).")


def test_an_empty_table_breaks_the_row_count():
    assert broken({"min_rows": 1}, text="x,y\n") == {(None, "min_rows: 1"): None}


def test_missing_values_are_no_duplicates():
    assert broken({"columns": {"x": {"unique": True}}}, text="x,y\n,1\n,2\n3,3\n") == {}


class Members(pa.DataFrameModel):
    key: str = pa.Field(str_matches=r"^\d+$")
    age: int = pa.Field(le=120, nullable=True)
    member: bool
    day: pd.Timestamp

    class Config:
        coerce = True
        drop_invalid_rows = True


def test_a_users_model_is_checked_without_coercion():
    expected = {("age", "type: integer"): 1, ("age", "less_than_or_equal_to(120)"): 1, ("member", "complete"): 1}
    assert broken(schema=Members) == expected
    assert Members.to_schema().coerce
    assert label_columns(Members) == {"key"}


def test_a_users_schema_can_check_rows_and_the_whole_table():
    schema = pa.DataFrameSchema(
        {"sc.*": pa.Column(float, regex=True), "zone": pa.Column(pd.CategoricalDtype(["a", "c"])), "gone": pa.Column()},
        checks=[
            pa.Check(lambda table: table["zone"] != "c", error="not c"),
            pa.Check(lambda table: table["age"].mean() < 10, error="young"),
            pa.Check(lambda table: table["typo"] > 0, error="mistaken"),
        ],
    )
    counts = {check: count for (_, check), count in broken(schema=schema).items()}
    assert counts == {
        "type: number": 1,
        "isin(['a', 'c'])": 1,
        "not c": 2,
        "young": None,
        "mistaken": None,
        "column_in_dataframe": None,
    }


class Clipped(pa.DataFrameModel):
    age: float = pa.Field(le=120, nullable=True)

    @pa.parser("age")
    def clip(cls, ages):
        return ages.clip(upper=120)


AGE = {"checks": pa.Check.le(120), "nullable": True}


@pytest.mark.parametrize(
    "schema",
    [
        Clipped,
        pa.DataFrameSchema({"age": pa.Column(parsers=pa.Parser(lambda ages: ages.clip(upper=120)), **AGE)}),
        pa.DataFrameSchema({"age": pa.Column(**AGE)}, parsers=pa.Parser(lambda table: table[table["age"] < 120])),
    ],
)
def test_no_parser_hides_a_value_that_would_be_fitted(schema):
    assert broken(schema=schema) == {("age", "less_than_or_equal_to(120)"): 1}


def test_anything_else_is_no_schema():
    with pytest.raises(SpecError, match="not dict"):
        broken(schema={"age": int})


def test_no_environment_variable_turns_the_contract_off():
    code = (
        "import pandas, pathlib; from prefect_parsimony.data import reading; "
        "from prefect_parsimony.schema import spec; "
        "from prefect_parsimony.selection.validation.contract import breaches; "
        "options = spec.DataSpec(checks={'columns': {'x': {'max': 0}}}); "
        "table = reading.read_table(options, reading.Request(('x',)), pathlib.Path(), pandas.DataFrame({'x': [1]})); "
        "print(len(breaches(table, options)))"
    )
    environment = os.environ | {"PANDERA_VALIDATION_ENABLED": "False", "PANDERA_VALIDATION_DEPTH": "SCHEMA_ONLY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "1"
