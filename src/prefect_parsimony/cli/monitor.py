"""`parsimony monitor`: the monitoring flow."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from prefect_parsimony.cli.flow_run import connected, finish, start
from prefect_parsimony.cli.options import Commands, add_command, add_data, add_out, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_table
from prefect_parsimony.runtime.imports import uncollected

if TYPE_CHECKING:
    from prefect_parsimony.production.history import History
    from prefect_parsimony.production.monitoring.looks import Look


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "monitor", handle, "measure drift, and test late outcomes against the report")
    add_spec(parser)
    add_data(parser, "`monitoring.source`")
    add_out(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(arguments.spec)
    spec.require_scoring()
    with start() as bar:
        bar.begin("Starting")
        with uncollected():
            from prefect_parsimony.flows import monitor_model
            from prefect_parsimony.production.history import History
        with connected(bar):
            look = monitor_model(str(Path(arguments.spec).expanduser().absolute()), arguments.data, arguments.out)
    _show(look, History.of(spec.name, arguments.out))
    status = Status.DEGRADED if look.is_degraded else Status.DONE
    return finish(bar, status)


def _show(look: "Look", history: "History") -> None:
    from prefect_parsimony.production.history import Snapshot
    from prefect_parsimony.production.history.index_files import INDEX
    from prefect_parsimony.production.monitoring.looks import segment_id
    from prefect_parsimony.reports.monitoring import figures, listed

    say(look.message, "red" if look.is_degraded else "")
    if not look.version:
        return
    snapshot, rows = Snapshot.of(history), []
    labels = {segment_id(label, snapshot.key): label for label in snapshot.ledgers}
    for check in listed(look):
        own = figures(check)
        cells = [
            f"{own[cause][0]} ({own[cause][1]})" if cause in own else ""
            for cause in ("loss", "coverage", "calibration")
        ]
        state = ["in force"] * check.in_force
        for cause in check.causes:
            latest = check.comparisons[cause].latest
            state.append(f"worse {cause} on the latest {latest:,}" if latest else f"worse {cause}")
        segment = [labels.get(check.segment, check.segment)] * bool(look.by)
        rows.append([*segment, check.version, f"{check.rows:,} of {check.scored:,}", *cells, ", ".join(state)])
    if rows:
        loss = "RMSE" if {check.loss for check in look.versions} - {None} == {"squared_error"} else "Loss"
        headers = ["Version", "Outcomes", f"{loss} (promised)", "Coverage (promised)", "Mean (predicted)", ""]
        show_table([*filter(None, [look.by]), *headers], rows, numbers=headers[1:5])
    if look.drift_message:
        say(look.drift_message, "yellow")
    say(f"Index: {history.place / INDEX}")
