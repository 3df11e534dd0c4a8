"""`parsimony index`: make the index pages again from the run folders."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_out
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say


def add_parser(commands: Commands) -> None:
    add_out(add_command(commands, "index", handle, "make the index pages of a folder of runs again"))


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli.acts import turn
    from prefect_parsimony.production.history import History, Place, StorageError
    from prefect_parsimony.production.history.index_files import INDEX, folders_in
    from prefect_parsimony.reports.index import refresh_folder_index, refresh_spec_index

    out, faults = Place.at(arguments.out), []
    histories = [history for history in map(History, folders_in(out)) if history.has_begun()]
    if not histories:
        raise StorageError(f"There are no specs' runs in {out}. Name the folder that holds them with --out.")
    for history in histories:
        with turn(history):
            faults += refresh_spec_index(history)
    faults += refresh_folder_index(out)
    for fault in faults:
        complain(fault)
    if faults:
        return Status.UNUSABLE
    say(f"Index: {out / INDEX}")
    return Status.DONE
