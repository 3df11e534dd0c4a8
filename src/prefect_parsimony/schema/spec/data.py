"""The `data` section: where the table is, how to read it, and what its columns are for."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import (
    Field,
    PlainSerializer,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec.checks import Checks, Spellings
from prefect_parsimony.schema.spec.section import Names, Section, explain


class JoinedName(str):
    """The name of a time that several columns make: `year_month` for `[year, month]`."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, parts: Sequence[str]) -> Self:
        name = cls("_".join(parts))
        name.parts = tuple(parts)
        return name


def parts_of(name: str | None) -> tuple[str, ...]:
    """The columns that make a time; none if it is a column itself."""
    return name.parts if isinstance(name, JoinedName) else ()


def _joined(given: Any, as_name: ValidatorFunctionWrapHandler) -> Any:
    if not isinstance(given := parts_of(given) or given, list | tuple):
        return as_name(given)
    names = [as_name(part) for part in given]
    if not names or len(set(names)) < len(names):
        raise ValueError("expected a column, or a list of different columns such as [year, month].")
    return JoinedName.of(names) if len(names) > 1 else names[0]


TimeName = Annotated[
    str,
    WrapValidator(_joined, json_schema_input_type=str | list[str]),
    PlainSerializer(lambda name: list(parts_of(name)) or name, return_type=str | list[str]),
]


def only_a_name(name: str | None, info: ValidationInfo) -> str | None:
    """For a key that names an environment variable or a block."""
    kind = "((secret|sqlalchemy-connector)/)?" if str(info.field_name).endswith("_block") else ""
    if name is not None and not re.fullmatch(rf"{kind}[\w-]+", name):
        raise ValueError("expected only a name. The URL and its password stay out of the spec.")
    return name


class DataSpec(Section):
    source: str | None = None
    """A file, a glob, a folder of Parquet files or an fsspec URL. A relative path starts at the spec's folder."""
    id: str | None = None
    """A column that names each row once."""
    group: str | None = None
    """A column whose rows belong together, such as a customer. Folds keep a group whole, and lags stay within it."""
    time: TimeName | None = None
    """A column of dates or numbers that orders the rows, or the columns that make one time, such as `[year, month]`."""
    timezone: str | None = None
    """The zone whose clock the times follow, as in `Europe/Berlin`. By default the one shown; `local` ignores it."""
    frequency: str | None = None
    """The step between times: `observed`, a number, a span such as `2 weeks`, or open times as in `day, mon-sat`."""
    sum_by: Literal["hour", "day", "week", "month", "quarter", "year"] | None = None
    """Add up the response over each such step, so that a log becomes a series. A step without a row is zero."""
    season: int | None = Field(None, ge=1, le=limits.LAG_STEPS)
    """The steps in one season, or 1 for none. By default it follows from the step between dates."""
    holidays: str | None = Field(None, min_length=1)
    """Whose public holidays a forecast allows for, with the days around them: a code such as `US` or `DE-BY`."""
    outliers: Literal["set_aside", "keep"] = "set_aside"
    """What a forecast does with a wildly wrong response, and with a last period that looks incomplete."""
    dates: Names = ()
    """Columns to read as dates, even where they look like numbers or labels, as 20240131, 2024 and Jan-24 do."""
    categorical: Names = ()
    """Columns to read as labels, even where they look like numbers."""
    missing: Spellings = ()
    """Further spellings of a missing value."""
    incomplete: Literal["drop", "fill"] = "drop"
    """What becomes of a row that lacks a predictor: it is dropped, or the gap is filled from the training rows."""
    rare_labels: PositiveInt | None = None
    """Labels with fewer training rows than this become one level, which a label that training never saw joins."""
    max_dropped: float = Field(0.1, ge=0, le=1)
    """The run is refused if more than this share of the rows is lost to missing values."""
    checks: Checks = Checks()
    """The data contract. A breach refuses the run."""

    sheet: str | None = None
    """The sheet of a workbook, by name or by position from 1. By default the only one that holds a table."""
    encoding: str | None = None
    """The encoding of a text file, such as `gb18030` or `cp1252`. Detected by default."""
    separator: str | None = None
    """The character between fields, or `tab`, or `space` for any run of spaces and tabs. Detected by default."""
    header_row: PositiveInt | None = None
    """The line or sheet row that names the columns, from 1. Detected by default."""
    columns: Names = ()
    """The names of the columns, in order, for a file without a header. With `header_row`, they replace that row's."""
    skip_rows: tuple[PositiveInt, ...] = ()
    """Lines or sheet rows to leave out, from 1."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of numbers written as text. By default the one that the table's numbers show."""
    thousands: Literal[",", ".", " ", "'"] | None = None
    """The mark between thousands. A comma implies a decimal point, and a point a decimal comma."""
    date_format: str | None = None
    """A strptime pattern such as `%d/%m/%Y`, or `excel` for spreadsheet day numbers. Detected by default."""

    query: str | None = None
    """One SELECT statement, run read-only on `connection_env`, `connection_block` or the database in `source`."""
    connection_env: str | None = None
    """The name of the environment variable that holds the database's SQLAlchemy URL."""
    connection_block: str | None = None
    """The name of a Prefect SqlAlchemyConnector block, or of a Secret block that holds the database's URL."""

    @property
    def checked_columns(self) -> tuple[str, ...]:
        """The columns that `checks` names."""
        return tuple(dict.fromkeys([*self.checks.columns, *self.checks.unique]))

    @property
    def decimal_mark(self) -> str | None:
        """The decimal mark that `decimal` or `thousands` settles."""
        return self.decimal or {",": ".", ".": ","}.get(self.thousands or "")

    @classmethod
    def checked(cls, keys: dict[str, Any]) -> Self:
        """The section from keys that come without a spec. Raises `SpecError`."""
        try:
            return cls(**keys)
        except ValidationError as error:
            raise SpecError(explain(error)) from None

    def without_credentials(self) -> "DataSpec":
        """The section as a record may hold it."""
        return self.model_copy(update={"source": self.source and redact(self.source)})

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f"{encoding!r} is no encoding. Some that are: utf-8, gb18030, big5, cp1252.") from None
        return encoding

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone not in (None, "local") and zone not in (zones := available_timezones()):
            raise ValueError(f"expected a zone such as Europe/Berlin or UTC, or `local`.{suggestion(str(zone), zones)}")
        return zone

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
        if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
            raise ValueError('expected one character, such as ";", or the word tab or space.')
        return separator

    @field_validator("columns")
    @classmethod
    def _distinct_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len({name.strip() for name in names} - {""}) < len(names):
            raise ValueError("expected a name of its own for each column.")
        return names

    @field_validator("date_format")
    @classmethod
    def _date_pattern(cls, pattern: str | None) -> str | None:
        if pattern not in (None, "excel") and not re.search("%[YyG]", pattern or ""):
            raise ValueError('expected a pattern with a year, such as "%d/%m/%Y", or the word excel.')
        return pattern

    _names = field_validator("connection_env", "connection_block")(only_a_name)

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.decimal and self.decimal == self.thousands:
            raise ValueError("`decimal` and `thousands` must differ.")
        if both := set(self.dates) & set(self.categorical):
            raise ValueError(f"{min(both)} is under both `dates` and `categorical`.")
        connections = [key for key in ("connection_env", "connection_block") if getattr(self, key)]
        if connections and not self.query:
            raise ValueError(f"`{connections[0]}` needs a `query`.")
        if len(connections) + bool(self.source) > 1:
            raise ValueError("set only one of `source`, `connection_env` and `connection_block`.")
        return self
