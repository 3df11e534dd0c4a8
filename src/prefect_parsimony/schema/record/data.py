"""What a record says of the table and its rows."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part


class ColumnReading(Part):
    name: str
    header: str
    """As the source spells it."""
    kind: Literal["number", "label", "date"]
    missing: int
    levels: int | None = None
    how: dict[str, str] = {}
    """What the reader settled for this column, by spec key: for example `decimal` or `date_format`."""


class Source(Part):
    location: str
    """Free of credentials."""
    format: str
    how: dict[str, str] = {}
    """What the reader settled for the whole source, by spec key: for example `encoding` or `sheet`."""
    fingerprint: str
    """Of the values in the columns that the spec uses, whatever the format."""
    columns: list[ColumnReading] = []


class LostRows(Part):
    """One row can be lost for several causes; `first` counts each row once, under its first cause."""

    column: str
    cause: Literal[
        "missing",
        "not_finite",
        "lag_start",
        "lag_gap",
        "zero_weight",
        "holdout_gap",
        "future",
        "awaited",
        "not_started",
        "closed",
        "repeated_hour",
        "outlier",
        "incomplete",
    ]
    count: int
    first: int


SkipCause = Literal["total", "note", "header", "empty", "listed"]


class Rows(Part):
    skipped: dict[SkipCause, int] = {}
    """Rows under the header that are no observations, and so not among those `read`."""
    read: int
    used: int
    held_out: int = 0
    spare: int = 0
    """Beyond `cv.most_rows`. They take part only in the final fit."""
    lost: list[LostRows] = []


class Response(Part):
    name: str
    kind: str
    """Of its target: `number`, `binary`, `successes`, `classes` or `censored`."""
    event: str | None = None
    mean: float | None = None
    classes: list[str] = []
    """In the order of the columns of probabilities."""
    ordered: bool = False
    shares: list[float] = []
    """Of each class among the rows, or of the rows whose event comes by each time of `risk_at`."""
    status: str | None = None
    """For a censored time, the column that holds the `event`."""
    risk_at: list[float] = []
    events: int | None = None


class FoldLayout(Part):
    """Sizes of one fold. Times are given under the time scheme, and groups where there are any."""

    train_rows: int
    test_rows: int
    test_groups: int | None = None
    train_times: tuple[int, int] | None = None
    """First and last position among the distinct times, from 0."""
    test_times: tuple[int, int] | None = None
    test_from: str | None = None
    test_to: str | None = None
