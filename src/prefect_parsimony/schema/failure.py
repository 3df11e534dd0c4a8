"""Why a candidate cannot compete."""

from typing import Any

from prefect_parsimony.schema.record.basics import Facts


class Failure(Exception):
    """Raised by a fit and kept as its result. `key` and `facts` word it; failures with equal causes are equal."""

    def __init__(self, key: str, facts: Facts | None = None) -> None:
        super().__init__(key, facts)
        self.key = key
        self.facts = facts or {}

    @property
    def code(self) -> str:
        return self.key.partition(".")[0]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Failure) and (self.key, self.facts) == (other.key, other.facts)

    def __hash__(self) -> int:
        return hash(self.key)
