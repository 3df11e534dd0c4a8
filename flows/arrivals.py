"""Which files of a watched folder are complete and still wait for their run."""

import json
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from prefect_parsimony.history import History, Place
from prefect_parsimony.history.documents import digest

UNFINISHED = (".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download", ".lock", ".swp", "~")
NOT_DATA = (".yaml", ".yml", ".md", ".crc", ".md5", ".sha256", ".done", "thumbs.db", "desktop.ini")
# Each filesystem has its own name for the time of the last change.
MODIFIED = ("mtime", "LastModified", "last_modified", "updated", "modify", "created")


@dataclass(frozen=True)
class Arrival:
    """One version of one file."""

    name: str
    location: str
    size: int
    modified: float | str

    @property
    def receipt(self) -> str:
        return f"{digest(repr((self.location, self.size, self.modified)).encode())[:32]}.json"


class Inbox:
    """Receipts are kept in the spec's history, so a restart catches up on exactly what has none."""

    def __init__(
        self, folder: Place, history: History, settle: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._folder, self._receipts, self._settle, self._clock = folder, history.place / "arrivals", settle, clock
        self._handled = set(self._receipts.entries())
        self._first_seen: dict[Arrival, float] = {}

    def complete(self, skipping: Collection[Arrival] = ()) -> list[Arrival]:
        """The files without a receipt that have not changed for the settling time, oldest first."""
        now = self._clock()
        present = [
            Arrival(name, (self._folder / name).location, entry["size"], _modified(entry))
            for name, entry in self._folder.entries().items()
            if entry["type"] == "file" and _may_be_data(name)
        ]
        waiting = [file for file in present if file.receipt not in self._handled and file not in skipping]
        self._first_seen = {file: self._first_seen.get(file, now) for file in waiting}
        settled = [file for file in waiting if now - self._first_seen[file] >= self._settle]
        return sorted(settled, key=lambda file: (file.modified, file.name))

    def sign(self, file: Arrival, outcome: str) -> None:
        (self._receipts / file.receipt).write(json.dumps({"file": file.name, "outcome": outcome}).encode())
        self._handled.add(file.receipt)


def _may_be_data(name: str) -> bool:
    return not name.startswith((".", "~", "_")) and not name.lower().endswith(UNFINISHED + NOT_DATA)


def _modified(entry: dict[str, Any]) -> float | str:
    value = next((entry[key] for key in MODIFIED if entry.get(key) is not None), "")
    return value.timestamp() if isinstance(value, datetime) else value
