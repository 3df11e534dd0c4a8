"""Whose history a folder is. Specs of one name meet in one folder, and only one job may use it."""

import filecmp
import subprocess
from pathlib import Path, PurePosixPath

from pydantic import Field

from prefect_parsimony.production.history.provenance import Provenance, files_of, local_data, specs_in
from prefect_parsimony.production.identity import Job
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.spec import Spec


class AnotherJob(ParsimonyError):
    """The history of a spec's name belongs to another job."""


class Owner(Part):
    """The job that a history belongs to."""

    job: Job = Field(alias="target")
    provenance: Provenance = Field(alias="origin")
    spec_fingerprint: str | None
    source: str | None
    """The spec's `data.source`."""

    @classmethod
    def of(cls, spec: Spec, provenance: Provenance) -> "Owner":
        source = spec.data.without_credentials().source
        return cls(job=Job.of(spec), provenance=provenance, spec_fingerprint=spec.fingerprint(), source=source)

    @classmethod
    def of_record(cls, record: Record, provenance: Provenance) -> "Owner":
        spec = record.spec or {"response": record.response.name}
        source = spec.get("data", {}).get("source")
        return cls(job=Job.of(spec), provenance=provenance, spec_fingerprint=record.spec_fingerprint, source=source)

    def admit(self, spec: Spec, provenance: Provenance, history: Place) -> None:
        if why := self.job.difference(Job.of(spec)) or self._other_file(spec, provenance):
            raise AnotherJob(
                f"{history} is the history of another job: {why}. Give this spec a `name` of its own, or another "
                "--out. To hand the history and its model in force to this spec, use `parsimony claim`."
            )

    def _other_file(self, spec: Spec, provenance: Provenance) -> str | None:
        """A spec may move, so its path alone says nothing. It has not moved if its earlier file is still there."""
        folder, own = Path(provenance.folder), files_of(spec)
        in_place = folder == Path(self.provenance.folder)
        earlier = self._files(folder, spec.name) if own else {}  # a spec from Python has no file to go by
        if in_place and not self.provenance.file:  # of the files here, the owner's is known only by what it says
            earlier = {file: other for file, other in earlier.items() if other.fingerprint() == self.spec_fingerprint}
        if any(file.samefile(mine) or _is_copy(file, earlier[file], mine, spec) for file in earlier for mine in own):
            return None
        if earlier:
            return f"its spec is {next(iter(earlier))}"
        asker = Owner.of(spec, provenance)
        if in_place or asker.spec_fingerprint == self.spec_fingerprint or not (self.source and asker.source):
            return None
        if PurePosixPath(self.source).name != PurePosixPath(asker.source).name:
            return f"its spec was in {self.provenance.folder}, with other settings and another `data.source`"
        return None

    def _files(self, folder: Path, name: str) -> dict[Path, Spec]:
        """The owner's file where it was or, under another mount path, where it would be as seen from `folder`."""
        was = Path(self.provenance.folder)

        def found(place: Path) -> dict[Path, Spec]:
            return {
                file: spec for file, spec in specs_in(place, name).items() if self.provenance.file in (None, file.name)
            }

        if (in_place := found(was)) or was == folder:
            return in_place
        depths = range(1, min(len(was.parts), len(folder.parts)))
        moved = {folder.parents[depth - 1].joinpath(*was.parts[-depth:]) for depth in depths} - {folder}
        return {file: spec for place in sorted(moved) for file, spec in found(place).items()}


def _is_copy(file: Path, spec: Spec, other_file: Path, other: Spec) -> bool:
    """The same file in two clones of a repository, or the same spec over the same data."""
    if file.name == other_file.name and _in_repository(file) & _in_repository(other_file):
        return True
    if spec.for_record() != other.for_record() or not (spec.data.source or spec.data.query):
        return False
    ours, theirs = local_data(spec), local_data(other)
    return len(ours) == len(theirs) and all(
        one.samefile(two) or filecmp.cmp(one, two, shallow=False) for one, two in zip(ours, theirs, strict=True)
    )


def _in_repository(file: Path) -> set[tuple[str, str]]:
    """The file's folder within its git repository, under each name of that: its own path, and its remote's."""

    def git(*arguments: str) -> str:
        try:
            return subprocess.run(["git", *arguments], cwd=file.parent, capture_output=True, text=True).stdout.strip()
        except (OSError, ValueError):
            return ""

    names = git("rev-parse", "--show-toplevel"), git("config", "--local", "remote.origin.url")
    within = git("rev-parse", "--show-prefix")
    return {(name.removesuffix(".git").rstrip("/."), within) for name in names if name}
