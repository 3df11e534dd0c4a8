"""An average's part of a spec."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, field_validator, model_validator

from prefect_parsimony.engines.keys import BuiltInKeys
from prefect_parsimony.schema.spec.section import Names

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class AverageKeys(BuiltInKeys):
    called = "an average"
    engine_path = "average.engine:AverageEngine"
    has_formula = False

    average: Names = Field(max_length=50)
    """The names of the entries whose predictions are averaged."""
    stacking: bool | None = None
    """Learn each entry's share from the out-of-fold predictions. By default they count equally."""
    shares: dict[str, Annotated[float, Field(gt=0, lt=1)]] | None = None
    """Fixed shares for some of the entries, by name. The others divide the rest equally."""

    @field_validator("average")
    @classmethod
    def _several(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < max(len(names), 2):
            raise ValueError("name two or more entries, each once.")
        return names

    @model_validator(mode="after")
    def _shares_leave_a_rest(self) -> Self:
        if self.shares and self.stacking:
            raise ValueError("`stacking` learns the shares, so leave `shares` out.")
        if self.shares and self.stacking:
            raise ValueError("`stacking` learns the shares, so leave `shares` out.")
        if self.shares and not (set(self.shares) < set(self.average) and sum(self.shares.values()) < 1):
            raise ValueError("shares: name some of the averaged entries, and leave a share for the others.")
        return self

    def references(self) -> tuple[str, ...]:
        return self.average

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        return ("~ 1",)
