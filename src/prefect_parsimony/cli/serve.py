"""`parsimony serve`: keep a spec's flows running on a schedule, on events and on new files."""

import argparse
import math
import re
from contextlib import ExitStack
from datetime import timedelta
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command, add_dask, add_out, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.schedules import Schedule

    from prefect_parsimony.production.history import History

LOOPBACK = "127.0.0.1"
UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands, "serve", handle, "select, score, monitor and review on schedules, on events and on new files"
    )
    add_spec(parser)
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--cron", metavar="FIELDS", help="select on a cron schedule, such as '0 6 1 * *'")
    when.add_argument(
        "--interval",
        metavar="SPAN",
        type=span,
        help="the time between selections: seconds, or as in 90m, 12h, 7d or 2w",
    )
    for verb in ("score", "monitor"):
        parser.add_argument(
            f"--{verb}", metavar="WHEN", help=f"{verb} on this schedule: cron fields, or a span of time"
        )
    parser.add_argument("--reselect", action="store_true", help="select anew when monitoring finds the model degraded")
    parser.add_argument(
        "--timezone",
        metavar="ZONE",
        default="UTC",
        help="the schedules' time zone, such as Europe/Paris (default: UTC)",
    )
    parser.add_argument("--watch", metavar="FOLDER", help="select on each file that arrives in this folder or URL")
    parser.add_argument("--stack", action="store_true", help="take all the watched folder's files as one table")
    poll = "the time between looks at the watched folder (default: 1s, and 60s for a URL)"
    parser.add_argument("--poll", metavar="SPAN", type=span, help=poll)
    settle = "how long a file must stay unchanged to count as complete (default: 10s)"
    parser.add_argument("--settle", metavar="SPAN", type=span, default=timedelta(seconds=10), help=settle)
    reports = f"publish the index and the reports, read-only, on this port of {LOOPBACK} or of HOST"
    parser.add_argument("--reports", metavar="[HOST:]PORT", type=address, help=reports)
    add_out(parser)
    add_dask(parser)


def span(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhdw]?)", text.strip())
    if not found or math.isclose(float(found[1]), 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a span of time such as 3600, 90m, 12h or 7d")
    return timedelta(seconds=float(found[1]) * UNITS[found[2]])


def address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[?(.+?)\]?:)?([0-9]{1,5})", text.strip())
    if not found or int(found[2]) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port such as 8080, or an address such as 10.0.0.5:8080")
    return found[1] or LOOPBACK, int(found[2])


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(arguments.spec)
    if (arguments.stack or arguments.poll) and not arguments.watch:
        raise ParsimonyError("--stack and --poll apply to a watched folder. Name it with --watch.")
    if arguments.score is not None and not (spec.scoring and spec.scoring.has_source):
        raise ParsimonyError("--score needs a source under `scoring` in the spec.")
    if arguments.monitor is not None and not spec.scoring:
        raise ParsimonyError("--monitor looks at scored rows, so it needs `scoring` in the spec.")
    if arguments.reselect and not (spec.scoring and spec.monitoring):
        raise ParsimonyError("--reselect needs `scoring` and `monitoring` in the spec.")

    from prefect_parsimony.flows import deployment, names, server
    from prefect_parsimony.flows.arrivals import Inbox, StackedInbox
    from prefect_parsimony.flows.cluster import check_cluster
    from prefect_parsimony.production.history import History, Place

    zone = arguments.timezone
    schedules = {names.SELECTION: _schedule("--cron", arguments.cron, arguments.interval, zone), names.REVIEW: None}
    if spec.scoring:
        schedules[names.SCORING] = _cron_or_span("--score", arguments.score, zone)
        schedules[names.MONITORING] = _cron_or_span("--monitor", arguments.monitor, zone)
    given = {"spec": arguments.spec, "out": arguments.out}
    parameters = {name: deployment.storable(location) for name, location in given.items()}
    history, inbox = History.of(spec.name, arguments.out), None
    if arguments.watch:
        folder = Place.at(deployment.storable(arguments.watch))
        folder.require_folder()
        kind = StackedInbox if arguments.stack else Inbox
        inbox = kind(folder, history, arguments.settle.total_seconds())
    with server.connected() as client:
        schedules = {flow: deployment.resumed(client, flow, spec.name, each) for flow, each in schedules.items()}
        if arguments.dask:
            check_cluster(arguments.dask)
    dask, selection = {"dask": arguments.dask} if arguments.dask else {}, schedules[names.SELECTION]
    deployments = [deployment.describe(spec.name, parameters | dask, selection, on_degraded=arguments.reselect)]
    deployments += (
        deployment.describe(spec.name, parameters, each, flow)
        for flow, each in schedules.items()
        if flow != names.SELECTION
    )
    with ExitStack() as resources:
        pages = _publish(resources, history, *arguments.reports) if arguments.reports else None

        def on_ready() -> None:
            _link_form(history)
            say(f"Serving {spec.name}; its runs go to {history.place}. Ctrl-C stops it.", "bold")
            say(f"Deployed: {', '.join(f'{flow}{_when(each)}' for flow, each in schedules.items())}.")
            if pages:
                say(f"Reports: {pages}")
                if not spec.report.base_url:
                    say("For notifications to link to them, give their address as `report.base_url` in the spec.")

        deployment.serve(deployments, inbox, arguments.poll.total_seconds() if arguments.poll else None, on_ready)
    return Status.DONE


