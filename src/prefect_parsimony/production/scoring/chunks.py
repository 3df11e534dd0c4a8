"""A source's cells, a bounded number at a time. What cannot be streamed goes through the ordinary reader, whole."""

import glob
import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa
from fsspec.implementations.local import LocalFileSystem
from pyarrow import csv, parquet
from xopen import xopen

from prefect_parsimony.data.reading import database, files, sources
from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.data.reading.formats import from_frame, read_content
from prefect_parsimony.data.reading.layout import TOP_ROWS, cut_table
from prefect_parsimony.data.reading.remote import safe_cause, with_retries
from prefect_parsimony.data.reading.sources import Data
from prefect_parsimony.runtime.blocks import with_credentials
from prefect_parsimony.schema.errors import DataError, ParsimonyError
from prefect_parsimony.schema.record.data import SkipCause
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec import DataSpec

CHUNK_ROWS = 100_000
CHUNK_CELLS = 1_000_000
HEAD_BYTES = 1 << 20
"""This much of a text file settles its encoding, separator and header. A shorter file is one chunk."""


class Malformed(DataError):
    """The source was reached, but what it holds is no table."""


def read_chunks(options: DataSpec, folder: Path, data: Data = None) -> Iterator[Cells]:
    """At least one chunk, each with a RangeIndex and without blank rows or a footer. No error quotes a cell."""
    for cells in _chunks(options, folder, data):
        frame = cells.frame.drop([*cells.blank, *cells.footer]) if cells.blank or cells.footer else cells.frame
        yield replace(cells, frame=frame.reset_index(drop=True), files=None, blank=(), footer=())


def database_cause(error: Exception, connection: database.Connection) -> str:
    """A database's complaint about a value quotes it, so only its kind is given."""
    cause = getattr(error, "orig", None) or error
    if any(kind.__name__ in ("DataError", "IntegrityError", "InternalError") for kind in type(cause).__mro__):
        return f"the database refused a value ({type(cause).__name__})"
    return safe_cause(cause, connection.location, *database.texts_in(connection.arguments))


def _chunks(options: DataSpec, folder: Path, data: Data) -> Iterator[Cells]:
    if isinstance(data, pd.DataFrame):
        size = _rows_of(data.shape[1])
        return (from_frame(data.iloc[at : at + size], "dataframe") for at in range(0, len(data) or 1, size))
    if isinstance(data, str | os.PathLike):
        source, folder = os.fspath(data), Path.cwd()
    elif data is None and (options.connection_env or options.connection_block):
        return _query(database.named_connection(options), folder, str(options.query))
    else:
        source = options.source if data is None and options.source else ""
    is_database = sources.DATABASE.search(source)
    if source and options.query and (data is None or is_database):
        return _query(database.Connection(source), folder, options.query)
    if source and not is_database and "::" not in source and (listed := _listed(source, folder)):
        return _files(*listed, source, options)
    return iter([sources.read_every_row(options, folder, data)[0]])  # which also says what is wrong with a source


