"""A zero-inflated model's part of a spec. It takes the entries that set `zero`."""

from typing import TYPE_CHECKING, Any

from pydantic import field_validator

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class ZeroInflatedKeys(BuiltInKeys):
    called = "a zero-inflated model"
    engine_path = "zero_inflated.engine:ZeroInflatedEngine"
    takes = frozenset({"family", "link", "search"})
    links = {"poisson": ("log",), "negative_binomial": ("log",)}

    zero: str = "~ 1"
    """The terms of the logit of an extra zero, as in "~ z", or "~ 1" for one chance in all rows."""

    @field_validator("zero", mode="before")
    @classmethod
    def _is_one_sided(cls, zero: Any) -> Any:
        if not (isinstance(zero, str) and zero.lstrip().startswith("~")):
            raise ValueError('write a formula with nothing before the ~, such as "~ z" or "~ 1".')
        return zero

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        return entry.formula, self.zero
