"""A file's bytes to cells. The content shows the format, because names often lie."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BytesIO, StringIO
from typing import IO, Any
from zipfile import ZipFile

import chardet
import pandas as pd
from pyarrow import dataset, py_buffer, schema, string
from xopen import xopen

from prefect_parsimony.data.reading.cells import RECORDED_ENCODING, Cells, check_size, header_text
from prefect_parsimony.data.reading.delimited import read_delimited
from prefect_parsimony.data.reading.workbook import read_workbook
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.spec.data import DataSpec

_ZIP = b"PK\x03\x04"
_SIGNATURES = {
    "Parquet": rb"PAR1",
    "Feather": rb"ARROW1",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "SPSS": rb"\$FL[23]",
}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp932", "cp949")
_CODE_PAGES = tuple(f"cp{page}" for page in range(1250, 1257))
_detect = partial(chardet.detect, include_encodings=("ascii", *_ENCODINGS, *_CODE_PAGES), no_match_encoding="utf-8")
_TELLING_BYTES = 1 << 20
_EXACT = {"integer_object_nulls": True}
_read_json = partial(pd.read_json, typ="series", dtype=False, precise_float=True)  # a Series keeps long integers exact


def read_content(content: bytes, name: str, options: DataSpec) -> Cells:
    with _opening("compressed"):
        content = _unpack(content)
    for format, signature in _SIGNATURES.items():
        if re.match(signature, content):
            with _opening(format):
                return from_frame(_read_binary(content, format, options), format.lower())
    if content.startswith((_ZIP, b"\xd0\xcf\x11\xe0")):
        return read_workbook(content, options, has_merges=b"opendocument" not in content[:100])
    if content.startswith(b"SQLite format 3"):
        raise DataError("it is a SQLite database. Say what to read from it with `data.query`.")
    text, encoding = _decode(content, options.encoding or RECORDED_ENCODING.get())
    if re.match(r"\s*<(!doctype|html|\?xml|table)\b", text, re.IGNORECASE):
        raise DataError("it holds a web page or XML, not a table. Export the table as CSV or Excel.")
    is_json = re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) or re.search(r"(?i)\.(jsonl?|ndjson)(\.\w{2,3})?$", name)
    cells = _from_json(text) if is_json else read_delimited(text, options)
    if not options.encoding and not encoding.startswith("utf"):  # the reader adds examples from the columns in use
        guessed = finding("warning", "encoding-guessed.unused", encoding=encoding)
        cells = replace(cells, findings=(guessed, *cells.findings))
    return replace(cells, how={"encoding": encoding} | cells.how)


def read_parquet_folder(path: str, filesystem: Any = None) -> Cells:
    """Folders such as `year=2024` give columns of text, which are typed as those of a CSV file are."""
    with _opening("Parquet"):
        parts = dataset.dataset(path, filesystem=filesystem, partitioning="hive")
        check_size(parts.count_rows(), len(parts.schema))
        keys = re.findall(r"/([^/=]+)=[^/]*(?=/)", parts.files[0].rpartition(path)[2])
        hive = dataset.partitioning(schema(dict.fromkeys(keys, string())), flavor="hive")
        exact = _EXACT | {"ignore_metadata": True}  # which has the keys' old types
        frame = pd.read_parquet(path, filesystem=filesystem, partitioning=hive, to_pandas_kwargs=exact)
        return from_frame(frame.filter(regex="^(?!__index_level_)"), "parquet")


def from_frame(frame: pd.DataFrame, format: str) -> Cells:
    """Shares the frame's columns. Named levels of its index become columns too."""
    if isinstance(frame.columns, pd.MultiIndex):
        raise DataError("its columns have several levels of names. Give each column one name.")
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and frame.index.name is None:
        frame = frame.rename_axis("date")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(levels) if levels else frame).set_axis(pd.RangeIndex(1, len(frame) + 1))
    return Cells(frame.rename(columns=header_text), format, index=tuple(map(header_text, levels)))


@contextmanager
def _opening(format: str) -> Iterator[None]:
    try:
        yield
    except (DataError, MemoryError):
        raise
    except UnicodeError as error:
        raise DataError(f"its text cannot be decoded ({error}). Name its encoding in `data.encoding`.") from None
    except Exception as error:  # each format's library raises its own
        raise DataError(f"the {format} file is damaged, incomplete or locked ({str(error).strip():.200}).") from None


