"""What the commands that call a flow share: its server, its progress bar, and the exit after it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prefect_parsimony.cli.bar import ProgressBar


def start(*, verbose: bool = False) -> "ProgressBar":
    """Call it before Prefect is imported: any embedded server then starts while the imports run."""
    from prefect_parsimony.cli.bar import ProgressBar
    from prefect_parsimony.runtime.embedded import SERVER

    if not verbose:
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    if not os.environ.get("PREFECT_API_URL"):
        SERVER.launch()
    return ProgressBar()


@contextmanager
def connected(bar: "ProgressBar") -> Iterator[None]:
    """To the user's server, if one is configured, with the flow's progress on the bar."""
    from prefect_parsimony.flows import progress, server

    with server.connected() if server.is_configured() else nullcontext(), progress.reporting_to(bar):
        yield


def finish(bar: "ProgressBar", status: int) -> int:
    if bar.server_lost:  # at a usual exit Prefect would try each unsent event again, for minutes
        exit_now(status)
    return status


def exit_now(status: int) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
