"""The JSON documents that stand beside the records: a run's manifest, and what people did to a history."""

from collections.abc import Mapping
from datetime import datetime
from statistics import median
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from prefect_parsimony.production.history.ownership import Owner
from prefect_parsimony.production.history.provenance import Provenance
from prefect_parsimony.production.storage.files import NameInFolder, digests
from prefect_parsimony.schema.record import FORMAT_VERSION, Record
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.explanation import Quality
from prefect_parsimony.schema.record.headline import stated_accuracy
from prefect_parsimony.schema.record.production import PastRun
from prefect_parsimony.schema.record.segments import Tally


class Readings(Part):
    """What an index shows of a run, so that it need not open the record."""

    serving: Quality | None = None
    pending: Quality | None = None
    """Of the models that the run fitted. Under `by`, the median ratio of the chosen models that came into force."""
    on_new_rows: float | None = None
    """The loss of the previous model in force, as it was stored."""
    expected: float | None = None
    """What that loss should have been."""
    loss: str | None = None
    drift: float | None = None
    """The largest population stability index or, under `by`, the share of segments that drifted."""
    drifted: list[str] = []

    @classmethod
    def of(cls, record: Record) -> "Readings":
        if segments := record.segments:
            tally = segments.tally()
            in_force = (each for each in segments.entries if each.chosen == each.serving and not each.pending)
            ratios = [each.ratio for each in in_force if each.ratio is not None]
            return cls(
                serving=Quality(measure="ratio", value=median(ratios)) if ratios else None,
                drift=tally.drifted / tally.compared if tally.compared else None,
            )
        if (incumbent := record.incumbent) is None:
            return cls()
        new = incumbent.new_rows
        return cls(
            serving=None if incumbent.carries_over else _error_of(record, incumbent.serving),
            pending=_error_of(record, incumbent.pending),
            on_new_rows=new.loss if new else None,
            expected=new.expected if new else None,
            loss=new.measure if new else None,
            drift=max((drift.index for drift in incumbent.drift), default=None),
            drifted=[drift.column for drift in incumbent.drift if drift.drifted],
        )


def _error_of(record: Record, name: str | None) -> Quality | None:
    """Of one of the run's models: by page one's measure or, where the record lacks that, by its loss."""
    from prefect_parsimony.data.targets import target_of  # only a run needs it, and it loads pandas

    if name is None:
        return None
    is_chosen, others = name == record.chosen, record.incumbent.accuracy if record.incumbent else {}
    accuracy = stated_accuracy(record) if is_chosen else others.get(name)
    if accuracy and (quality := target_of(record.response).headline(accuracy)):
        return quality
    cv = next((each.compared for each in record.candidates if each.name == name), None)
    score = record.estimate if is_chosen and record.estimate else cv
    return Quality(measure=record.cv.loss, value=score.mean) if score and record.cv else None


class Manifest(Part):
    """What a listing needs to know of a run, and the SHA-256 of each of its other files."""

    format_version: int = FORMAT_VERSION
    number: int
    """Counts a spec's runs, rollbacks and handovers, so that their order survives a clock that is set back."""
    summary: PastRun
    pending: str | None = None
    spec_fingerprint: str | None = None
    data_fingerprint: str | None = None
    provenance: Provenance = Field(alias="origin")
    files: dict[NameInFolder, str]
    """Under `by`, one of them is the index of the segments' files."""
    readings: Readings | None = None
    segments: Tally | None = None
    segment_key: str | None = None

    @classmethod
    def of(cls, record: Record, number: int, provenance: Provenance, files: Mapping[str, bytes]) -> "Manifest":
        return cls(
            number=number,
            summary=_summary(record),
            pending=record.incumbent.pending if record.incumbent else None,
            spec_fingerprint=record.spec_fingerprint,
            data_fingerprint=record.data.fingerprint if record.data else None,
            provenance=provenance,
            files=digests(files),
            readings=Readings.of(record),
            segments=record.segments.tally() if record.segments else None,
            segment_key=record.segments.key if record.segments else None,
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
    author: str = Field(alias="by")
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
    author: str = Field(alias="by")
    at: datetime
    reason: str


class Rollback(Intervention):
    """An earlier model was put back. Its folder keeps a copy of the model, and of its run's record."""

    run: str
    model: str
    previous: str
    """The model that it took out of force."""
    previous_version: str | None = None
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
    key: str | None = None
    """Of the ids that name their folders."""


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


def _summary(record: Record) -> PastRun:
    incumbent = record.incumbent
    return PastRun(
        run=record.run.id,
        started=record.run.started,
        status=record.status,
        rows=record.rows.used,
        chosen=record.chosen,
        serving=incumbent.serving if incumbent else None,
        version=record.model_version,
        action=incumbent.action if incumbent else None,
        loss=record.cv.loss if record.cv else None,
        cv=record.candidate(record.chosen).compared if record.chosen else None,
    )
