"""What a record says of a selection for each value of a column."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING, Literal, Self

from pydantic import PrivateAttr

from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.record.basics import Part, Statement
from prefect_parsimony.schema.record.choice import Verdict
from prefect_parsimony.schema.record.planning import Planning
from prefect_parsimony.schema.record.versions import joint_version
from prefect_parsimony.schema.segment_names import label_among

if TYPE_CHECKING:
    import pandas as pd

    from prefect_parsimony.schema.record import Record


class Segment(Part):
    """One segment's record in brief."""

    label: str
    status: Literal["selected", "refused", "crashed", "absent", "unchanged", "closed", "new"]
    """An `absent` one has a model but no rows. An `unchanged` one is described by the run that its model came from.

    A `closed` series has no forecast, and a `new` one is forecast from the others. The run worked on neither.
    """
    rows: int = 0
    chosen: str | None = None
    verdict: Verdict | None = None
    loss: str | None = None
    error: float | None = None
    """The nested estimate or, without one, the chosen model's CV loss. With a horizon, the forecasts' mean miss."""
    baseline: float | None = None
    """The same for the best of the constant, the last value and the last season, as far as they were scored."""
    no_better: bool = False
    """It was not shown to beat that baseline."""
    warnings: list[str] = []
    """Their codes."""
    causes: list[str] = []
    """The codes of what refused it."""
    cause: Statement | None = None
    """Why it failed, or why it is held."""
    action: Literal["first", "keep", "replace", "hold"] | None = None
    serving: str | None = None
    version: str | None = None
    """Of the serving model, from format 3 on."""
    pending: str | None = None
    drifted: list[str] = []

    @property
    def failed(self) -> bool:
        return self.status in ("refused", "crashed")

    @property
    def ratio(self) -> float | None:
        """The error as a share of the baseline's, which compares across segments of any size."""
        if self.error is None or self.baseline is None or self.error < 0 or self.baseline <= 0:
            return None
        return self.error / self.baseline


class Tally(Part):
    by: str
    total: int
    selected: int
    failed: int
    absent: int
    unchanged: int
    no_better: int
    compared: int
    """With a model in force."""
    replaced: int
    held: int
    pending: int
    drifted: int
    serving: int
    ratio: float | None
    """The median segment's."""
    closed: int = 0
    new: int = 0


@dataclass(frozen=True)
class _Records:
    """Where they are kept is no part of a record's value."""

    find: Callable[[str], "Record"] | None = field(default=None, compare=False)


class Segments(Part):
    by: str
    entries: list[Segment] = []
    unlabelled: int = 0
    """Rows without a value of `by`, which belong to no segment."""
    previous_run: str | None = None
    key: str | None = None
    """The history's secret, from which the segments' ids are made."""
    planning: Planning | None = None
    """Of a forecast whose times are dates."""

    _records: _Records = PrivateAttr(default_factory=_Records)

    @property
    def labels(self) -> list[str]:
        return [entry.label for entry in self.entries]

    @property
    def version(self) -> str | None:
        """Of the models in force, taken together."""
        versions = {entry.label: entry.version for entry in self.entries if entry.version}
        return joint_version(versions) if versions else None

    def having(self, status: str) -> list[str]:
        return [entry.label for entry in self.entries if entry.status == status]

    def label(self, given: object) -> str:
        return label_among(self.labels, given, self.by, self.key)

    def record(self, label: object) -> "Record":
        """One segment's whole record."""
        label = self.label(label)
        if (entry := self.entries[self.labels.index(label)]).status in ("closed", "new") and not entry.serving:
            raise DataError(f"The series of {self.by} {label} is {entry.status}, so it has no model and no record.")
        if self._records.find is None:
            raise DataError("This summary was read without its segments' records. They are in its run folder.")
        return self._records.find(label)

    def with_records(self, find: Callable[[str], "Record"]) -> Self:
        copy = self.model_copy()
        copy._records = _Records(find)
        return copy

    def tally(self) -> Tally:
        entries = self.entries
        ratios = [entry.ratio for entry in entries if entry.ratio is not None]
        return Tally(
            by=self.by,
            total=len(entries),
            selected=sum(entry.status == "selected" for entry in entries),
            failed=sum(entry.failed for entry in entries),
            absent=sum(entry.status == "absent" for entry in entries),
            unchanged=sum(entry.status == "unchanged" for entry in entries),
            no_better=sum(entry.no_better for entry in entries),
            compared=sum(entry.action not in (None, "first") for entry in entries),
            replaced=sum(entry.action == "replace" for entry in entries),
            held=sum(entry.action == "hold" for entry in entries),
            pending=sum(entry.pending is not None for entry in entries),
            drifted=sum(bool(entry.drifted) for entry in entries),
            serving=sum(entry.serving is not None for entry in entries),
            ratio=median(ratios) if ratios else None,
            closed=len(self.having("closed")),
            new=len(self.having("new")),
        )

    def table(self) -> "pd.DataFrame":
        """A row for each segment, indexed by its label."""
        import pandas as pd

        shown = ["status", "rows", "chosen", "error", "baseline", "no_better", "action", "serving", "pending"]
        rows = [
            [*(getattr(entry, name) for name in shown), entry.cause.message if entry.cause else ""]
            for entry in self.entries
        ]
        return pd.DataFrame(rows, pd.Index(self.labels, name=self.by), [*shown, "reason"])