def _read_binary(content: bytes, format: str, options: DataSpec) -> pd.DataFrame:
    if format not in ("Parquet", "Feather"):
        return _read_statistical(content, format, options.encoding)
    layout = dataset.ParquetFileFormat() if format == "Parquet" else dataset.IpcFileFormat()
    part = layout.make_fragment(py_buffer(content))
    check_size(part.count_rows(), len(part.physical_schema))
    if format == "Parquet":
        return pd.read_parquet(BytesIO(content), to_pandas_kwargs=_EXACT)
    return pd.read_feather(BytesIO(content), dtype_backend="numpy_nullable")


def _read_statistical(content: bytes, format: str, encoding: str | None) -> pd.DataFrame:
    """Value labels replace their codes as plain cells, so that amounts with one labelled code stay numbers."""
    import pyreadstat  # slow to import

    sas = pyreadstat.read_xport if content.startswith(b"HEADER") else pyreadstat.read_sas7bdat
    read: Any = {"Stata": pyreadstat.read_dta, "SPSS": pyreadstat.read_sav, "SAS": sas}[format]
    frame, facts = read(BytesIO(content), encoding=encoding, dates_as_pandas_datetime=True)
    for name, labels in facts.variable_value_labels.items():
        named = frame[name].map(labels)
        frame[name] = named.astype(object).where(named.notna(), frame[name]) if named.count() else frame[name]
    return frame


def _unpack(content: bytes) -> bytes:
    """What a compressed file or an archive of one file holds. A workbook stays whole, once its parts are measured."""
    if not content.startswith(_ZIP):
        with xopen(source := BytesIO(content), "rb", threads=0) as stream:
            return content if stream is source else _within_limit(stream)
    with ZipFile(BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|(^|/)\.", name)]
        if {"[Content_Types].xml", "mimetype"} & set(names):
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return content
        if len(names) != 1:
            raise DataError(
                f"the archive holds {len(names)} files ({listing(names)}). "
                "Name one in `data.source`, as in zip://table.csv::archive.zip."
            )
        return _within_limit(archive.open(names[0]))


def _within_limit(stream: IO[bytes]) -> bytes:
    content = BytesIO()
    while content.write(stream.read(1 << 24)):
        check_bytes(content.tell())
    return content.getvalue()


def check_bytes(size: int) -> None:
    if size > limits.EXPANDED_BYTES:
        raise DataError(f"it expands past the limit of {limits.EXPANDED_BYTES:,} bytes. Save it as Parquet or CSV.")


def _decode(content: bytes, declared: str | None) -> tuple[str, str]:
    encoding = declared or _detect(_telling_cells(content), max_bytes=len(content) + 1)["encoding"]
    if not encoding:
        raise DataError("it is in no known format. Export the table to CSV or, if it is text, set `data.encoding`.")
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name.replace("ascii", "utf-8")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"line {line} is not {encoding} text. Name the file's encoding in `data.encoding`.") from None


def _telling_cells(content: bytes) -> bytes:
    """The first distinct cells outside ASCII, which figures would drown. In UTF-16 every cell tells."""
    if content.isascii() or b"\0" in content or not (first := re.search(rb"[\x80-\xff]", content)):
        return content
    cells = re.split(rb"[,;\t\r\n]", content[max(first.start() - 50, 0) : first.start() + _TELLING_BYTES] + b"\n")
    return b"\n".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))


def _from_json(text: str) -> Cells:
    try:
        rows = _read_json(StringIO(text, newline=None), lines=not re.match(r"\s*\[", text)).tolist()
    except ValueError as error:
        cut = (n for n, line in enumerate(text.split("\n"), 1) if not re.fullmatch(r"(\{.*\})?", line.strip()))
        where = "it" if re.match(r"\s*\[", text) or not (line := next(cut, 0)) else f"line {line}"
        raise DataError(f"{where} is not JSON ({error}). Each line must hold one object.") from None
    if not rows:
        raise DataError("it is empty.")
    if not all(isinstance(row, dict) for row in rows) or {*map(type, rows[0].values())} in ({dict}, {list}):
        raise DataError('each row must be an object with one value per column, such as {"x": 1, "y": 2}.')
    return from_frame(pd.DataFrame(rows, dtype=object), "jsonl")
