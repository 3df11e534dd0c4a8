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


class Outcomes(Part):
    """The forecasts of the run before, as it published them, against what then happened."""

    points: list[Ahead]

    @property
    def miss(self) -> float | None:
        """The absolute errors as a share of what happened."""
        size = sum(abs(point.actual or 0.0) for point in self.points)
        return sum(abs(point.value - (point.actual or 0.0)) for point in self.points) / size if size else None

    @property
    def inside(self) -> int:
        ends = ((point.low, point.actual or 0.0, point.high) for point in self.points)
        return sum(low is not None and high is not None and low <= actual <= high for low, actual, high in ends)


class SeriesOutlook(Part):
    label: str | None = None
    """None for the total."""
    series: list[Observed]
    ahead: list[Ahead]
    last: Outcomes | None = None


class Planning(Part):
    present: str
    """The latest time with data, after which all forecasts start."""
    horizon: int
    level: float
    new: dict[str, Newcomer] = {}
    hierarchy: Hierarchy | None = None
    """Without columns, it only describes the total. None if the response is no number."""
    total: SeriesOutlook | None = None
    largest: list[SeriesOutlook] = []
    left_out: list[str] = []
    """The open series that have no forecast, and so are in no total."""
