"""Rows as models see them: arrays of equal length, with lags already built."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints, Values
from prefect_parsimony.data.responses import Responses
from prefect_parsimony.data.targets import Number, Target
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.schema.formula.expressions import Column


class Stamp(NamedTuple):
    """Fingerprints of the rows and of the response values that a computation used."""

    rows: str
    response: str


class TestedSteps(NamedTuple):
    """The first origin of a study's folds, and the last and first steps of its rows."""

    first_origin: int
    last: int
    first: int


@dataclass(frozen=True, eq=False)
class ForecastContext:
    """How far ahead the rows of a series are predicted."""

    response: str
    horizon: int
    season: int
    """In steps; 1 if there is none."""
    origin: int | None = None
    """The step after which the first block begins; by default the one before the first row."""
    sets_folds: bool = False
    """The spec has a horizon, so each fold is one block."""
    responses: Responses | None = field(default=None, repr=False)
    """Of the whole table. Only those up to a block's origin are ever asked for."""
    calendar: SeriesCalendar | None = None
    """Set where the times are dates that keep a step."""
    tested: TestedSteps | None = None
    """Set where an automatic search may be carried from the first origin through the later ones."""
    fits: dict[tuple[str, Stamp], Any] = field(default_factory=dict, repr=False)
    """Of the models of a series, by identity and rows. Folds, replays and averages return to the same origins."""
    across: dict[str, Any] = field(default_factory=dict, repr=False)
    """Under `by`, what each engine that pools the series has learned from all of them, origin by origin."""

    def feeds_back(self, column: Column) -> bool:
        """Whether it is a lag of the response that reaches inside a block, and so becomes an earlier forecast."""
        return column.name == self.response and 0 < column.lag < self.horizon


@dataclass(frozen=True, eq=False)
class Sample:
    """With a time column, the rows are in order of time."""

    rows: Ints
    """Positions in the source."""
    y: Floats
    columns: dict[Column, Values]
    target: Target = field(default_factory=Number)
    weights: Floats | None = None
    trials: Floats | None = None
    exposure: Floats | None = None
    group: Ints | None = None
    time: Ints | None = None
    """Positions among the source's distinct times."""
    clock: Floats | None = None
    """The times themselves, dates in days, which mean the same in another table."""
    step: Ints | None = None
    """The times in whole steps, so with any gaps. A stored model's new rows go on counting from its training rows."""
    context: ForecastContext | None = None
    """Set, with `step`, where the spec has a horizon or a model of the series."""
    group_names: tuple[str, ...] = ()
    """The labels that the codes in `group` stand for."""
    original: Ints | None = None
    """Where the table has copies, a code that a row shares with its own. They are never parted."""
    groups_are_copies: bool = False
    """No group was declared, and copies are so many that they stand for one."""
    fold: Ints | None = None
    dispersion: float | None = None
    """What quasi-likelihoods are divided by, which `Engine.settle` learns from these rows."""
    status: Floats | None = None
    """Where `y` is a censored time, 1 if the event ended it and 0 if it was censored."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Ints | Flags | slice) -> "Sample":
        if isinstance(rows, np.ndarray) and rows.dtype == bool:  # positions are several times as quick to take
            rows = np.flatnonzero(rows)
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        taken: dict[str, Any] = {name: array[rows] for name, array in arrays.items() if isinstance(array, np.ndarray)}
        return replace(self, columns={column: values[rows] for column, values in self.columns.items()}, **taken)

    def seen_from(self, origin: int, horizon: int | None = None) -> "Sample":
        """The same rows, as blocks that begin after this step."""
        assert self.context
        return replace(self, context=replace(self.context, origin=origin, horizon=horizon or self.context.horizon))

    def only(self, columns: Iterable[Column]) -> "Sample":
        fewer = replace(self, columns={column: self.columns[column] for column in columns})
        vars(fewer).update(_stamps=self._stamps, prior_weights=self.prior_weights)
        return fewer

    @cached_property
    def observed(self) -> Floats:
        """What a predicted mean is compared with: the response, or the share of successes."""
        return self.y if self.trials is None else self.y / self.trials

    @cached_property
    def prior_weights(self) -> Floats:
        """Each row's weight in a fit and in a loss: its weight times its trials."""
        prior_weights = np.ones(len(self)) if self.weights is None else self.weights
        return prior_weights if self.trials is None else prior_weights * self.trials

    @cached_property
    def offset(self) -> Floats:
        return np.zeros(len(self)) if self.exposure is None else np.log(self.exposure)

    @property
    def series(self) -> Ints:
        """The groups, or one for all rows."""
        return np.zeros(len(self), dtype=int) if self.group is None else self.group

    @property
    def has_many_copies(self) -> bool:
        """Whether they make the variance of a mean a tenth larger than that of independent rows."""
        return self.original is not None and np.bincount(self.original)[self.original].mean() >= 1.1

    def without_copies(self) -> tuple["Sample", Ints]:
        """The first of each set of copies, without its columns, and each row's position among those."""
        _, firsts, places = np.unique(np.asarray(self.original), return_index=True, return_inverse=True)
        return replace(self.only(()).take(firsts), original=None), places

    def stamp(self) -> Stamp:
        if not self._stamps:
            self._stamps.append(Stamp(digest(self.rows), digest(self.target.values(self))))
        return self._stamps[0]

    @cached_property
    def _stamps(self) -> list[Stamp]:
        """Shared with the samples of the same rows and fewer columns."""
        return []


def digest(values: Floats | Ints) -> str:
    return hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()
