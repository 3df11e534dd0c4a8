"""One run's folder: its record, its reports and its models, each vouched for by the manifest."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from prefect_parsimony.production.history.documents import Manifest, SegmentsIndex
from prefect_parsimony.production.history.provenance import Provenance
from prefect_parsimony.production.storage.files import DECISION, SEGMENTS, damaged, decode, digest
from prefect_parsimony.production.storage.packing import Packed, record_among
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.versions import SUFFIXED, proposal_of
from prefect_parsimony.schema.segment_names import id_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel

MANIFEST, HTML, PDF = "manifest.json", "report.html", "report.pdf"
SEGMENTS_INDEX, KEPT, WAITING = "segments.json", "kept", "waiting"
Role = Literal["serving", "pending"]


@dataclass(frozen=True)
class StoredRun:
    place: Place
    manifest: Manifest

    @classmethod
    def open(cls, location: Place | str | PathLike[str]) -> "StoredRun":
        """The run in a folder, given the folder or its decision.json."""
        place = Place.at(location)
        place = place.parent if place.name == DECISION else place
        content = (place / MANIFEST).read()
        if content is None:
            raise StorageError(f"{place} is not a run folder: it has no {MANIFEST}. `parsimony history` lists them.")
        return cls(place, decode(Manifest, content, place / MANIFEST))

    @property
    def id(self) -> str:
        return self.manifest.summary.run

    @property
    def number(self) -> int:
        return self.manifest.number

    @property
    def selected(self) -> bool:
        return self.manifest.summary.status == "selected"

    @property
    def serves(self) -> bool:
        """Whether it left a model in force, which a first run that is held does not."""
        return self.selected and bool(self.manifest.summary.serving or self.manifest.segments)

    @property
    def by(self) -> str | None:
        """The column of its segments."""
        return self.manifest.segments.by if self.manifest.segments else None

    @property
    def held(self) -> bool:
        return self.manifest.summary.action == "hold"

    @property
    def version(self) -> str:
        """Of the model that it left in force. For a run of an earlier format, `Ledger.versioned` knows better."""
        return self.manifest.summary.version or self.id

    @property
    def inputs(self) -> tuple[str | None, str | None]:
        return self.manifest.spec_fingerprint, self.manifest.data_fingerprint

    @property
    def provenance(self) -> Provenance:
        return self.manifest.provenance.starting_at(self.place)

    def record(self) -> Record:
        record = decode(Record, self.read(DECISION), self.place / DECISION)
        if record.segments is None:
            return record
        return record.model_copy(update={"segments": record.segments.with_records(_SegmentRecords(self))})

    def segments(self) -> dict[str, "StoredSegment"]:
        """By label, for a run under `by`."""
        if self.manifest.segments is None:
            return {}
        index, found = decode(SegmentsIndex, self.read(SEGMENTS_INDEX), self.place / SEGMENTS_INDEX), {}
        for label, each in index.segments.items():
            place = self.place / SEGMENTS / id_of(label, self.manifest.segment_key)
            own = StoredRun(place, each.own) if each.own else None
            found[label] = StoredSegment(own, StoredRun(place / KEPT, each.kept) if each.kept else None)
        return found

    def model(self, role: Role = "serving") -> "StoredModel":
        from prefect_parsimony.production.models.stored import StoredModel  # a listing needs no pandas

        names = [name for name in self.manifest.files if name.startswith(f"{role}/")]
        if not names:
            state = "held" if self.held else "" if self.selected else "refused"
            why = state and f" It was {state}; the folder above it gives any model in force."
            raise StorageError(f"The run {self.place} has no {role} model.{why}")
        model = StoredModel.from_files({name.partition("/")[2]: self.read(name) for name in names})
        version = proposal_of(self.id) if role == "pending" else self.version
        return replace(model, find_record=self.record, version=version)

    def read(self, name: str) -> bytes:
        """A file's content, if it is still what the run wrote."""
        content = (self.place / name).read()
        if fault := self._fault(name, content):
            raise damaged(self.place / name, fault)
        return content or b""

    def faults(self) -> list[str]:
        """A sentence for each file that is not as the run wrote it."""
        names = dict.fromkeys([DECISION, *self.manifest.files])
        names |= dict.fromkeys(name for name in (HTML, PDF) if (self.place / name).exists())
        faults = [f"{name} {fault}." for name in names if (fault := self._fault(name, (self.place / name).read()))]
        for segment in () if faults else self.segments().values():
            for part in filter(None, (segment.own, segment.kept)):
                faults += (f"{part.place.path.removeprefix(self.place.path)[1:]}/{fault}" for fault in part.faults())
        return faults

    def _fault(self, name: str, content: bytes | None) -> str | None:
        if content is None:
            return "is missing"
        if name not in self.manifest.files:
            return "is not in the manifest"
        return "has changed since the run" if digest(content) != self.manifest.files[name] else None


@dataclass(frozen=True)
class StoredSegment:
    """A segment's folder within a run. Each of its parts reads like a run folder."""

    own: StoredRun | None
    """The run's work on it, which may have failed."""
    kept: StoredRun | None
    """The earlier model that stays in force, with its record, where that work gave none."""

    @property
    def serving(self) -> StoredRun | None:
        return self.own if self.own and self.own.serves else self.kept

    @property
    def described(self) -> StoredRun:
        """The part whose record tells of the segment."""
        part = self.own or self.kept
        assert part is not None
        return part


def segment_report(label: str, key: str | None) -> str:
    """Where a run keeps the report of a segment whose model waits for approval."""
    return f"{WAITING}/{id_of(label, key)}.html"


def is_run(place: Place) -> bool:
    return place.name == DECISION or (place / DECISION).exists()


def with_version(place: Place, version: str | None) -> tuple[Place, str | None]:
    """In a spec's folder, a version may stand where a run's folder would."""
    if version is None and SUFFIXED.fullmatch(place.name) and not place.exists():
        return place.parent, place.name
    return place, version


class _SegmentRecords:
    def __init__(self, run: StoredRun) -> None:
        self._run = run

    @cached_property
    def _segments(self) -> dict[str, StoredSegment]:
        return self._run.segments()

    def __call__(self, label: str) -> Record:
        return self._segments[label].described.record()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle takes the records themselves, since the way to their folder may hold credentials."""
        files = {label: Packed({DECISION: each.described.read(DECISION)}) for label, each in self._segments.items()}
        return partial, (record_among, files)
