"""The models that have been in force, and the folders that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from prefect_parsimony.production.history.documents import Manifest, Rollback
from prefect_parsimony.production.history.run_folder import Role, StoredRun
from prefect_parsimony.production.storage.files import DECISION, digests
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.record.versions import proposal_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel


@dataclass(frozen=True)
class ModelVersion:
    """A model that came into force with a run, by the approval of a run's proposal, or by a rollback."""

    run: StoredRun
    """After a rollback, its copy of the run."""
    approved: bool = False
    rollback: Rollback | None = None
    inherited: str | None = None
    """The id, where the history had to tell it."""

    @property
    def id(self) -> str:
        return self.inherited or (proposal_of(self.run.id) if self.approved else self.run.version)

    @property
    def may_inherit(self) -> bool:
        """Formats 1 and 2 name no version, and these of their folders may hold a model that another run fitted."""
        summary = self.run.manifest.summary
        may_be_copy = bool(self.run.manifest.pending) or summary.action in ("hold", "replace")
        return may_be_copy and not (self.approved or summary.version)

    @property
    def name(self) -> str:
        return str(self.run.manifest.pending if self.approved else self.run.manifest.summary.serving)

    @property
    def number(self) -> int:
        """Where in the history it came into force."""
        return self.rollback.number if self.rollback else self.run.number

    @property
    def age(self) -> tuple[int, bool]:
        """Orders models by when they first came into force."""
        return self.run.number, self.approved

    @property
    def digests(self) -> dict[str, str]:
        """Of the model's files, by their names."""
        prefix, files = f"{self._role}/", self.run.manifest.files
        return {name.removeprefix(prefix): digest for name, digest in files.items() if name.startswith(prefix)}

    @property
    def _role(self) -> Role:
        return "pending" if self.approved and not self.rollback else "serving"

    def model(self) -> "StoredModel":
        return replace(self.run.model(self._role), version=self.id)

    def files(self) -> dict[str, bytes]:
        """The record and the model, as a rollback keeps them."""
        model = {f"serving/{name}": self.run.read(f"{self._role}/{name}") for name in self.digests}
        return {DECISION: self.run.read(DECISION), **model}

    def copy_to(self, place: Place) -> tuple[Manifest, dict[str, bytes]]:
        """The manifest and the files of a copy in that folder."""
        files = self.files()
        summary = self.run.manifest.summary.model_copy(update={"version": self.id})
        copied = {"summary": summary, "files": digests(files), "provenance": self.run.provenance.relative_to(place)}
        return self.run.manifest.model_copy(update=copied), files

    def is_same_fit(self, other: "ModelVersion") -> bool:
        """An estimator's file differs each time it is saved, so model.json alone tells."""
        return self.digests.get("model.json") == other.digests.get("model.json")


def one_before(versions: Iterable[ModelVersion]) -> ModelVersion | None:
    """The fit that the last of these followed. What a rollback withdrew is passed over, so rollbacks go on back."""
    line: list[ModelVersion] = []
    for version in versions:
        if version.rollback:
            line = [earlier for earlier in line if earlier.age < version.age]
        if not (line and line[-1].is_same_fit(version)):
            line.append(version)
    return line[-2] if len(line) > 1 else None
