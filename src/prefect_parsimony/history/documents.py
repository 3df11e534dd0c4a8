"""The JSON documents that stand beside the records: a run's manifest, and what people did to a history."""

import hashlib
import json
from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, StringConstraints

from prefect_parsimony.history.origin import Origin
from prefect_parsimony.history.ownership import Owner
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.record import FORMAT_VERSION, Record
from prefect_parsimony.record.basics import Part
from prefect_parsimony.record.production import PastRun

Document = TypeVar("Document", bound=BaseModel)
NameInFolder = Annotated[str, StringConstraints(pattern=r"^(\w+/)?\w[\w.\-]*$")]


class Manifest(Part):
    """What a listing needs to know of a run, and the SHA-256 of each of its other files."""

    format_version: int = FORMAT_VERSION
    number: int
    """Counts a spec's runs, rollbacks and handovers, so that their order survives a clock that is set back."""
    summary: PastRun
    pending: str | None = None
    spec_fingerprint: str | None = None
    data_fingerprint: str | None = None
    origin: Origin
    files: dict[NameInFolder, str]


class Ruling(Part):
    """A person's answer to a replacement that waited for approval."""

    format_version: int = FORMAT_VERSION
    run: str
    model: str
    verdict: Literal["approved", "rejected"]
    by: str
    at: datetime
    reason: str


class Intervention(Part):
    """What a person did between two runs."""

    format_version: int = FORMAT_VERSION
    id: str
    number: int
    by: str
    at: datetime
    reason: str


class Rollback(Intervention):
    """An earlier model was put back. Its folder keeps a copy of the model, and of its run's record."""

    run: str
    model: str
    previous: str
    """The model that it took out of force."""
    approved: bool
    """Whether the model was the run's proposal."""
    withdrawn: list[tuple[str | None, str | None]]
    """The spec and data fingerprints of the runs that it undid."""
    manifest: Manifest
    """The run's, with the files of the copy."""


class Handover(Intervention):
    """The history was given to another job."""

    owner: Owner


class Turn(Part):
    """A write behind a URL: the document that completes it."""

    format_version: int = FORMAT_VERSION
    file: Annotated[str, StringConstraints(pattern=r"^(\w[\w.\-]*/){1,2}\w[\w.\-]*$")]
    content: str
    beside: str | None
    """A file that was uploaded to the same folder."""


def summarise(record: Record) -> PastRun:
    incumbent = record.incumbent
    return PastRun(
        run=record.run.id,
        started=record.run.started,
        status=record.status,
        rows=record.rows.used,
        chosen=record.chosen,
        serving=incumbent.serving if incumbent else None,
        action=incumbent.action if incumbent else None,
        loss=record.cv.loss if record.cv else None,
        cv=record.candidate(record.chosen).cv if record.chosen else None,
    )


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def encode(document: BaseModel) -> bytes:
    return document.model_dump_json(indent=2).encode() + b"\n"


def decode(kind: type[Document], content: bytes, origin: Place) -> Document:
    try:
        version = json.loads(content)["format_version"]
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{origin} has format {version}, and this version reads up to {FORMAT_VERSION}. "
                "Upgrade prefect-parsimony."
            )
        return kind.model_validate_json(content)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged(origin, "is damaged") from None


def damaged(file: Place, fault: str) -> StorageError:
    return StorageError(f"{file} {fault}. Restore it from a backup, or move its run out of the history.")
