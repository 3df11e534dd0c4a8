"""`parsimony run`: the flow, with its progress and its result."""

import argparse
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from prefect_parsimony.cli.flow_run import connected, exit_now, finish, start
from prefect_parsimony.cli.options import Commands, add_command, add_dask, add_data, add_out, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain
from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.schema.errors import Refused

if TYPE_CHECKING:
    from prefect_parsimony.cli.bar import ProgressBar
    from prefect_parsimony.schema.spec import Spec

STOP_SECONDS = 5


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "run", handle, "choose a model, and write the decision and its reports")
    for add in (add_spec, add_data, add_out, add_dask):
        add(parser)
    parser.add_argument("--verbose", action="store_true", help="also show Prefect's log")


def handle(arguments: argparse.Namespace) -> int:
    return run(arguments.spec, arguments.data, arguments.out, arguments.dask, verbose=arguments.verbose)


def run(path: str, data: str | None, out: str, dask: str | None = None, *, verbose: bool = False) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(path)
    _check_source(spec, data)
    with start(verbose=verbose) as bar, _stopping_at_first_interrupt(bar):
        bar.begin("Starting")
        with uncollected():
            from prefect_parsimony.cli.result import show_result
            from prefect_parsimony.flows import select_model
            from prefect_parsimony.production.history import History
            from prefect_parsimony.reports import render_worker
            from prefect_parsimony.runtime import prefect_internals
        if not verbose:
            prefect_internals.summarise_delivery_errors(bar.warn)
        try:
            with connected(bar), render_worker.warming(spec.report.language):
                record = select_model(str(Path(path).expanduser().absolute()), data, out, dask=dask)
        except Refused as refusal:
            record = refusal.record
    show_result(record, History.of(record.name, out).place / record.run.id)
    status = Status.DONE
    if record.status == "refused":
        status = Status.REFUSED
    elif record.is_held:
        status = Status.HELD
    elif record.is_partial:
        status = Status.PARTIAL
    return finish(bar, status)


@contextmanager
def _stopping_at_first_interrupt(bar: "ProgressBar") -> Iterator[None]:
    """Ctrl-C gives the run a moment to record its crash. Compiled code, or a lost server, is not waited for."""

    def give_up() -> None:
        try:
            bar.close()
            complain("Stopped without waiting for the work in progress.")
            from prefect.runtime import flow_run

            from prefect_parsimony.flows import server

            if flow_run.id:
                server.record_crash(UUID(flow_run.id))
        finally:
            exit_now(Status.INTERRUPTED)

    def interrupt(*_: object) -> None:
        deadline = threading.Timer(STOP_SECONDS, copy_context().run, [give_up])
        deadline.daemon = True
        deadline.start()
        raise KeyboardInterrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _check_source(spec: "Spec", data: str | None) -> None:
    """Let the reader explain a mistyped path now, before any server starts."""
    location, start = (data, Path.cwd()) if data else (spec.data.source, spec.folder)
    if location and not set(location) & set(":*?[") and not os.path.exists(start / os.path.expanduser(location)):  # noqa: PTH110, PTH111 - these never raise
        from prefect_parsimony.data.reading import read_raw

        read_raw(spec.data, spec.folder, data)
