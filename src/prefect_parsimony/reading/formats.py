"""A file's bytes to cells. The content shows the format, because names often lie."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import Cells, header_text
from prefect_parsimony.reading.decoding import decode
from prefect_parsimony.reading.delimited import read_delimited
from prefect_parsimony.reading.json_lines import looks_like_json, read_json_lines
from prefect_parsimony.reading.workbook import read_workbook
from prefect_parsimony.record.messages import listing
from prefect_parsimony.spec.data import DataSpec

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
    b"\x28\xb5\x2f\xfd": lambda content: pa.input_stream(pa.py_buffer(content), compression="zstd").read(),
}


def read_content(content: bytes, name: str, options: DataSpec) -> Cells:
    content = _unpack(content)
    if content.startswith(b"PAR1"):
        return _read_parquet(content)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return read_workbook(content, options, has_merges=b"opendocument" not in content[:100])
    if content.startswith(b"SQLite format 3"):
        raise DataError("it is a SQLite database. Say what to read from it with `data.query`.")
    text, encoding, findings = decode(content, options.encoding)
    if re.match(r"\s*<(!doctype|html|\?xml|table)\b", text, re.IGNORECASE):
        raise DataError("it holds a web page or XML, not a table. Export the table as CSV or Excel.")
    if looks_like_json(text) or re.search(r"\.(jsonl?|ndjson)(\.\w{2,3})?$", name, re.IGNORECASE):
        cells = read_json_lines(text)
    else:
        cells = read_delimited(text, options)
    return replace(cells, how={"encoding": encoding} | cells.how, findings=findings + cells.findings)


def from_frame(frame: pd.DataFrame, format: str) -> Cells:
    """Shares the frame's columns. Named levels of its index become columns too."""
    if isinstance(frame.columns, pd.MultiIndex):
        raise DataError("its columns have several levels of names. Give each column one name.")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    frame = frame.reset_index(drop=True).set_axis([header_text(name) for name in frame.columns], axis="columns")
    return Cells(frame, format, index=tuple(map(header_text, levels)))


def _read_parquet(content: bytes) -> Cells:
    try:
        frame = pyarrow.parquet.ParquetFile(pa.BufferReader(content)).read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"the Parquet file is damaged or incomplete ({error}).") from None
    return from_frame(frame, "parquet")


def _unpack(content: bytes) -> bytes:
    try:
        for magic, decompress in _DECOMPRESSORS.items():
            if content.startswith(magic):
                return decompress(content)
        return _only_member(content) if content.startswith(_ZIP) else content
    except (OSError, EOFError, ValueError, RuntimeError, BadZipFile, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"it is damaged, incomplete or locked ({error}).") from None


def _only_member(content: bytes) -> bytes:
    """The one file in a zip archive, or the archive itself if it is a workbook."""
    with ZipFile(BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|(^|/)\.", name)]
        if {"[Content_Types].xml", "mimetype"} & set(names):
            return content
        if len(names) != 1:
            raise DataError(
                f"the archive holds {len(names)} files ({listing(names)}). "
                "Name one in `data.source`, as in zip://table.csv::archive.zip."
            )
        return archive.read(names[0])
