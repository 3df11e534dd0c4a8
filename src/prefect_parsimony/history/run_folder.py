"""One run's folder: its record, its reports and its models, each vouched for by the manifest."""

from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Literal

from prefect_parsimony.history.documents import Manifest, damaged, decode, digest
from prefect_parsimony.history.origin import Origin
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.record import Record

if TYPE_CHECKING:
    from prefect_parsimony.serving import StoredModel

MANIFEST, DECISION, HTML, PDF = "manifest.json", "decision.json", "report.html", "report.pdf"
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
    def selected(self) -> bool:
        return self.manifest.summary.status == "selected"

    @property
    def held(self) -> bool:
        return self.manifest.summary.action == "hold"

    @property
    def inputs(self) -> tuple[str | None, str | None]:
        return self.manifest.spec_fingerprint, self.manifest.data_fingerprint

    @property
    def origin(self) -> Origin:
        return self.manifest.origin.starting_at(self.place)

    def record(self) -> Record:
        return decode(Record, self.read(DECISION), self.place / DECISION)

    def model(self, role: Role = "serving") -> "StoredModel":
        from prefect_parsimony.serving import StoredModel

        names = [name for name in self.manifest.files if name.startswith(f"{role}/")]
        if not names:
            why = "" if self.selected else " It was refused; the folder above it gives the model in force."
            raise StorageError(f"The run {self.place} has no {role} model.{why}")
        model = StoredModel.from_files({name.partition("/")[2]: self.read(name) for name in names})
        return replace(model, find_record=self.record)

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
        return [f"{name} {fault}." for name in names if (fault := self._fault(name, (self.place / name).read()))]

    def _fault(self, name: str, content: bytes | None) -> str | None:
        if content is None:
            return "is missing"
        if name not in self.manifest.files:
            return "is not in the manifest"
        return "has changed since the run" if digest(content) != self.manifest.files[name] else None
