"""Small values that stand all over a record."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

Fact = str | int | float
Facts = dict[str, Fact]
Level = Literal["refusal", "warning", "note"]
CheckState = Literal["passed", "found", "broken", "not_run"]


class Part(BaseModel):
    """A field with an alias is stored under that alias."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """pydantic would take a misspelt field, and then leave it out of the JSON."""
        if unknown := set(update or ()) - set(type(self).model_fields):
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}.")
        return super().model_copy(update=update, deep=deep)


class Score(Part):
    """A mean loss, or a mean difference of losses, with its standard error."""

    mean: float
    se: float


class Statement(Part):
    """A sentence in English, with the key and the facts from which a report words it in another language."""

    message: str
    key: str
    facts: Facts = {}


class Finding(Statement):
    code: str
    level: Level


class Check(Part):
    """`found` left a finding; `broken` refused the run."""

    code: str
    state: CheckState
