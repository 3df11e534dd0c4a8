"""What the Prefect server is told of findings and errors: codes, columns and counts, and never a cell.

The server keeps what it is sent, shows it to all its users and forwards it in notifications. The terminal, the report
and the exception itself keep the full message.
"""

import logging
import re
import traceback

from prefect_parsimony.production.history import StorageError
from prefect_parsimony.runtime import prefect_internals
from prefect_parsimony.schema.errors import DataError, ParsimonyError, Refused
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding

_MARK = "_parsimony_saw_data"
_MOST_FINDINGS = 5


def columns_of(found: Finding, record: Record) -> list[str]:
    """The columns that a finding is about. Other facts, and names that the table does not have, may be cells."""
    if found.code == "missing-column":
        return [str(found.facts["column"])]
    if not record.data or any(other.code == "missing-column" for other in record.findings):
        return []  # the headers may be a row of data
    named = ", ".join(str(found.facts.get(fact, "")) for fact in ("column", "columns"))
    names = (column.name for column in record.data.columns)
    return [name for name in names if re.search(rf"(^|, ){re.escape(name)}( [\d,]+)?(, |$)", named)]


def outline(found: Finding, record: Record) -> str:
    """For example `mixed-column (columns: premium; count: 2)`."""
    details = []
    if columns := columns_of(found, record):
        details.append(f"columns: {listing(columns)}")
    for fact in ("count", "rows"):
        if isinstance(number := found.facts.get(fact), int) and found.code != "missing-column":
            details.append(f"{fact}: {number:,}")
    return f"{found.code} ({'; '.join(details)})" if details else found.code


def refusal_message(record: Record) -> str:
    outlines = (outline(found, record) for found in record.findings if found.level == "refusal")
    return f"No model was chosen, because the run broke a red line: {listing(outlines, _MOST_FINDINGS)}."


def mark(error: BaseException) -> None:
    """Note that `error` comes from work on the data, so that its text may quote a cell."""
    if not isinstance(error, StorageError):  # these name only files and models
        setattr(error, _MARK, True)


def error_message(error: BaseException) -> str | None:
    """What stands for `error` on the server, or None if its own text may."""
    if isinstance(error, Refused):
        return f"Refused: {refusal_message(error.record)}"
    if isinstance(error, DataError) or hasattr(error, _MARK):
        return f"{type(error).__name__}: its message may quote the data, and is only in the output of the process."
    return None


def _clean(entry: logging.LogRecord) -> bool:
    """Our errors need no traceback, and the exception beneath one may quote a credential."""
    error = entry.exc_info[1] if entry.exc_info else None
    if isinstance(entry.args, tuple):
        entry.args = tuple(_argument(argument) for argument in entry.args)
    if error is None:
        return True
    if message := error_message(error):
        entry.msg, entry.args = _without(error, entry.getMessage(), message), ()
    if isinstance(error, ParsimonyError):
        entry.exc_info = None
        return not prefect_internals.is_engine_exit(entry)
    if _chain_is_private(error):
        frames = "".join(traceback.format_tb(error.__traceback__))
        entry.msg, entry.args, entry.exc_info = f"{entry.getMessage()}\nTraceback:\n{frames}", (), None
    return True


def _argument(argument: object) -> object:
    return (isinstance(argument, BaseException) and error_message(argument)) or argument


def _without(error: BaseException, text: str, replacement: str) -> str:
    text = text.replace(repr(error), replacement)
    return replacement if str(error) and str(error) in text else text


def _chain_is_private(error: BaseException) -> bool:
    """A traceback also prints the exceptions that led to this one."""
    seen: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in seen:
        seen.append(link)
        link = link.__cause__ or link.__context__
    return any(error_message(link) for link in seen)


# For the whole process, since an error that leaves our task or flow fails the user's flow around it too.
prefect_internals.filter_run_logs(_clean)
prefect_internals.reword_state_messages(error_message)
