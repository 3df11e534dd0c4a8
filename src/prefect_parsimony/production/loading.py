"""Finding a model: saved by itself, in a run's folder, in force, or by its version."""

from contextlib import suppress
from os import PathLike

from prefect_parsimony.production.history import History, Place, Snapshot, StorageError, StoredRun
from prefect_parsimony.production.history.ledger import Ledger
from prefect_parsimony.production.history.run_folder import is_run, with_version
from prefect_parsimony.production.history.snapshot import WHOLE, Models
from prefect_parsimony.production.history.versions import ModelVersion
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.storage import saved
from prefect_parsimony.schema.record.versions import proposal_of, run_of


def load_model(location: Place | str | PathLike[str], version: str | None = None) -> StoredModel | SegmentedModel:
    """A saved model, the one in force after a run or, given a spec's folder, the one in force now or of `version`.

    The location may be an fsspec URL.
    """
    place, version = with_version(Place.at(location), version)
    if place.name.lower().endswith((".yaml", ".yml")) and not place.filesystem.isdir(place.path):
        raise StorageError(f"{place} is a spec. Give the folder of its runs, which is under runs/ by default.")
    if saved.is_saved(place) or is_run(place):
        model = _saved(place) if saved.is_saved(place) else _after(StoredRun.open(place))
        if version not in (None, model.version):
            raise StorageError(f"{place} gives the version {model.version}. For {version!r}, name the spec's folder.")
        return model
    if version is not None:
        return _of_version(History(place), version)
    snapshot = Snapshot.of(History(place))
    return _model(snapshot.whole.require_in_force().run, snapshot.in_force)


def is_behind(place: Place, version: str) -> bool:
    """Whether a model without segments is older than the run, or the spec's latest run, that `place` stands for."""
    if saved.is_saved(place):
        return False
    run = StoredRun.open(place) if is_run(place) else History(place).ledger().last_selected
    return run is not None and not run.by and run.id != run_of(version)


def approved_since(place: Place) -> str | None:
    """For a run's folder, the version of its proposal if that was approved. The folder itself never changes."""
    run = StoredRun.open(place) if is_run(place) and not saved.is_saved(place) else None
    return proposal_of(run.id) if run and Ledger(run.place.parent, [run]).is_approved(run) else None


def _model(run: StoredRun, models: Models) -> StoredModel | SegmentedModel:
    """Under `by`, `run` gives the summary."""
    if not run.by:
        return models[WHOLE].model()
    if not models:
        raise StorageError(f"No segment has a model in force, since the run {run.place} was held.")
    loaders = {label: each.model for label, each in models.items()}
    return SegmentedModel(run.by, loaders, run.record, {label: each.id for label, each in models.items()})


def _saved(place: Place) -> StoredModel | SegmentedModel:
    contents = saved.contents_of(place)
    if contents.segments:
        return SegmentedModel.load(place, contents)
    return StoredModel.load(place, contents.files, contents.version)


def _after(run: StoredRun) -> StoredModel | SegmentedModel:
    """Only a run of an earlier format needs those around it, for its versions, and it opens without them too."""
    if run.manifest.summary.version is None:
        with suppress(StorageError):
            if run in (runs := History(run.place.parent).runs()):
                return _among(runs, run)
    return _among([run], run)


def _among(runs: list[StoredRun], run: StoredRun) -> StoredModel | SegmentedModel:
    if run.by and not run.selected:
        raise StorageError(f"The run {run.place} was refused; the folder above it gives the models in force.")
    folder = run.place.parent
    ledgers = Snapshot(History(folder), Ledger(folder, runs), run if run.by else None).ledgers
    parts = {label: each.serving for label, each in run.segments().items() if each.serving} if run.by else {WHOLE: run}
    return _model(run, {label: ledgers[label].versioned(ModelVersion(part)) for label, part in parts.items()})


def _of_version(history: History, version: str) -> StoredModel | SegmentedModel:
    """Under `by`, models that were once in force together or, for one segment's version, all that have it."""
    whole = history.ledger()
    if (found := whole.stored_as(version)) and not found.run.by:
        return found.model()
    for latest in {run.by: run for run in whole.runs if run.selected and run.by}.values():
        snapshot = Snapshot(history, whole, latest)
        if state := snapshot.state_of(version):
            return _model(*state)
        ledgers = snapshot.complete_ledgers
        if models := {label: model for label, ledger in ledgers.items() if (model := ledger.stored_as(version))}:
            return _model(next((run for run in snapshot.runs if run.id == run_of(version)), latest), models)
    raise whole.no_such(version)
