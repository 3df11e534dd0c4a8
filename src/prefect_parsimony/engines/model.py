"""A candidate, before any fit."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from prefect_parsimony.data.formulas.terms import Block, columns_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.refitting import remembering
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold
from prefect_parsimony.schema.formula.expressions import Column

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.engines.fitted import Fitted


@dataclass(frozen=True, eq=False)
class Model:
    """Only the engine reads meaning into `family`, `link`, `estimator` and `params`. Other code copies or compares."""

    name: str
    blocks: tuple[Block, ...]
    """The fixed terms, which a search may vary."""
    intercept: bool
    engine: "Engine"
    family: str | None = None
    link: str | None = None
    estimator: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    other_blocks: tuple[Block, ...] = ()
    """Terms that it uses beside the fixed ones, as a zero part or a random effect does."""
    parts: tuple["Model", ...] = ()
    """The models that it combines."""
    shares: tuple[float, ...] = ()
    """Of those parts, where they were learned. Like coefficients, they are no part of its identity."""
    entry: int = 0
    """The position of its entry in the spec."""
    is_benchmark: bool = False
    seed: int = 0
    prior: float = 1.0
    sequence: int | None = None
    """Shared by the models of a grid that runs from the simplest."""
    directions: tuple[tuple[str, int], ...] = ()
    """The columns of `monotone`, each with 1 if the prediction may only rise with it, and -1 if it may only fall."""

    @property
    def terms(self) -> list[str]:
        return [block.term.label for block in self.blocks]

    @property
    def part_shares(self) -> tuple[float, ...]:
        return self.shares or tuple(1 / len(self.parts) for _ in self.parts)

    @property
    def all_blocks(self) -> tuple[Block, ...]:
        return (*self.blocks, *self.other_blocks)

    @property
    def columns(self) -> list[Column]:
        return columns_in(self.all_blocks)

    @property
    def directions_in_use(self) -> list[tuple[str, int]]:
        return [each for each in self.directions if any(column.name == each[0] for column in self.columns)]

    @property
    def predicts_from(self) -> frozenset[str]:
        return self.engine.predicts_from.union(*(part.predicts_from for part in self.parts))

    @property
    def right_side(self) -> str:
        return self.engine.right_side(self)

    @property
    def is_constant(self) -> bool:
        """Whether it predicts the same for every row. One that learns from time or groups does not, without terms."""
        if self.parts:
            return all(part.is_constant for part in self.parts)
        return not (self.terms or self.other_blocks or self.engine.predicts_from)

    @cached_property
    def kind(self) -> str:
        """Equal for models that differ in nothing but their fixed terms."""
        others = [block.term.key for block in self.other_blocks]
        return json.dumps(
            [self.engine.name, self.family, self.link, self.estimator, self.params, others], sort_keys=True
        )

    @cached_property
    def identity(self) -> str:
        """The same in every run for the same terms and kind, whatever the name."""
        essence = [sorted(block.term.key for block in self.blocks), self.intercept, self.engine.signature(self)]
        essence += self.directions_in_use
        return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:16]

    def extends(self, other: "Model") -> bool:
        """Whether this model has all of the other's terms, or a curve of higher degree in place of one."""
        alike = self.kind == other.kind and self.intercept >= other.intercept
        return alike and all(any(own.term.contains(block.term) for own in self.blocks) for block in other.blocks)

    def without(self, term: int) -> "Model":
        """Less the fixed term at that place."""
        return replace(self, blocks=self.blocks[:term] + self.blocks[term + 1 :])

    def fit(self, sample: Sample) -> "Fitted":
        return self.engine.fit(self, sample)

    def out_of_fold(self, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        """By the engine's own path, unless lags of the response must become forecasts. Raises `Failure`."""
        if self.is_recursive(sample):
            return remembering(self, sample, folds, need)
        return self.engine.out_of_fold(self, sample, folds, need)

    def is_recursive(self, sample: Sample) -> bool:
        return bool(sample.context and not self.parts and any(map(sample.context.feeds_back, self.columns)))
