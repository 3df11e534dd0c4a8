"""A file or folder on this machine or behind an fsspec URL, with errors that are free of credentials."""

import errno
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from prefect_parsimony.runtime.blocks import with_credentials
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.redaction import redact

STAGING, PROBE = ".staging", ".probe"
# These have no folders to make: asked for one, they create a bucket.
OBJECT_STORES = frozenset({"s3", "s3a", "gs", "gcs", "abfs", "abfss", "az", "oss", "oci", "cosn", "tos"})


class StorageError(ParsimonyError):
    """A folder of runs, or a file in it, cannot be read or written."""


@dataclass(frozen=True, repr=False)
class Place:
    filesystem: fsspec.AbstractFileSystem
    path: str
    location: str
    """An absolute path, or the URL without its credentials."""

    @classmethod
    def at(cls, location: "Place | str | PathLike[str]") -> "Place":
        if isinstance(location, Place):
            return location
        text = os.fspath(location)
        if "://" not in text or text.startswith("file://"):
            path = Path(text.removeprefix("file://")).expanduser().resolve()
            return cls(LocalFileSystem(), path.as_posix(), str(path))
        url, options = with_credentials(text)
        try:
            filesystem, inner = fsspec.url_to_fs(url, **options)
        except (ImportError, ValueError) as error:
            raise StorageError(f"Cannot open {redact(text)}: {redact(str(error))}.") from None
        except Exception as error:
            raise StorageError(f"Cannot open {redact(text)}: {_cause(error)}.") from None
        return cls(filesystem, inner.rstrip("/"), redact(text).rstrip("/"))

    def __truediv__(self, name: str) -> "Place":
        return Place(self.filesystem, f"{self.path}/{name}", f"{self.location}/{name}")

    def __repr__(self) -> str:
        return self.location

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Place":
        return Place(self.filesystem, self.path.rpartition("/")[0], self.location[: -len(self.name) - 1])

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, LocalFileSystem)

    @property
    def bucket(self) -> str | None:
        """The bucket or container, in an object store."""
        protocols = getattr(self.filesystem, "fs", self.filesystem).protocol  # a cache wraps the store
        named = {protocols} if isinstance(protocols, str) else set(protocols)
        return self.path.partition("/")[0] if named & OBJECT_STORES else None

    @property
    def _afresh(self) -> fsspec.AbstractFileSystem:
        """Other processes add runs and files, so a listing must never be remembered."""
        self.filesystem.invalidate_cache()
        return self.filesystem

    def exists(self) -> bool:
        with self.explained("read"):
            try:
                return bool(self._afresh.exists(self.path))
            except PermissionError:
                if not self.bucket:
                    raise
        return bool(self.entries()) or self.name in self.parent.entries()

    def require_folder(self) -> None:
        """Raise for a folder or a bucket that is not there. In a bucket, an empty prefix is an empty folder."""
        with self.explained("list"):
            if not self.bucket:
                if not self._afresh.isdir(self.path):
                    raise StorageError(f"There is no folder {self}.")
            elif not self.entries():
                try:
                    with suppress(PermissionError):  # credentials for one prefix; a missing bucket says so to anyone
                        self._afresh.ls(self.bucket)
                except FileNotFoundError:
                    raise StorageError(f"There is no bucket {self.bucket!r}, so {self} cannot be used.") from None

    def check_writable(self) -> None:
        """Write a file into the folder, and take it away again."""
        if not self.is_local:
            (self / PROBE).create(b"")
            (self / PROBE).discard()
            return
        with self.explained("write to"):
            Path(self.path).mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=self.path) as file:
                file.write(b"\n")

    def entries(self) -> dict[str, dict[str, Any]]:
        """fsspec's details of what the folder holds, by name. A folder that is not there holds nothing."""
        with self.explained("list"), suppress(FileNotFoundError):
            listed = {entry["name"].rstrip("/"): entry for entry in self._afresh.ls(self.path, detail=True)}
            return {path.rpartition("/")[2]: entry for path, entry in sorted(listed.items()) if path != self.path}
        return {}

    def read(self) -> bytes | None:
        """The file's content, or None if it is not there."""
        with self.explained("read"), suppress(FileNotFoundError, NotADirectoryError):
            try:
                return bytes(self._afresh.cat_file(self.path))
            except PermissionError:  # which is also what S3 says of a missing file, to credentials for one prefix
                if not self.bucket or self.name in self.parent.entries():
                    raise
        return None

    def write(self, content: bytes, content_type: str | None = None) -> None:
        """Make the file appear whole, or leave what was there. With its type, S3 serves it as a page."""
        with self.explained("write"):
            if not self.is_local:
                typed = content_type and "s3" in self.filesystem.protocol
                self._upload(content, **({"ContentType": str(content_type)} if typed else {}))
                return
            target = Path(self.path)
            draft = target.with_name(f".{secrets.token_hex(8)}.part")
            try:
                _write_durably(draft, content)
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
            _sync_folder(target.parent)

    def create(self, content: bytes) -> bool:
        """Upload the file by a conditional write. False if another writer's is there."""
        with self.explained("write"):
            try:
                self._upload(content, mode="create")
            except (PermissionError, StorageError):
                raise
            except Exception as error:
                # Stores differ in how they say no, and a request that was sent twice is refused for its own file.
                found = self.read()
                if found is None and not isinstance(error, FileExistsError):
                    raise
                return found == content
        return True

    def discard(self) -> None:
        """Remove the file, if the credentials allow it."""
        with suppress(Exception):
            self.filesystem.rm_file(self.path)

    def write_folder(self, files: Mapping[str, bytes]) -> None:
        """Make a new folder of `files`, while the lock of the folder above it is held.

        On this machine it appears by one rename. Object stores have none, so there the files go up in order,
        and readers take the last one as the sign that the folder is whole.
        """
        with self.explained("write"):
            if self.is_local:
                self._stage_and_rename(files)
                return
            try:
                for name, content in files.items():
                    (self / name).write(content)
            except StorageError:
                for name in reversed(list(files)):
                    (self / name).discard()
                raise

    @contextmanager
    def explained(self, verb: str) -> Iterator[None]:
        """Each filesystem has exceptions of its own, and their texts may quote a credential."""
        try:
            yield
        except ParsimonyError:
            raise
        except Exception as error:
            raise StorageError(f"Cannot {verb} {self}: {_cause(error)}.") from None

    def _upload(self, content: bytes, **options: str) -> None:
        if not self.bucket:
            self.filesystem.makedirs(self.parent.path, exist_ok=True)
        try:
            self.filesystem.pipe_file(self.path, content, **options)
        except FileNotFoundError:
            self.parent.require_folder()
            raise

    def _stage_and_rename(self, files: Mapping[str, bytes]) -> None:
        target = Path(self.path)
        staging = target.parent / STAGING
        draft = staging / target.name
        shutil.rmtree(staging, ignore_errors=True)  # what a killed run left
        try:
            for name, content in files.items():
                _write_durably(draft / name, content)
            for folder in {draft / above for name in files for above in Path(name).parents}:
                _sync_folder(folder)
            draft.rename(target)
            _sync_folder(target.parent)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _cause(error: Exception) -> str:
    if isinstance(error, PermissionError):  # an object store's has no number
        return os.strerror(error.errno or errno.EACCES)
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__


def _write_durably(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network filesystems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
