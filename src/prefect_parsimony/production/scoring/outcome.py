"""What became of a batch. The messages name columns and give counts, and never quote a cell."""

from dataclasses import dataclass
from datetime import datetime

from prefect_parsimony.production.scoring.shadow import Shadow
from prefect_parsimony.schema.errors import DataError


@dataclass(frozen=True)
class Hold:
    """One reason why a batch looks broken."""

    code: str
    message: str
    column: str | None = None
    segments: tuple[str, ...] = ()
    """The labels of the segments in which it shows. They are cells, and so not for the server."""
    can_be_forced: bool = True


class BrokenBatch(DataError):
    """The batch cannot be scored at all, even by force."""

    def __init__(self, code: str, message: str, column: str | None = None) -> None:
        super().__init__(message)
        self.hold = Hold(code, message, column, can_be_forced=False)

    def __reduce__(self) -> tuple[type, tuple[str, str, str | None]]:
        return BrokenBatch, (self.hold.code, self.hold.message, self.hold.column)


@dataclass(frozen=True)
class Scoring:
    name: str
    version: str
    scored_at: datetime
    destination: str
    """Free of credentials."""
    rows: int = 0
    """Those that were written."""
    blank: int = 0
    """Of these, the rows without a prediction."""
    filled: int = 0
    capped: int = 0
    holds: tuple[Hold, ...] = ()
    warnings: tuple[str, ...] = ()
    shadow: Shadow | None = None

    @property
    def is_held(self) -> bool:
        return bool(self.holds)

    @property
    def message(self) -> str:
        if self.holds:
            return " ".join(["The batch looks broken, so nothing was written.", *(each.message for each in self.holds)])
        if not self.rows:
            return "The batch has no rows, so nothing was written."
        counts = {"without a prediction": self.blank, "filled": self.filled, "capped": self.capped}
        marked = "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
        told = f"Version {self.version} scored {self.rows:,} {'row' if self.rows == 1 else 'rows'}"
        return f"{told} into {self.destination}{f' ({marked})' if marked else ''}."