def _rows_of(columns: int) -> int:
    return max(min(CHUNK_ROWS, CHUNK_CELLS // max(columns, 1)), 1)


def _query(connection: database.Connection, folder: Path, query: str) -> Iterator[Cells]:
    url = database.parse_url(connection.location, folder)
    backend, statement = url.get_backend_name(), database.only_select(query, url.drivername)
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, connect_args=connection.arguments)
        with with_retries(engine.connect, lambda error: database.is_transient(error, backend)) as session:
            if read_only := database.READ_ONLY.get(engine.name):
                session.exec_driver_sql(read_only)
            result = session.execution_options(stream_results=True, no_parameters=True).exec_driver_sql(statement)
            names = list(result.keys())
            rows = result.fetchmany(size := _rows_of(len(names)))
            while True:
                yield from_frame(pd.DataFrame(map(tuple, rows), columns=names, dtype=object), "sql")
                if not (rows := result.fetchmany(size)):
                    return
    except ImportError as error:
        raise DataError(f"Reading from {backend} needs the driver {error.name}, which is not installed.") from None
    except (sa.exc.SQLAlchemyError, ValueError, TypeError) as error:
        cause = database_cause(error, connection)
        raise DataError(f"Cannot run `data.query` on {redact(connection.location)}: {cause}.") from None


def _listed(source: str, folder: Path) -> tuple[Any, list[str], str] | None:
    """The filesystem, the files if there are any, and the folder of Parquet files that the source may be."""
    with suppress(Exception):  # each filesystem has errors of its own, which the ordinary reader explains
        if "://" in source:
            url, credentials = with_credentials(source)
            filesystem, paths = with_retries(partial(files.list_files, url, credentials), files.is_transient)
        else:
            filesystem, pattern = LocalFileSystem(), Path(source).expanduser()
            paths = [f"{(folder / pattern).resolve()}{'/' * (folder / pattern).is_dir()}"]
            if not (folder / pattern).exists():
                found = (folder / name for name in glob.glob(str(pattern), root_dir=folder, recursive=True))  # noqa: PTH207
                paths = sorted(str(path) for path in found if path.is_file() and not path.name.startswith("~$"))
        if len(paths) == 1 and paths[0].endswith("/") and "://" not in paths[0]:
            root, parts = paths[0], sorted(filesystem.find(paths[0]))
            paths = [path for path in parts if not re.search(r"(^|/)[._]", path.removeprefix(root))]
            return (filesystem, paths, root) if paths and all(".parq" in path for path in paths) else None
        return (filesystem, paths, "") if paths else None
    return None


def _files(filesystem: Any, paths: list[str], root: str, source: str, options: DataSpec) -> Iterator[Cells]:
    for path in paths:
        name = redact(path if len(paths) > 1 and not root else source)  # a partition's name is a cell
        try:
            with with_retries(partial(_on_disk, filesystem, path), files.is_transient) as file:
                yield from _file(file, path, root, options)
        except FileNotFoundError:
            raise DataError(f"There is no file {name}.") from None
        except ParsimonyError as error:
            raise Malformed(f"Cannot read {name}: {error}") from None
        except (pa.ArrowException, UnicodeError, EOFError) as error:  # their texts quote the row
            raise Malformed(
                f"Cannot read {name}: it is damaged or cut short, or further down it is not in the encoding of its "
                f"first rows ({type(error).__name__}). If it is whole, set `data.encoding`."
            ) from None
        except Exception as error:
            raise DataError(f"Cannot read {name}: {safe_cause(error, source)}.") from None


def _on_disk(filesystem: Any, path: str) -> IO[bytes]:
    """A remote file is fetched first, so that a broken transfer can be repeated."""
    if isinstance(filesystem, LocalFileSystem):
        return Path(path).open("rb")
    with ExitStack() as stack:
        copy = stack.enter_context(tempfile.TemporaryFile())
        streaming = {"block_size": 0} if "http" in filesystem.protocol else {}  # a web server may send no ranges
        with filesystem.open(path, "rb", **streaming) as remote:
            shutil.copyfileobj(remote, copy, HEAD_BYTES)
        copy.flush()
        stack.pop_all()
        return copy


def _file(file: IO[bytes], path: str, root: str, options: DataSpec) -> Iterator[Cells]:
    def from_the_start() -> IO[bytes]:
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        return os.fdopen(file.fileno(), "rb", closefd=False)

    with xopen(raw := from_the_start(), "rb", threads=0) as stream:
        start, is_plain = stream.read(HEAD_BYTES), stream is raw
    if is_plain and start.startswith(b"PAR1"):
        yield from _parquet(from_the_start(), path.removeprefix(root) if root else "")
    elif len(start) == HEAD_BYTES and (head := _plain_head(start, path, options)):
        with xopen(from_the_start(), "rb", threads=0) as stream:
            yield from _with_footer(_delimited(stream, head), options)
    else:
        cells = read_content(from_the_start().read(), path, options)
        is_ragged = any(found.key == "ragged-rows" for found in cells.findings)
        if is_ragged and len(start) < HEAD_BYTES and not start.rstrip(b"\0").endswith((b"\n", b"\r")):
            raise DataError("its lines differ in their fields, and the last does not end. It may be cut short.")
        yield cells


def _parquet(file: IO[bytes], inner: str) -> Iterator[Cells]:
    """Below the source's folder, one such as `year=2024` gives a column of text."""
    reader = parquet.ParquetFile(file, buffer_size=HEAD_BYTES, pre_buffer=False)
    keys = {key: _partition(value) for key, value in re.findall(r"([^/=]+)=([^/]*)/", inner)}
    batches = reader.iter_batches(_rows_of(len(reader.schema_arrow)), use_threads=False)
    for batch in batches if reader.metadata.num_rows else [reader.schema_arrow.empty_table()]:
        yield from_frame(batch.to_pandas(integer_object_nulls=True).assign(**keys), "parquet")


def _partition(value: str) -> str:
    return "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)


def _plain_head(start: bytes, name: str, options: DataSpec) -> Cells | None:
    """The first rows as the ordinary reader finds them, if streaming them gives the very same cells."""
    with suppress(DataError, pa.ArrowException, UnicodeError):
        lines = start.split(b"\n")[:-1]
        quotes = sum(line.count(b'"') for line in lines)
        while lines and quotes % 2:  # the last line ends inside a quoted value
            quotes -= lines.pop().count(b'"')
        content = b"\n".join([*lines, b""])
        head = read_content(content, name, options)
        if head.format == "csv" and not options.skip_rows:
            streamed = pd.concat(cells.frame for cells in _delimited(BytesIO(content), head))
            found = head.frame.drop(list(head.blank))
            if streamed.shape == found.shape and (streamed.to_numpy() == found.to_numpy()).all():
                return head
    return None


def _delimited(stream: IO[bytes], head: Cells) -> Iterator[Cells]:
    names, header = [str(place) for place in range(head.frame.shape[1])], head.how["header_row"]
    ragged: list[int] = []

    def refuse(row: csv.InvalidRow) -> str:
        if not row.text.strip():
            return "skip"
        ragged.append(row.actual_columns)
        return "error"

    def cells_of(batches: list[pa.RecordBatch]) -> Cells:
        frame = pa.Table.from_batches(batches, reader.schema).to_pandas()
        frame = frame[frame.ne("").any(axis="columns")].set_axis(head.frame.columns, axis="columns")
        return Cells(frame, head.format, head.how)

    reading = csv.ReadOptions(use_threads=False, block_size=HEAD_BYTES, column_names=names)
    reading.skip_rows, reading.encoding = int(header) if header.isdigit() else 0, head.how["encoding"]
    parsing = csv.ParseOptions(delimiter=head.how["separator"], newlines_in_values=True, invalid_row_handler=refuse)
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    batches: list[pa.RecordBatch] = []
    try:
        with csv.open_csv(stream, reading, parsing, as_text) as reader:
            for batch in reader:
                if sum(map(len, batches)) >= _rows_of(len(names)):
                    yield cells_of(batches)
                    batches = []
                batches.append(batch)
            yield cells_of(batches)
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise DataError(
            f"a line has {ragged[0]} fields, and the header has {len(names)}. The file may be cut short."
        ) from None


def _with_footer(chunks: Iterator[Cells], options: DataSpec) -> Iterator[Cells]:
    """The last chunk's totals and notes are marked, as those of a file that is read whole are."""
    last = next(chunks)
    for cells in chunks:
        if len(cells.frame) < TOP_ROWS:  # too few rows to show what a row looks like
            last = replace(last, frame=pd.concat([last.frame, cells.frame]))
        else:
            yield last
            last = cells
    frame = last.frame.set_axis(pd.RangeIndex(2, len(last.frame) + 2))
    header = pd.DataFrame([frame.columns], [1], frame.columns)
    found = cut_table(pd.concat([header, frame]), 1, options.model_copy(update={"columns": ()}), last.format)
    yield replace(last, frame=frame, footer=found.footer, skipped=Counter[SkipCause]({"note": len(found.footer)}))
