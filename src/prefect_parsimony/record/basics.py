"""Small values that stand all over a record."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Fact = str | int | float
Facts = dict[str, Fact]
Level = Literal["refusal", "warning", "note"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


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
    state: Literal["passed", "found", "broken", "not_run"]
