"""How a waiting model would move the predictions of the latest batch, as the history keeps it for the reviewer."""

from datetime import datetime

from prefect_parsimony.production.history import History, Place
from prefect_parsimony.production.storage.files import decode, encode
from prefect_parsimony.schema.record import FORMAT_VERSION
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.versions import SUFFIXED

SHADOW = "shadow"


class Movement(Part):
    rows: int = 0
    """Those for which both models have a prediction."""
    lost: int = 0
    """Those for which only the model in force has one."""
    before: float | None = None
    after: float | None = None
    """The mean predictions of the model in force and of the waiting one. Classes have none."""
    mean_change: float | None = None
    largest_change: float | None = None
    """Both are absolute. For classes they are of the probability that moves most in a row."""
    changed: float | None = None
    """The share of rows with another likeliest class."""


class Shadow(Part):
    format_version: int = FORMAT_VERSION
    version: str
    against: str
    """The version in force."""
    scored_at: datetime
    overall: Movement = Movement()
    segments: dict[str, Movement] = {}
    """By label."""
    fault: str | None = None
    """Why the waiting model could not score the batch."""

    @property
    def message(self) -> str:
        """It has no cell and no label."""
        moved, batch = self.overall, f"the batch of {self.scored_at:%Y-%m-%d}"
        if self.fault:
            return f"The waiting model could not score {batch}. {self.fault}"
        lost = f" It has no prediction for {moved.lost:,} rows that have one now." if moved.lost else ""
        if not moved.rows:
            return f"The waiting model and the one in force predict no row in common in {batch}.{lost}"
        if moved.changed is None:
            effect = f"move the mean prediction from {moved.before:,.6g} to {moved.after:,.6g}. A row's prediction"
        else:
            effect = f"give {moved.changed:.1%} another class. A row's probabilities"
        return (
            f"On {moved.rows:,} rows of {batch}, the waiting model would {effect} would move by "
            f"{moved.mean_change:,.3g} on average, and by {moved.largest_change:,.3g} at most.{lost}"
        )


def read_shadow(history: History, version: str) -> Shadow | None:
    """None if no batch has been scored while that version waited."""
    file = _file(history, version)
    content = file.read() if SUFFIXED.fullmatch(version) else None
    return decode(Shadow, content, file) if content else None


def write_shadow(history: History, shadow: Shadow) -> None:
    _file(history, shadow.version).write(encode(shadow))


def _file(history: History, version: str) -> Place:
    return history.place / SHADOW / f"{version}.json"
