"""The JSON documents that stand beside the records: a run's manifest, and what people did to a history."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, StringConstraints

from prefect_parsimony.history.origin import Origin
from prefect_parsimony.history.ownership import Owner
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.record import FORMAT_VERSION, Record
from prefect_parsimony.record.basics import Part
from prefect_parsimony.record.production import PastRun
from prefect_parsimony.record.segments import Tally

Document = TypeVar("Document", bound=BaseModel)
NameInFolder = Annotated[str, StringConstraints(pattern=r"^(\w+/)?\w[\w.\-]*$")]


class Readings(Part):
    """What an index plots of a run, so that it need not open the record."""

    expected: float | None
    """The nested estimate or, without one, the chosen model's CV loss."""
    on_new_rows: float | None
    """The loss of the previous model in force, as it was stored."""
    drift: float | None
    """The largest population stability index."""
    drifted: list[str]

    @classmethod
    def of(cls, record: Record) -> "Readings | None":
        if not (record.chosen and record.incumbent and record.cv):
            return None
        expected = record.estimate or record.candidate(record.chosen).cv
        new, drifts = record.incumbent.new_rows, record.incumbent.drift
        return cls(
            expected=expected.mean if expected else None,
            on_new_rows=new.loss if new and new.measure == record.cv.loss else None,
            drift=max((drift.index for drift in drifts), default=None),
            drifted=[drift.column for drift in drifts if drift.drifted],
        )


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
    """Under `by`, one of them is the index of the segments' files."""
    readings: Readings | None = None
    segments: Tally | None = None

    @classmethod
    def of(cls, record: Record, number: int, origin: Origin, files: Mapping[str, bytes]) -> "Manifest":
        return cls(
            number=number,
            summary=summarise(record),
            pending=record.incumbent.pending if record.incumbent else None,
            spec_fingerprint=record.spec_fingerprint,
            data_fingerprint=record.data.fingerprint if record.data else None,
            origin=origin,
            files=digests(files),
            readings=Readings.of(record),
            segments=record.segments.tally() if record.segments else None,
        )


class SegmentManifests(Part):
    own: Manifest | None
    """Of the run's work on the segment."""
    kept: Manifest | None
    """Of the copy of an earlier model, where that work gave none."""


class SegmentsIndex(Part):
    """It stands apart from the run's manifest, which every listing reads."""

    format_version: int = FORMAT_VERSION
    segments: dict[str, SegmentManifests]


class Ruling(Part):
    """A person's answer to a replacement that waited for approval."""

    format_version: int = FORMAT_VERSION
    run: str
    model: str
    verdict: Literal["approved", "rejected"]
    by: str
    at: datetime
    reason: str


class SegmentRulings(Part):
    """One answer to the proposals of several segments."""

    format_version: int = FORMAT_VERSION
    segments: dict[str, Ruling]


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


class SegmentRollback(Intervention):
    """The earlier models of some segments were put back. Its folder has one for each."""

    column: str
    run: str | None
    """The run to which all segments went back, unless some were named."""
    segments: dict[str, Rollback]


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


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in files.items()}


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
