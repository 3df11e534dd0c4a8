"""What stands for a segment's label, which is a cell of the data, in a path, an event and a command."""

import hashlib
import hmac
import re
import shlex
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from prefect_parsimony.schema.errors import DataError, suggestion

_LONGEST_TYPED = 60
_MOST_IDS = 100


def id_of(label: str, key: str | None = None) -> str:
    """It names the segment's folder too, since a path may reach the Prefect server in an error.

    `key` is the history's, without which the server could try labels until one fitted. Format 2 had none.
    """
    digest = hmac.new(key.encode(), label.encode(), "sha256") if key else hashlib.sha256(label.encode())
    return digest.hexdigest()[:12]


def event_facts(by: str, key: str | None, versions: Mapping[str, str | None]) -> dict[str, Any]:
    """`versions` are of the models in force in the segments that the event is about."""
    named = list(versions)[:_MOST_IDS]
    ids = [id_of(label, key) for label in named]
    return {"by": by, "count": len(versions), "segments": ids, "versions": [versions[label] for label in named]}


def option_for(label: str, key: str | None) -> str:
    """The option that names the segment in a shell."""
    if len(label) > _LONGEST_TYPED or not label.isprintable() or label.startswith("-") or "  " in label:
        return f"--segment {id_of(label, key)}"
    return f"--segment {shlex.quote(label)}"


def label_among(labels: Collection[str], given: object, by: str, key: str | None) -> str:
    """The label that a user means by its text, its id, or the id that it had in format 2."""
    text = unicodedata.normalize("NFC", str(given)).strip()
    if text in labels:
        return text
    if (label := next((label for label in labels if text in (id_of(label, key), id_of(label))), None)) is None:
        raise DataError(f"No segment by {by} is called {text!r}.{suggestion(text, labels)}")
    return label


def natural_order(label: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts store 9 before store 10."""
    parts = re.split(r"([0-9]+)", label.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if at % 2 else (0, part) for at, part in enumerate(parts)], label
