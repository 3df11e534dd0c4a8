"""Where a run found its inputs, so that a replay can find them again."""

import glob
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec import Spec


class Provenance(Part):
    """A local history holds these as paths from the run folder, so that a project can be moved as a whole."""

    folder: str
    """The spec's folder."""
    file: str | None = None
    """The name of the spec's file in that folder. None for a spec from Python, and in format 1."""
    source: str | None = None
    """The path or URL that replaced the spec's source, without credentials."""

    @classmethod
    def of(cls, spec: Spec, data: object) -> "Provenance":
        source = redact(os.fspath(data)) if isinstance(data, str | os.PathLike) else None
        files = files_of(spec)
        provenance = cls(folder=str(spec.folder), file=files[0].name if len(files) == 1 else None, source=source)
        return provenance._with_paths(lambda path: path.expanduser().resolve())

    def relative_to(self, run: Place) -> "Provenance":
        anchor = Path(run.path).anchor if run.is_local else None
        return self._with_paths(lambda path: os.path.relpath(path, run.path) if path.anchor == anchor else path)

    def starting_at(self, run: Place) -> "Provenance":
        return self._with_paths(lambda path: os.path.normpath(run.path / path))

    def _with_paths(self, change: Callable[[Path], Path | str]) -> "Provenance":
        paths = {key: value for key, value in self if key != "file" and value and "://" not in value}
        return self.model_copy(update={key: Path(change(Path(value))).as_posix() for key, value in paths.items()})


def specs_in(folder: Path, name: str) -> dict[Path, Spec]:
    """The folder's spec files that are called `name`."""
    specs = {}
    for file in _spec_like(folder):
        with suppress(SpecError, OSError):
            if file.is_file() and file.stat().st_size <= limits.SPEC_BYTES and b"candidates" in file.read_bytes():
                specs[file] = Spec.load(file)
    return {file: spec for file, spec in specs.items() if spec.name == name}


def files_of(spec: Spec) -> list[Path]:
    """The file that the spec was loaded from, and any twin beside it."""
    return [file for file, found in specs_in(spec.folder, spec.name).items() if found == spec]


def local_data(spec: Spec) -> list[Path]:
    source = (spec.data.source or "").removeprefix("sqlite:///")
    names = {*glob.glob(source, root_dir=spec.folder), *glob.glob(glob.escape(source), root_dir=spec.folder)}  # noqa: PTH207 - it may be absolute
    return [spec.folder / name for name in sorted(names)]


def last_changed(spec: Spec) -> datetime | None:
    """When the spec's own files were last written, moved or linked. None for a source that cannot tell."""
    files = local_data(spec)
    if spec.data.query or not files or not all(file.is_file() for file in files):
        return None
    states = [state for file in files for state in (file.stat(), file.lstat())]
    return datetime.fromtimestamp(max(max(state.st_mtime, state.st_ctime) for state in states), UTC)


def _spec_like(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if file.suffix.lower() in (".yaml", ".yml", ".json"))
    except OSError:
        return []
