"""Finding a model: saved by itself, in a run's folder, in force, or by its version."""

from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from prefect_parsimony.production.history import saved
from prefect_parsimony.production.history.ledger import last_selected
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import DECISION, StoredRun
from prefect_parsimony.production.history.segmented import SegmentedHistory
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.history.tenures import Tenure
from prefect_parsimony.schema.record.versions import SUFFIXED, proposal_of, run_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel
    from prefect_parsimony.production.segments.model import SegmentedModel


def is_run(place: Place) -> bool:
    return place.name == DECISION or (place / DECISION).exists()


def with_version(place: Place, version: str | None) -> tuple[Place, str | None]:
    """In a spec's folder, a version may stand where a run's folder would."""
    if version is None and SUFFIXED.fullmatch(place.name) and not place.exists():
        return place.parent, place.name
    return place, version


def load_model(location: Place | str | PathLike[str], version: str | None = None) -> "StoredModel | SegmentedModel":
    """A saved model, the one in force after a run or, given a spec's folder, the one in force now or of `version`.

    The location may be an fsspec URL.
    """
    place, version = with_version(Place.at(location), version)
    if place.name.lower().endswith((".yaml", ".yml")) and not place.filesystem.isdir(place.path):
        raise StorageError(f"{place} is a spec. Give the folder of its runs, which is under runs/ by default.")
    if saved.is_saved(place) or is_run(place):
        model = saved.load(place) if saved.is_saved(place) else _after(StoredRun.open(place))
        if version not in (None, model.version):
            raise StorageError(f"{place} gives the version {model.version}. For {version!r}, name the spec's folder.")
        return model
    history = History(place)
    runs = history.runs()
    if version is not None:
        return _of_version(history, runs, version)
    segmented = SegmentedHistory.of(history, runs)
    return segmented.model_in_force() if segmented else history.require_in_force(runs).model()


def is_behind(place: Place, version: str) -> bool:
    """Whether a model without segments is older than the run, or the spec's latest run, that `place` stands for."""
    if saved.is_saved(place):
        return False
    run = StoredRun.open(place) if is_run(place) else last_selected(History(place).runs())
    return run is not None and not run.manifest.segments and run.id != run_of(version)


def approved_since(place: Place) -> str | None:
    """For a run's folder, the version of its proposal if that was approved. The folder itself never changes."""
    run = StoredRun.open(place) if is_run(place) and not saved.is_saved(place) else None
    return proposal_of(run.id) if run and History(run.place.parent).is_approved(run) else None


def _after(run: StoredRun) -> "StoredModel | SegmentedModel":
    """Only a run of an earlier format needs those around it, for its versions, and it opens without them too."""
    history, runs = History(run.place.parent), [run]
    if run.manifest.summary.version is None:
        with suppress(StorageError):
            runs = found if run in (found := history.runs()) else runs
            return _among(history, runs, run)
    return _among(history, [run], run)


def _among(history: History, runs: list[StoredRun], run: StoredRun) -> "StoredModel | SegmentedModel":
    if not run.manifest.segments:
        return history.versioned(Tenure(run), runs).model()
    if not run.selected:
        raise StorageError(f"The run {run.place} was refused; the folder above it gives the models in force.")
    return SegmentedHistory(history, runs, run).model_after(run)


def _of_version(history: History, runs: list[StoredRun], version: str) -> "StoredModel | SegmentedModel":
    if (tenure := history.stored_as(version, runs)) and not tenure.run.manifest.segments:
        return tenure.model()
    latest_by = {run.manifest.segments.by: run for run in runs if run.selected and run.manifest.segments}
    for latest in latest_by.values():
        if model := SegmentedHistory(history, runs, latest).model_of(version):
            return model
    raise history.no_such(version)
