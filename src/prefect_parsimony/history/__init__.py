"""Run folders as a memory: what was decided, and which model is in force. Nothing here imports Prefect."""

from os import PathLike
from typing import TYPE_CHECKING

from prefect_parsimony.history import saved
from prefect_parsimony.history.ledger import last_selected
from prefect_parsimony.history.origin import Origin
from prefect_parsimony.history.ownership import AnotherJob
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.history.run_folder import DECISION, StoredRun
from prefect_parsimony.history.segmented import SegmentedHistory, model_after
from prefect_parsimony.history.spec_folder import History

if TYPE_CHECKING:
    from prefect_parsimony.segments.model import SegmentedModel
    from prefect_parsimony.serving import StoredModel

__all__ = [
    "AnotherJob",
    "History",
    "Origin",
    "Place",
    "SegmentedHistory",
    "StorageError",
    "StoredRun",
    "is_run",
    "load_model",
    "was_held",
]


def is_run(place: Place) -> bool:
    return place.name == DECISION or (place / DECISION).exists()


def load_model(location: Place | str | PathLike[str]) -> "StoredModel | SegmentedModel":
    """A saved model, the one in force after a run or, given a spec's folder, the one in force now.

    The location may be an fsspec URL.
    """
    place = Place.at(location)
    if place.name.lower().endswith((".yaml", ".yml")) and not place.filesystem.isdir(place.path):
        raise StorageError(f"{place} is a spec. Give the folder of its runs, which is under runs/ by default.")
    if saved.is_saved(place):
        return saved.load(place)
    if is_run(place):
        run = StoredRun.open(place)
        return model_after(run) if run.manifest.segments else run.model()
    history = History(place)
    runs = history.runs()
    segmented = SegmentedHistory.of(history, runs)
    return segmented.model_in_force() if segmented else history.require_in_force(runs).model()


def was_held(place: Place) -> bool:
    """Whether a run, or the latest in a spec's folder that selected, left the model in force as it was stored."""
    if saved.is_saved(place):
        return False
    run = StoredRun.open(place) if is_run(place) else last_selected(History(place).runs())
    return run is not None and run.held
