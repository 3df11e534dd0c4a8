"""Where a run found its inputs, so that a replay can find them again."""

import os
from collections.abc import Callable
from pathlib import Path

from prefect_parsimony.history.place import Place
from prefect_parsimony.record.basics import Part
from prefect_parsimony.redaction import redact
from prefect_parsimony.spec import Spec


class Origin(Part):
    """A local history holds these as paths from the run folder, so that a project can be moved as a whole."""

    folder: str
    """The spec's folder."""
    source: str | None = None
    """The path or URL that replaced the spec's source, without credentials."""

    @classmethod
    def of(cls, spec: Spec, data: object) -> "Origin":
        source = redact(os.fspath(data)) if isinstance(data, str | os.PathLike) else None
        return cls(folder=str(spec.folder), source=source)._with_paths(lambda path: path.expanduser().resolve())

    def relative_to(self, run: Place) -> "Origin":
        anchor = Path(run.path).anchor if run.is_local else None
        return self._with_paths(lambda path: os.path.relpath(path, run.path) if path.anchor == anchor else path)

    def starting_at(self, run: Place) -> "Origin":
        return self._with_paths(lambda path: os.path.normpath(run.path / path))

    def _with_paths(self, change: Callable[[Path], Path | str]) -> "Origin":
        paths = {key: value for key, value in self if value and "://" not in value}
        return self.model_copy(update={key: Path(change(Path(value))).as_posix() for key, value in paths.items()})
