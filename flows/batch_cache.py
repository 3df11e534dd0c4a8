"""Finished batches are kept in Prefect's result storage until their run ends, so that a retry reuses them."""

import shutil
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from prefect import Flow, Task
from prefect.cache_policies import CachePolicy
from prefect.context import TaskRunContext
from prefect.filesystems import LocalFileSystem
from prefect.results import ResultStorage, get_default_result_storage
from prefect.settings import get_current_settings

from prefect_parsimony.production.history import History
from prefect_parsimony.production.storage.files import digest
from prefect_parsimony.schema.record import Run


@dataclass
class BatchKey(CachePolicy):
    """Prefect's own key would hash the table, hold the flow run's id, and miss an upgrade of the code."""

    folder: str = ""
    versions: str = ""

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **kwargs: Any
    ) -> str:
        study, part = inputs.values()
        return (
            f"{self.folder}/{digest(repr((self.versions, task_ctx.task.name, study.fingerprint, part.key)).encode())}"
        )


def cached(task: Task[..., Any], history: History, storage: ResultStorage) -> Task[..., Any]:
    """`task` takes a study and a part of the work that has a `key`.

    Left unset, storage and serializer would be a parent flow's: its bucket would fill up, and its JSON would fail.
    """
    return task.with_options(
        cache_policy=BatchKey(folder=_folder(history), versions=repr(Run.begin().versions)),
        cache_expiration=timedelta(days=7),
        persist_result=True,
        result_serializer="pickle",
        result_storage=storage,
    )


def storage_for(flow: Flow[..., Any] | None) -> Any:
    """The flow's own storage, or else the default, for which the server is asked."""
    if flow and flow.result_storage:
        return flow.result_storage
    block = get_default_result_storage()
    # A task takes a block only if it is saved, and the default folder's is not.
    return Path(block.basepath) if isinstance(block, LocalFileSystem) and block.basepath else block


def clear(history: History) -> None:
    """Drop the batches kept on this machine. Runs of one history take turns, so no other needs them."""
    shutil.rmtree(get_current_settings().results.local_storage_path / _folder(history), ignore_errors=True)


def _folder(history: History) -> str:
    return f"parsimony-{digest(history.place.location.encode())[:16]}"
