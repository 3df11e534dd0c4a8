"""Worker processes, for work that holds the interpreter's lock."""

import os
import signal
import sys
import threading
import time
import warnings
from importlib import import_module
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor, process_executor

from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.runtime.threads import cores

IDLE = 10.0
"""The seconds after which a worker without work ends."""
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def worker_count() -> int:
    """This process takes a core too."""
    return max(cores() - 1, 1)


def worker_pool(module: str, count: int, idle: float) -> Any:
    """Each worker imports `module` as it starts. A script needs no `__main__` guard for them."""
    arguments = (os.getpid(), module)
    return ProcessPoolExecutor(count, timeout=idle, initializer=_begin, initargs=arguments, env=_ONE_THREAD)


def _begin(parent: int, module: str) -> None:
    """In a worker. It ends without a word on Ctrl-C, and when its parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    warnings.simplefilter("ignore")
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize  # or loky replaces a worker that has loaded a network
    with uncollected():
        import_module(module)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
