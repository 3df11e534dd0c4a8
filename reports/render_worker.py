"""A process that gets ready to make a report while the statistics run, since that takes as long as making one.

It is only a head start: a report that it does not deliver is made by the caller, where any error then shows.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from prefect_parsimony.reports.page import render_html
from prefect_parsimony.reports.pdf import render_pdf
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record

_process: ContextVar["subprocess.Popen[bytes] | None"] = ContextVar("render_worker", default=None)


@contextmanager
def warming(language: str) -> Iterator[None]:
    """Within the block, one call of `rendered` finds the libraries, the templates and the wording loaded."""
    command = [sys.executable, "-P", "-m", __name__, language]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        token = _process.set(process)
        try:
            yield
        finally:
            _process.reset(token)
            process.kill()


def rendered(record: Record, decision_json: bytes, folder: Path | None) -> tuple[str, bytes] | None:
    """The HTML and the PDF, if a process is waiting to make them and does."""
    process = _process.get()
    if process is None or process.poll() is not None:
        return None
    answer, _ = process.communicate(pickle.dumps((record, decision_json, folder)))
    return pickle.loads(answer) if process.returncode == 0 else None


def _warm(language: str) -> None:
    """Do now what the first report would have to."""
    from prefect_parsimony.reports import charts, effects, forecasts, plots  # noqa: F401

    Wording(language)
    for name in environment().list_templates(filter_func=lambda name: not name.startswith(("index/", "segments/"))):
        environment().get_template(name)
    render_pdf("", b"")


def _serve(language: str) -> None:
    gc.disable()
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the answer
    _warm(language)
    record, decision_json, folder = pickle.load(sys.stdin.buffer)
    html = render_html(record, folder=folder)
    pickle.dump((html, render_pdf(html, decision_json)), answer)
    answer.flush()
    os._exit(0)  # without taking the layout apart


if __name__ == "__main__":
    with suppress(Exception):
        _serve(sys.argv[1])
    os._exit(1)
