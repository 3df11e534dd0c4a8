"""`parsimony approve` and `parsimony reject`: answer a replacement that waits."""

import argparse
import getpass
from functools import partial
from typing import TYPE_CHECKING, Literal

from prefect_parsimony.cli.options import Commands, add_command, add_out, place_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect_parsimony.history import StoredRun
    from prefect_parsimony.history.documents import Ruling


def add_parser(commands: Commands) -> None:
    approve = add_command(commands, "approve", partial(handle, "approved"), "put a waiting replacement in force")
    reject = add_command(commands, "reject", partial(handle, "rejected"), "turn a waiting replacement down")
    for parser in (approve, reject):
        parser.add_argument("target", metavar="RUN", help="the run that proposed it, or a spec's file or folder")
        parser.add_argument("--reason", "--why", metavar="TEXT", required=True, help="why, for the history")
        parser.add_argument("--by", metavar="NAME", help="who (default: your login name)")
        add_out(parser)


def handle(verdict: Literal["approved", "rejected"], arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StoredRun, is_run

    by, reason = _as_typed(arguments.by or _login()), _as_typed(arguments.reason)
    if not (by and reason):
        raise ParsimonyError("The history records who and why, so give both --by and --reason in words.")
    place = place_of(arguments.target, arguments.out)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    run = StoredRun.open(place) if is_run(place) else History(place).latest_selected()
    history = History(run.place.parent)
    with history.locked(lambda: say("Waiting for a run of this spec to end...")):
        ruling = history.rule(verdict, by=by, reason=reason, run_id=run.id)
    say(f"{ruling.by} {ruling.verdict} {ruling.model}. In force: {history.outcome(run).serving}")
    if verdict == "approved":
        _announce(run, ruling)
    return Status.DONE


def _as_typed(text: str) -> str:
    return text.encode(errors="replace").decode().strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


def _announce(run: "StoredRun", ruling: "Ruling") -> None:
    from prefect_parsimony.flows import events, server

    if not server.is_configured():
        return
    try:
        with server.connected() as client:
            server.send(client, events.approval(run, ruling))
    except ParsimonyError as error:
        complain(f"The approval stands, but its event was not sent. {error}")
