"""Which files of a watched folder are complete and still wait for their run."""

import glob
import json
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from prefect_parsimony.production.history import History, Place, StorageError
from prefect_parsimony.production.storage.files import digest
from prefect_parsimony.schema.messages import listing

HIDDEN = ".~_"
UNFINISHED = (".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download", ".lock", ".swp", "~")
NOT_DATA = (
    *(".yaml", ".yml", ".crc", ".md5", ".sha256", ".done", ".log", ".bak", "thumbs.db", "desktop.ini"),
    *(".md", ".pdf", ".doc", ".docx", ".pptx", ".png", ".jpg", ".jpeg", "readme", "readme.txt", "index.html"),
)
# Each filesystem has its own name for the time of the last change.
MODIFIED = ("mtime", "LastModified", "last_modified", "updated", "modify", "created")


@dataclass(frozen=True)
class Arrival:
    """One version of one file, or of a folder's files taken together."""

    name: str
    location: str
    version: str
    stacked: bool = False

    @property
    def parameters(self) -> dict[str, str]:
        """For the flow."""
        if self.stacked:
            return {"source": self.location, "stack": self.version}
        return {"source": self.location}


class Inbox:
    """Each file gets a run. Receipts are kept in the spec's history, so a restart catches up on what has none."""

    def __init__(
        self, folder: Place, history: History, settle: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.folder, self._receipts, self._settle, self._clock = folder, history.place / "arrivals", settle, clock
        self._handled = self._signed()
        self._first_seen: dict[Arrival, float] = {}

    def complete(self, skipping: Collection[Arrival] = ()) -> list[Arrival]:
        """What has no receipt and has not changed for the settling time, oldest first."""
        now = self._clock()
        waiting = [file for file in self._present() if file.version not in self._handled and file not in skipping]
        self._first_seen = {file: self._first_seen.get(file, now) for file in waiting}
        return [file for file in waiting if now - self._first_seen[file] >= self._settle]

    def sign(self, file: Arrival, outcome: str) -> None:
        (self._receipts / f"{file.version}.json").write(json.dumps({"file": file.name, "outcome": outcome}).encode())
        self._handled.add(file.version)

    def _present(self) -> list[Arrival]:
        return _data_files(self.folder, _files(self.folder))

    def _signed(self) -> set[str]:
        return {name.removesuffix(".json") for name in self._receipts.entries()}


class StackedInbox(Inbox):
    """All the files are one table, which gets a run whenever one of them has come, changed or gone.

    Only the latest receipt counts, so that taking a bad file out again gives a run too.
    """

    RECEIPT = "stack.json"

    def sign(self, file: Arrival, outcome: str) -> None:
        (self._receipts / self.RECEIPT).write(json.dumps({"version": file.version, "outcome": outcome}).encode())
        self._handled = {file.version}

    def _present(self) -> list[Arrival]:
        stack = Stack.of(self.folder)
        return [Arrival(self.folder.name, self.folder.location, stack.version, stacked=True)] if stack else []

    def _signed(self) -> set[str]:
        try:
            return {json.loads((self._receipts / self.RECEIPT).read() or b"")["version"]}
        except (ValueError, KeyError, TypeError):  # without a receipt, a repeat ends as unchanged
            return set()


@dataclass(frozen=True)
class Stack:
    """A folder's data files as they are now."""

    source: str
    """A glob that matches these files and no other."""
    version: str

    @classmethod
    def of(cls, folder: Place) -> "Stack | None":
        files = _files(folder)
        data = _data_files(folder, files)
        if not data:
            return None
        names = {file.name for file in data}
        pattern = _pattern(names)
        if others := [name for name in files if name not in names and fnmatchcase(name, pattern)]:
            raise StorageError(f"In {folder}, move out {listing(others)}, which is no data but is named like the data.")
        return cls(f"{glob.escape(folder.location)}/{pattern}", _version([file.version for file in data]))


class FolderChanged(Exception):
    """The files are no longer those that had settled, so one may be half written."""


@contextmanager
def settled_source(source: Any, version: str | None) -> Iterator[Any]:
    """What to read in the block: `source` or, given the version of a stacked folder, the glob of its data files."""
    if version is None:
        yield source
        return
    folder = Place.at(source)
    stack = Stack.of(folder)
    if stack is None or stack.version != version:
        raise FolderChanged
    try:
        yield stack.source
    finally:
        if Stack.of(folder) != stack:
            raise FolderChanged from None


def _pattern(names: Collection[str]) -> str:
    """A glob cannot leave names out, so it admits only the data files' last letters: `[!.~_]*.csv`, for example."""
    length = min(len(".csv"), min(map(len, names)) - 1)
    letters = ({name[place] for name in names} for place in range(-length, 0))
    return f"[!{HIDDEN}]*{''.join(map(_any_of, letters))}"


def _any_of(letters: set[str]) -> str:
    text = "".join(sorted(letters))
    if not all(letter.isalnum() or letter in "._" for letter in text):
        return "[!/]"
    return text if len(text) == 1 else f"[{text}]"


def _files(folder: Place) -> dict[str, dict[str, Any]]:
    entries = folder.entries()
    if not entries:
        folder.require_folder()
    return {name: entry for name, entry in entries.items() if entry["type"] == "file"}


def _data_files(folder: Place, files: dict[str, dict[str, Any]]) -> list[Arrival]:
    """Oldest first."""
    arrivals = []
    for name in sorted(filter(_may_be_data, files), key=lambda name: (_modified(files[name]), name)):
        location = (folder / name).location
        arrivals.append(Arrival(name, location, _version((location, files[name]["size"], _modified(files[name])))))
    return arrivals


def _version(facts: object) -> str:
    return digest(repr(facts).encode())[:32]


def _may_be_data(name: str) -> bool:
    return name[0] not in HIDDEN and not name.lower().endswith(UNFINISHED + NOT_DATA)


def _modified(entry: dict[str, Any]) -> float | str:
    value = next((entry[key] for key in MODIFIED if entry.get(key) is not None), "")
    return value.timestamp() if isinstance(value, datetime) else value