def _publish(resources: ExitStack, history: "History", host: str, port: int) -> str:
    from prefect.settings import get_current_settings

    from prefect_parsimony.flows.cluster import is_loopback
    from prefect_parsimony.flows.report_server import publishing

    secret = get_current_settings().api.auth_string
    credentials = secret.get_secret_value() if secret else None
    pages = resources.enter_context(publishing(history.place.parent, host, port, credentials))
    if not (credentials or is_loopback(pages)):
        complain(f"PREFECT_API_AUTH_STRING is not set, so whoever can reach {pages} can read the reports.")
    return pages


def _link_form(history: "History") -> None:
    """What already waits gets its link now, and not only with the next run."""
    from prefect_parsimony.cli.acts import turn
    from prefect_parsimony.flows.review_form import find_form
    from prefect_parsimony.production.history.links import form_of
    from prefect_parsimony.reports.index import refresh_index

    earlier = form_of(history.place)
    if history.has_begun() and find_form(history) != earlier:
        with turn(history):
            for fault in refresh_index(history):
                complain(fault)


def _when(schedule: "Schedule | None") -> str:
    return "" if schedule is None else f" at {schedule.cron}" if schedule.cron else f" every {schedule.interval}"


def _cron_or_span(option: str, text: str | None, zone: str) -> "Schedule | None":
    try:
        interval = None if text is None else span(text)
    except argparse.ArgumentTypeError:
        return _schedule(option, text, None, zone)
    return _schedule(option, None, interval, zone)


def _schedule(option: str, cron: str | None, interval: timedelta | None, zone: str) -> "Schedule | None":
    from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
    from prefect.schedules import Schedule
    from pydantic import ValidationError

    try:
        if cron is not None:
            CronSchedule(cron=cron, timezone=zone)
        elif interval:
            IntervalSchedule(interval=interval, timezone=zone)
        else:
            return None
    except ValidationError as error:
        if error.errors()[0]["loc"] != ("cron",):
            raise ParsimonyError("--timezone is not valid: it takes a name such as Europe/Paris.") from None
        other = "" if option == "--cron" else ", or a span of time such as 12h"
        raise ParsimonyError(f"{option} is not valid: it takes five fields such as '0 6 1 * *'{other}.") from None
    return Schedule(cron=cron, interval=interval, timezone=zone)
