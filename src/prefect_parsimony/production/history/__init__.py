"""Run folders as a memory: what was decided, and which model is in force. Nothing here imports Prefect."""

from prefect_parsimony.production.history.loading import is_run, load_model
from prefect_parsimony.production.history.origin import Origin
from prefect_parsimony.production.history.ownership import AnotherJob
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.history.segmented import SegmentedHistory
from prefect_parsimony.production.history.spec_folder import History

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
]
