"""What stands for a segment's label, which is a cell of the data, in a path, an event and a command."""

import hashlib
import re
import shlex
import unicodedata
from collections.abc import Collection

from prefect_parsimony.errors import DataError, suggestion

_LONGEST_TYPED = 60


def id_of(label: str) -> str:
    """It names the segment's folder too, since a path may reach the Prefect server in an error."""
    return hashlib.sha256(label.encode()).hexdigest()[:12]


def option_for(label: str) -> str:
    """The option that names the segment in a shell."""
    if len(label) > _LONGEST_TYPED or not label.isprintable() or label.startswith("-") or "  " in label:
        return f"--segment {id_of(label)}"
    return f"--segment {shlex.quote(label)}"


def label_among(labels: Collection[str], given: object, by: str) -> str:
    """The label that a user means by its text or its id."""
    text = unicodedata.normalize("NFC", str(given)).strip()
    if text in labels:
        return text
    if (label := next((label for label in labels if id_of(label) == text), None)) is None:
        raise DataError(f"No segment by {by} is called {text!r}.{suggestion(text, labels)}")
    return label


def natural_order(label: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts store 9 before store 10."""
    parts = re.split(r"([0-9]+)", label.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if at % 2 else (0, part) for at, part in enumerate(parts)], label
