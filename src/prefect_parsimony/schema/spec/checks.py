"""`data.checks`: what the table must satisfy before anything is fitted."""

from datetime import date, datetime, time
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from prefect_parsimony.schema.spec.section import Names, Section


def _as_written(value: Any) -> Any:
    """Undo YAML's reading of words such as NULL and true, in a list that is about how cells are spelled."""
    words = value if isinstance(value, list | tuple) else [value]
    return ["null" if word is None else str(word).lower() if isinstance(word, bool | date) else word for word in words]


def _bound(value: Any) -> Any:
    try:
        if isinstance(value, str) and value[4:5] == "-":
            value = datetime.fromisoformat(value)
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)
        return datetime.combine(value, time()) if isinstance(value, date) else float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError("expected a number, or a date such as 2024-01-31.") from None


Spellings = Annotated[tuple[str, ...], BeforeValidator(_as_written)]
Bound = Annotated[float | Annotated[datetime, Field(strict=True)], BeforeValidator(_bound)]


class ColumnChecks(Section):
    type: Literal["number", "integer", "label", "date"] | None = None
    """What the column holds. It is read as such, and any other cell is a breach."""
    min: Bound | None = None
    """The least number or earliest date allowed."""
    max: Bound | None = None
    """The greatest number or latest date allowed."""
    allowed: Spellings = ()
    """The only values allowed."""
    unique: bool = False
    """No value may occur twice."""
    complete: bool = False
    """No value may be missing."""

    @property
    def kind(self) -> str | None:
        """`number`, `label` or `date`, where the type or the bounds imply one."""
        implied = self._kinds()
        return implied.pop() if implied else None

    def _kinds(self) -> set[str]:
        bounds = [bound for bound in (self.min, self.max) if bound is not None]
        kinds = {"date" if isinstance(bound, datetime) else "number" for bound in bounds}
        return kinds | ({"number" if self.type == "integer" else self.type} if self.type else set())

    @model_validator(mode="after")
    def _bounds_agree(self) -> Self:
        if len(self._kinds()) > 1:
            raise ValueError("`min` and `max` must be numbers for a column of numbers, and dates for one of dates.")
        if self.min is not None and self.max is not None and self.min > self.max:  # type: ignore[operator]
            raise ValueError("`min` is above `max`.")
        return self


class Checks(Section):
    columns: dict[str, ColumnChecks] = Field(default_factory=dict)
    """The checks on each column, by its name."""
    unique: Names = ()
    """Columns whose values, taken together, may occur only once."""
    min_rows: int | None = Field(None, ge=1)
    """The fewest rows that the source may have."""
