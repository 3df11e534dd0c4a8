"""monitoring.json: what the latest look found. It holds names of columns and figures of many rows, and no cell."""

from datetime import datetime
from typing import Literal

from prefect_parsimony.production.storage.files import decode, encode
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import FORMAT_VERSION
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.segment_names import id_of

LOOK = "monitoring.json"
FEWEST_ROWS = 10
"""A mean of fewer would come close to showing a cell."""
Cause = Literal["loss", "coverage", "calibration"]


class VersusPromise(Part):
    """For calibration, the mean prediction and the mean outcome."""

    promised: float | None = None
    found: float | None = None
    is_worse: bool
    """By the sequential test."""
    latest: int | None = None
    """If it got worse only later, the number of outcomes since then, which `found` is of."""

    def without_figures(self) -> "VersusPromise":
        return VersusPromise(is_worse=self.is_worse)


class VersionCheck(Part):
    version: str
    segment: str | None
    """Its id, under `by`."""
    in_force: bool
    scored: int
    rows: int
    """Those with an outcome."""
    loss: str | None = None
    comparisons: dict[Cause, VersusPromise] = {}
    """Empty without outcomes or a promise, and without figures if the outcomes are very few."""

    @property
    def causes(self) -> list[Cause]:
        return [cause for cause, each in self.comparisons.items() if each.is_worse]

    @property
    def key(self) -> tuple[str | None, str]:
        return self.segment, self.version


class Period(Part):
    """The outcomes of one batch, or of a few that follow each other, whichever versions scored them."""

    scored_at: datetime
    rows: int
    ratio: float
    """Of the loss to the promised loss."""
    actual: float
    predicted: float
    coverage: float | None


class Shift(Part):
    """Against the training rows. Under `by`, in the segment where it is largest, of those that drifted if any did."""

    column: str | None
    """None for the predictions."""
    index: float
    drifted: int
    """The number of segments."""


class DriftPoint(Part):
    scored_at: datetime
    inputs: float | None
    predictions: float | None


class Look(Part):
    format_version: int = FORMAT_VERSION
    at: datetime
    version: str | None = None
    by: str | None = None
    level: float | None = None
    """Of the scored intervals."""
    versions: list[VersionCheck] = []
    """The latest first."""
    periods: list[Period] = []
    shifts: list[Shift] = []
    """The largest first."""
    drift: list[DriftPoint] = []
    """For each batch that was the latest at some look."""
    announced: list[tuple[str | None, str]] = []
    """The keys of the versions whose alarm has been sent."""
    warnings: list[str] = []

    @property
    def degraded(self) -> list[VersionCheck]:
        return [each for each in self.versions if each.in_force and each.causes]

    @property
    def is_degraded(self) -> bool:
        """Whether a version in force has got worse."""
        return bool(self.degraded)

    @property
    def drifted(self) -> list[str]:
        return [each.column for each in self.shifts if each.drifted and each.column]

    @property
    def predictions_drifted(self) -> bool:
        return any(each.drifted for each in self.shifts if each.column is None)

    @property
    def message(self) -> str:
        in_force = [each for each in self.versions if each.in_force]
        rows = sum(each.rows for each in self.degraded or in_force)
        if self.degraded:
            causes = listing(cause for each in self.degraded for cause in each.causes)
            who = (
                f"In {len(self.degraded):,} of the segments of {self.by}, the model"
                if self.by
                else f"Version {self.version}"
            )
            return f"{who} has got worse than its report promised ({causes}), on {rows:,} outcomes."
        if not any(each.comparisons for each in in_force):
            if not in_force:
                return "The model in force has scored no rows yet." if self.version else "No model is in force yet."
            return f"Version {self.version} cannot be judged yet: {rows:,} of its scored rows have an outcome."
        return f"On {rows:,} outcomes, version {self.version} is not shown to be worse than its report promised."

    @property
    def drift_message(self) -> str | None:
        names = [listing(self.drifted)] * bool(self.drifted) + ["the predictions"] * self.predictions_drifted
        return f"Since training, these have drifted: {' and '.join(names)}." if names else None


def segment_id(label: str, key: str | None) -> str | None:
    """None for the one segment of a job without `by`."""
    return id_of(label, key) if label else None


def last_look(history: Place) -> Look | None:
    """None too if the file is damaged, since the next look makes it again."""
    content = (history / LOOK).read()
    try:
        return decode(Look, content, history / LOOK) if content else None
    except StorageError:
        return None


def note_look(history: Place, look: Look) -> None:
    (history / LOOK).write(encode(look))
