"""How the writers of one history take turns: by a lock on one machine, and by conditional writes across machines."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from prefect_parsimony.production.history.documents import Manifest, Turn
from prefect_parsimony.production.storage.files import decode, digest, encode
from prefect_parsimony.production.storage.packing import joined
from prefect_parsimony.production.storage.place import Place, StorageError

TURNS = "turns"
_NUMBERED = re.compile(r"(\d+)\.json")


class Turns:
    """Behind a URL, a write counts once it has created the next numbered file, which only one writer can.

    That file holds the write's last document, so the next writer can finish for one that died in between.
    """

    def __init__(self) -> None:
        self._taken: int | None = None
        """The last number that the holder of the lock knows of."""
        self.manifests: dict[str, Manifest] | None = None
        """Those that the holder of the lock has read. A run never changes, so each is read once."""

    @contextmanager
    def locked(self, history: Place, on_wait: Callable[[], object]) -> Iterator[None]:
        if history.is_local:
            file = Path(history.path, ".lock")
        else:
            file = Path.home() / ".cache" / "prefect-parsimony" / f"{digest(history.location.encode())}.lock"
        lock = FileLock(file)
        with history.explained("write to"):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                on_wait()
                lock.acquire()
        try:
            self._taken, self.manifests = _catch_up(history), {}
            yield
        finally:
            self._taken = self.manifests = None
            lock.release()

    def write(self, history: Place, name: str, document: bytes, files: Mapping[str, bytes]) -> None:
        """Add the `document` at the path `name`. With `files`, it comes last in a new folder of them.

        It fails if another machine has written since the lock was taken.
        """
        file = history / name
        if history.is_local:
            if files:
                file.parent.write_folder(joined(files, {file.name: document}))
            else:
                file.write(document)
            return
        number = (_catch_up(history) if self._taken is None else self._taken) + 1
        file.parent.write_folder(files)
        turn = Turn(file=name, content=document.decode(), beside=next(iter(files), None))
        if not _numbered(history, number).create(encode(turn)):
            for uploaded in files:
                (file.parent / uploaded).discard()
            raise StorageError(
                f"Another run, ruling or rollback was added to {history} while this one worked, so this one was "
                "not stored. See `parsimony history`, and try again."
            )
        if self._taken is not None:
            self._taken = number
        try:
            file.write(document)
        except StorageError as error:
            raise StorageError(f"{error} The next run, ruling or rollback will finish this write.") from None


def _numbered(history: Place, number: int) -> Place:
    return history / TURNS / f"{number:08}.json"


def _catch_up(history: Place) -> int:
    """The last number taken, once its write is finished."""
    if history.is_local:
        return 0
    numbers = [int(found[1]) for name in (history / TURNS).entries() if (found := _NUMBERED.fullmatch(name))]
    if not numbers:
        return 0
    last = _numbered(history, max(numbers))
    turn = decode(Turn, last.read() or b"", last)
    file = history / turn.file
    present = file.parent.entries()
    if file.name not in present and (turn.beside is None or turn.beside in present):  # else its folder was deleted
        file.write(turn.content.encode())
    return max(numbers)
