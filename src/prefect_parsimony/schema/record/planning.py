"""What a summary says of many series together. Like a forecast's part, it holds values of the response."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.forecast import Ahead, Observed


class Newcomer(Part):
    """A series too short for a model. It is forecast to keep its share of the others' total."""

    share: float
    offset: float = 0.0
    """Where values may be negative, its distance from the others' mean, which the share then gives."""
    variances: list[float]
    """At each step ahead, of its relative distance from that share, as the other series would have missed theirs."""
    noise: float
    """The variance of its own responses about that share."""


class Width(Part):
    """How a series' intervals change once the other series' errors count too."""

    ratio: float
    """Of the pooled standard deviation to its own."""
    own_freedom: float
    freedom: float


class Total(Part):
    values: list[str | None]
    """In each column of the hierarchy. It sums over those without one."""
    correlation: float
    """The mean one between its members' errors."""


class Hierarchy(Part):
    columns: list[str] = []
    parents: dict[str, list[str]] = {}
    """By label, its value in each of the columns."""
    totals: list[Total]
    """The grand total first."""
    method: Literal["sum", "mint"] = "sum"
    sum_error: float | None = None
    """The mean absolute error of a level, all its series together, in the tests."""
    mint_error: float | None = None
    times: list[str] = []
    adjustments: dict[str, list[float]] = {}
    """What MinT adds to a series' own forecasts at those times. They apply while all these models are this run's."""


class SeriesOutlook(Part):
    label: str | None = None
    """None for the total."""
    series: list[Observed]
    ahead: list[Ahead]
    last: list[Ahead] = []
    """The forecasts of the run before, as it published them, with what then happened."""


class Planning(Part):
    present: str
    """The latest time with data, after which all forecasts start."""
    horizon: int
    level: float
    new: dict[str, Newcomer] = {}
    unrenewed: list[str] = []
    """The series that keep an earlier run's model. Their data may be suspect, so no new series follows them."""
    widths: dict[str, Width] = {}
    """Each applies while the series' model is this run's."""
    hierarchy: Hierarchy | None = None
    """Without columns, it only describes the total. None if the response is no number."""
    total: SeriesOutlook | None = None
    largest: list[SeriesOutlook] = []
    left_out: list[str] = []
    """The open series that have no forecast, and so are in no total."""
