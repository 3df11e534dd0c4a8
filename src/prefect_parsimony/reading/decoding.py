"""Bytes to text."""

import codecs
import re
from io import BytesIO
from itertools import islice

import chardet

from prefect_parsimony.errors import DataError
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "cp932", "cp949"),
    *(f"cp{page}" for page in range(1250, 1257)),
)


def decode(content: bytes, declared: str | None) -> tuple[str, str, tuple[Finding, ...]]:
    """The text, its encoding, and a finding if that was only the likeliest of several.

    The finding quotes nothing, since only the reader knows which columns are in use.
    """
    encoding = codecs.lookup(declared or _detect(_evidence(content))).name
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"line {line} is not {encoding} text. Name the file's encoding in `data.encoding`.") from None
    if declared or encoding.startswith("utf"):
        return text, encoding, ()
    return text, encoding, (finding("warning", "encoding-guessed.unused", encoding=encoding),)


def _detect(evidence: bytes) -> str:
    verdict = chardet.detect(evidence, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if verdict["encoding"] is None:
        raise DataError("it is not a table in a known format. If it is text, name its encoding in `data.encoding`.")
    return verdict["encoding"].replace("ascii", "utf-8")


def _evidence(content: bytes) -> bytes:
    """The distinct cells that are not plain ASCII. A table's digits and repeated labels would drown them."""
    if b"\0" in content[:1_000]:  # UTF-16, or no text: either way its bytes cannot be split into cells
        return content[:1_000]
    lines = b"".join(islice((line for line in BytesIO(content) if not line.isascii()), 10_000))
    return b" ".join(dict.fromkeys(cell for cell in re.split(rb'[,;"\t\r\n]', lines) if not cell.isascii()))
