"""The errors that users meet."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prefect_parsimony.schema.record import Record


class ParsimonyError(Exception):
    """The root of every error that has a cause the user can act on."""


class SpecError(ParsimonyError):
    """The spec cannot be used as written."""


class DataError(ParsimonyError):
    """The data, or a stored run, cannot be read."""


class Refused(ParsimonyError):
    """A red line was broken. `record` holds the refusal, ready for a report."""

    def __init__(self, record: "Record") -> None:
        self.record = record
        broken = [f"[{finding.code}] {finding.message}" for finding in record.findings if finding.level == "refusal"]
        super().__init__("\n".join(broken))

    def __reduce__(self) -> tuple[Any, ...]:
        return Refused, (self.record,)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` most likely misspells, if any is close."""
    by_fold = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_fold, n=1)
    return by_fold[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error about `word`, or nothing."""
    close = nearest(word, choices)
    return f" Did you mean {close!r}?" if close else ""
