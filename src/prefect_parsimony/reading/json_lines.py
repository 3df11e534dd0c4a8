"""JSON Lines, and a JSON array of objects."""

import json
import re
from typing import Any

import pandas as pd

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import Cells, header_text


def looks_like_json(text: str) -> bool:
    return re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) is not None


def read_json_lines(text: str) -> Cells:
    if re.match(r"\s*\[", text):
        rows = _parse(text, 1)
    else:
        rows = [_parse(line, number) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    if not rows:
        raise DataError("it is empty.")
    if not all(isinstance(row, dict) for row in rows) or all(isinstance(v, dict | list) for v in rows[0].values()):
        raise DataError('each row must be an object with one value per column, such as {"x": 1, "y": 2}.')
    frame = pd.DataFrame(rows, dtype=object)
    return Cells(frame.rename(columns=header_text), "jsonl")


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "it is too large")
        raise DataError(f"line {line} is not JSON ({cause}). Each line must hold one object.") from None
