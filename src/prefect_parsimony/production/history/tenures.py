"""The models that have been in force, and the folders that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from prefect_parsimony.production.history.documents import Manifest, Rollback, digests
from prefect_parsimony.production.history.place import Place
from prefect_parsimony.production.history.run_folder import DECISION, Role, StoredRun
from prefect_parsimony.schema.record.versions import proposal_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel


@dataclass(frozen=True)
class Earlier:
    """Where a rollback goes: to what a run left in force, to a version or, with neither, to the model before."""

    run: str | None = None
    version: str | None = None


@dataclass(frozen=True)
class Tenure:
    """A model that came into force with a run, by the approval of a run's proposal, or by a rollback."""

    run: StoredRun
    """After a rollback, its copy of the run."""
    approved: bool = False
    rollback: Rollback | None = None
    inherited: str | None = None
    """The version, where the history had to tell it."""

    @property
    def version(self) -> str:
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
        return self.rollback.number if self.rollback else self.run.manifest.number

    @property
    def age(self) -> tuple[int, bool]:
        """Orders models by when they first came into force."""
        return self.run.manifest.number, self.approved

    @property
    def digests(self) -> dict[str, str]:
        """Of the model's files, by their names."""
        prefix, files = f"{self._role}/", self.run.manifest.files
        return {name.removeprefix(prefix): digest for name, digest in files.items() if name.startswith(prefix)}

    @property
    def _role(self) -> Role:
        return "pending" if self.approved and not self.rollback else "serving"

    def model(self) -> "StoredModel":
        return replace(self.run.model(self._role), version=self.version)

    def files(self) -> dict[str, bytes]:
        """The record and the model, as a rollback keeps them."""
        model = {f"serving/{name}": self.run.read(f"{self._role}/{name}") for name in self.digests}
        return {DECISION: self.run.read(DECISION), **model}

    def copy_to(self, place: Place) -> tuple[Manifest, dict[str, bytes]]:
        """The manifest and the files of a copy in that folder."""
        files = self.files()
        summary = self.run.manifest.summary.model_copy(update={"version": self.version})
        copied = {"summary": summary, "files": digests(files), "origin": self.run.origin.relative_to(place)}
        return self.run.manifest.model_copy(update=copied), files

    def is_same_fit(self, other: "Tenure") -> bool:
        """An estimator's file differs each time it is saved, so model.json alone tells."""
        return self.digests.get("model.json") == other.digests.get("model.json")


def one_before(tenures: Iterable[Tenure]) -> Tenure | None:
    """The fit that the last of `tenures` followed. What a rollback withdrew is passed over, so rollbacks go on back."""
    line: list[Tenure] = []
    for tenure in tenures:
        if tenure.rollback:
            line = [earlier for earlier in line if earlier.age < tenure.age]
        if not (line and line[-1].is_same_fit(tenure)):
            line.append(tenure)
    return line[-2] if len(line) > 1 else None
