"""A candidate, before any fit."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from prefect_parsimony.formulas.terms import Block
from prefect_parsimony.models.families import Family


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    blocks: tuple[Block, ...]
    intercept: bool
    family: Family | None
    """None for an estimator."""
    estimator: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    prior: float = 1.0
    ladder: int | None = None
    """Shared by the estimators of a grid that runs from the simplest."""

    @property
    def terms(self) -> list[str]:
        return [block.term.label for block in self.blocks]

    @property
    def right_side(self) -> str:
        return " + ".join(["0"] * (not self.intercept and not self.estimator) + self.terms) or "1"

    def extends(self, other: "Model") -> bool:
        """Whether this model has all of the other's terms, or a polynomial of higher degree in place of one."""
        alike = self.family is not None and self.family == other.family and self.intercept >= other.intercept
        return alike and all(any(own.term.contains(block.term) for own in self.blocks) for block in other.blocks)

    @cached_property
    def identity(self) -> str:
        """The same in every run for the same terms, family, link and parameters, whatever the name."""
        kind = [self.family.name, self.family.link_name] if self.family else [self.estimator, self.params]
        essence = [sorted(block.term.key for block in self.blocks), self.intercept, kind]
        return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:16]
