"""Dask as the task runner. It is an extra, so it is imported only when asked for."""

import ipaddress
import logging
import pickle
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from prefect.task_runners import TaskRunner
from prefect.utilities.annotations import quote

from prefect_parsimony.runtime.embedded import ServerError, is_embedded
from prefect_parsimony.runtime.prefect_internals import PicklableQuote, mark_as_result
from prefect_parsimony.runtime.threads import cores
from prefect_parsimony.schema.redaction import redact

LOOPBACK = "127.0.0.1"


def check_cluster(address: str) -> None:
    """Say before any work what would keep the cluster from working."""
    if not find_spec("prefect_dask"):
        raise ServerError("Dask is not installed. Install prefect-parsimony with its `dask` extra.")
    if address != "local" and is_embedded() and not is_loopback(address):
        raise ServerError(
            f"The workers of {redact(address)} cannot reach the embedded Prefect server, which listens on this "
            "machine only. Set PREFECT_API_URL to a server that they can reach."
        )


@contextmanager
def dask_runner(address: str) -> Iterator[TaskRunner[Any]]:
    """A runner on the scheduler at `address`, or on a new `local` cluster with one worker a core."""
    from prefect_dask import DaskTaskRunner

    local = {
        "host": LOOPBACK,
        "dashboard_address": f"{LOOPBACK}:0",  # by default these two listen on every interface
        "worker_dashboard_address": f"{LOOPBACK}:0",
        "scheduler_kwargs": {"dashboard": False},
        "n_workers": cores(),
        "threads_per_worker": 1,
        "silence_logs": logging.CRITICAL,
    }
    with DaskTaskRunner(cluster_kwargs=local) if address == "local" else DaskTaskRunner(address=address) as runner:
        try:
            runner.client.scheduler_info()
        except (OSError, ValueError):
            raise ServerError(
                f"No Dask scheduler answers at {redact(address)}. Give an address such as tcp://127.0.0.1:8786, "
                "or `local`."
            ) from None
        if address == "local":
            runner.client.run(_ignore_interrupts)
        yield runner


def _ignore_interrupts() -> None:
    """A terminal sends Ctrl-C to the workers too, and each would print a traceback. The flow's process stops them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def share(runner: TaskRunner[Any], value: object, made_by: UUID) -> Any:
    """`value` as an argument for many tasks: never walked by Prefect, and sent to a cluster only once."""
    if "prefect_dask" not in sys.modules or not isinstance(runner, sys.modules["prefect_dask"].DaskTaskRunner):
        return quote(value)
    with warnings.catch_warnings():
        # Scattered data dies with its workers. The scheduler keeps a task's argument, and can hand it out again.
        warnings.filterwarnings("ignore", "Sending large graph")
        pickled = pickle.dumps(PicklableQuote(value), pickle.HIGHEST_PROTOCOL)
        shared = runner.client.submit(pickle.loads, pickled, pure=False)
    mark_as_result(shared, made_by)
    return shared


def is_loopback(address: str) -> bool:
    try:
        host = urlsplit(address if "://" in address else f"//{address}").hostname
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
