"""Finished batches are kept in Prefect's result storage until their run ends, so that a retry reuses them."""

import shutil
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from prefect import Task
from prefect.cache_policies import CachePolicy
from prefect.context import TaskRunContext
from prefect.settings import get_current_settings

from prefect_parsimony.history import History
from prefect_parsimony.history.documents import digest
from prefect_parsimony.record import Run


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


def cached(task: Task[..., Any], history: History) -> Task[..., Any]:
    """`task` takes a study and a part of the work that has a `key`."""
    policy = BatchKey(folder=_folder(history), versions=repr(Run.begin().versions))
    return task.with_options(cache_policy=policy, persist_result=True, cache_expiration=timedelta(days=7))


def clear(history: History) -> None:
    """Drop the batches kept on this machine. Runs of one history take turns, so no other needs them."""
    shutil.rmtree(get_current_settings().results.local_storage_path / _folder(history), ignore_errors=True)


def _folder(history: History) -> str:
    return f"parsimony-{digest(history.place.location.encode())[:16]}"
