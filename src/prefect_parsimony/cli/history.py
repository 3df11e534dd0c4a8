"""`parsimony history`: list the runs, and what people did between them."""

import argparse
import json

from prefect_parsimony.cli.options import Commands, add_command, add_out, place_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "history", handle, "list the runs, approvals and rollbacks, and the model in force")
    parser.add_argument("target", metavar="SPEC", nargs="?", help="a spec's file, name or folder (default: every spec)")
    add_out(parser)
    parser.add_argument("--segment", metavar="LABEL", help="under `by`, list one segment's history")
    parser.add_argument("--json", action="store_true", help="print JSON, with an object for each run and rollback")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli.history_table import show_history
    from prefect_parsimony.production.history import History, Snapshot, StorageError
    from prefect_parsimony.production.history.listing import entries_of

    place = place_of(arguments.target or arguments.out, arguments.out)
    if place.bucket:
        place.require_folder()
    if not place.exists():
        raise StorageError(f"There are no runs in {place}. Name their folder with --out.")
    if arguments.segment is None:
        inner = [place / name for name, entry in place.entries().items() if entry["type"] == "directory"]
        found = [Snapshot.of(History(folder)) for folder in (place, *inner)]
    elif arguments.target:
        found = [Snapshot.of(History(place)).only(arguments.segment)]
    else:
        raise StorageError("Name the spec whose segment that is.")
    listed = [snapshot for snapshot in found if snapshot.whole.runs or snapshot.whole.rollbacks]
    if arguments.json:
        print(json.dumps([entry for snapshot in listed for entry in entries_of(snapshot)], indent=2))
    elif not listed:
        say(f"There are no runs in {place}.")
    else:
        for snapshot in listed:
            show_history(snapshot)
    return Status.DONE
