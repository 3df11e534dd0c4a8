"""Files, globs and fsspec URLs."""

import glob
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate
from operator import add
from pathlib import Path
from typing import Any

import fsspec
import pandas as pd
from fsspec.archive import AbstractArchiveFileSystem

from prefect_parsimony.data.reading.cells import Cells, match_headers
from prefect_parsimony.data.reading.formats import check_bytes, read_content, read_parquet_folder
from prefect_parsimony.data.reading.remote import safe_cause, with_retries
from prefect_parsimony.data.reading.totals import with_totals
from prefect_parsimony.runtime.blocks import with_credentials
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec.data import DataSpec

_MOST_FINDINGS = 20

Readers = Iterator[tuple[str, Callable[[], Cells]]]


def read_files(source: str, folder: Path, options: DataSpec, response: str | None) -> Cells:
    parts = {}
    for name, read in _remote(source, folder, options) if "://" in source else _local(source, folder, options):
        try:
            parts[name] = with_totals(read(), options, response)
        except DataError as error:
            raise DataError(f"Cannot read {name}: {error}") from None
        except MemoryError:
            raise DataError(f"Cannot read {name}: it does not fit into memory.") from None
    if not parts:
        raise DataError(f"No file matches {redact(source)}.")
    return replace(_stack(parts) if len(parts) > 1 else next(iter(parts.values())), paths=tuple(parts))


def _local(source: str, folder: Path, options: DataSpec) -> Readers:
    try:
        pattern = Path(source).expanduser()
        paths = [folder / pattern]
        if glob.has_magic(source) and not paths[0].exists():
            found = (folder / name for name in glob.glob(str(pattern), root_dir=folder, recursive=True))  # noqa: PTH207
            paths = sorted(path for path in found if path.is_file() and not path.name.startswith("~$"))
        for path in paths:
            if path.is_dir() and any(path.rglob("*.parq*")):
                yield str(path), partial(read_parquet_folder, path.as_posix())
            else:
                yield str(path), partial(read_content, path.read_bytes(), path.name, options)
    except IsADirectoryError:
        raise DataError(f"{paths[0]} is a folder. Name a file, or a glob such as {pattern / '*.csv'}.") from None
    except FileNotFoundError as error:
        path = Path(error.filename)
        beside = (neighbour.name for neighbour in path.parent.glob("*"))
        raise DataError(f"There is no file {path}.{suggestion(path.name, beside)}") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise DataError(f"Cannot read {source}: {getattr(error, 'strerror', error)}.") from None


def _remote(source: str, folder: Path, options: DataSpec) -> Readers:
    outer, chained, inner = source.rpartition("::")
    is_archive_here = chained and "://" not in inner and outer.partition("://")[0] in ("zip", "tar")
    url, credentials = with_credentials(f"{outer}::{folder / inner}" if is_archive_here else source)
    try:
        filesystem, paths = with_retries(lambda: list_files(url, credentials), is_transient)
        for path in paths:
            name = redact(path if len(paths) > 1 else source)
            if path.endswith("/") and "://" not in path:
                yield name, partial(read_parquet_folder, path.rstrip("/"), filesystem)
                continue
            if isinstance(filesystem, AbstractArchiveFileSystem):
                check_bytes(filesystem.size(path))
            content = with_retries(partial(filesystem.cat_file, path), is_transient)
            yield name, partial(read_content, content, name, options)
    except FileNotFoundError:
        raise DataError(f"There is no file {redact(source)}.") from None
    except Exception as error:  # each file system raises its own library's errors
        raise DataError(f"Cannot read {redact(source)}: {safe_cause(error, source)}.") from None


def list_files(url: str, credentials: dict[str, Any]) -> tuple[Any, list[str]]:
    filesystem, path = fsspec.url_to_fs(url, **credentials)
    filesystem.invalidate_cache()
    if "*" not in redact(path):
        is_folder = "http" not in filesystem.protocol and filesystem.isdir(path)
        return filesystem, [f"{path}/" if is_folder else path]
    found = filesystem.glob(path, detail=True)
    return filesystem, sorted(name for name, details in found.items() if details["type"] != "directory")


def is_transient(error: BaseException) -> bool:
    if isinstance(status := getattr(error, "status", None), int):
        return status >= 500 or status in (408, 429)
    lasting = (FileNotFoundError, IsADirectoryError, PermissionError, ImportError, KeyError, TypeError, ValueError)
    return isinstance(error, Exception) and not isinstance(error, lasting)


def _stack(parts: dict[str, Cells]) -> Cells:
    """The files' rows one after another, with their columns matched by name."""
    headers: list[str] = []
    frames = []
    for cells in parts.values():
        matches = match_headers(cells.frame.columns, headers)
        places = []
        for name in cells.frame.columns:
            if not matches.get(name):
                matches[name] = [len(headers)]
                headers.append(name)
            places.append(matches[name].pop(0))
        frames.append(cells.frame.set_axis(places, axis="columns"))
    findings = [
        found.model_copy(update={"message": f"{Path(name).name}: {found.message}"})
        for name, cells in parts.items()
        for found in cells.findings
    ]
    for name, frame in zip(parts, frames, strict=True):
        if absent := [header for place, header in enumerate(headers) if header and place not in frame]:
            findings.append(finding("warning", "files-differ", file=Path(name).name, columns=listing(absent)))
    # A limited number of each kind, so that many of one kind hide no other.
    kept = pd.Series(findings, dtype=object).groupby([found.key for found in findings]).head(_MOST_FINDINGS)
    stacked = pd.concat(frames, ignore_index=True).sort_index(axis="columns").set_axis(headers, axis="columns")
    keys = dict.fromkeys(key for cells in parts.values() for key in cells.how)
    how = {key: listing(cells.how[key] for cells in parts.values() if key in cells.how) for key in keys}
    index = tuple(name for cells in parts.values() for name in cells.index)
    formats = listing(cells.format for cells in parts.values())
    files = pd.Series(pd.Categorical(list(parts)).repeat([len(frame) for frame in frames]))
    starts = list(zip(parts.values(), accumulate(map(len, frames), initial=0), strict=False))
    blank = tuple(start + row for cells, start in starts for row in cells.blank)
    footer = tuple(start + row for cells, start in starts for row in cells.footer)
    how["files"] = str(len(parts))
    skipped = reduce(add, (cells.skipped for cells in parts.values()))
    return Cells(stacked, formats, how, tuple(kept), index, files, blank=blank, footer=footer, skipped=skipped)
