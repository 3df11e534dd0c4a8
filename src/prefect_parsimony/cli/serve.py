"""`parsimony serve`: keep a spec running on a schedule, on events and on new files."""

import argparse
import math
import re
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command, add_dask, add_out, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.schedules import Schedule

UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "serve", handle, "run a spec on a schedule, on events and on new files")
    add_spec(parser)
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--cron", metavar="FIELDS", help="run on a cron schedule, such as '0 6 1 * *'")
    when.add_argument(
        "--interval", metavar="SPAN", type=span, help="the time between runs: seconds, or as in 90m, 12h, 7d or 2w"
    )
    parser.add_argument(
        "--timezone",
        metavar="ZONE",
        default="UTC",
        help="the schedule's time zone, such as Europe/Paris (default: UTC)",
    )
    parser.add_argument("--watch", metavar="FOLDER", help="run on each file that arrives in this folder or URL")
    parser.add_argument("--stack", action="store_true", help="take all the watched folder's files as one table")
    poll = "the time between looks at the watched folder (default: 1s, and 60s for a URL)"
    parser.add_argument("--poll", metavar="SPAN", type=span, help=poll)
    settle = "how long a file must stay unchanged to count as complete (default: 10s)"
    parser.add_argument("--settle", metavar="SPAN", type=span, default=timedelta(seconds=10), help=settle)
    add_out(parser)
    add_dask(parser)


def span(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhdw]?)", text.strip())
    if not found or math.isclose(float(found[1]), 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a span of time such as 3600, 90m, 12h or 7d")
    return timedelta(seconds=float(found[1]) * UNITS[found[2]])


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(arguments.spec)
    if (arguments.stack or arguments.poll) and not arguments.watch:
        raise ParsimonyError("--stack and --poll apply to a watched folder. Name it with --watch.")

    from prefect_parsimony.flows import deployment, server
    from prefect_parsimony.flows.arrivals import Inbox, StackedInbox
    from prefect_parsimony.flows.cluster import check_cluster
    from prefect_parsimony.production.history import History, Place

    schedule = _schedule(arguments)
    given = {"spec": arguments.spec, "out": arguments.out}
    parameters = {name: deployment.storable(location) for name, location in given.items()}
    history, inbox = History.of(spec.name, arguments.out), None
    if arguments.watch:
        folder = Place.at(deployment.storable(arguments.watch))
        folder.require_folder()
        kind = StackedInbox if arguments.stack else Inbox
        inbox = kind(folder, history, arguments.settle.total_seconds())
    with server.connected() as client:
        if (
            schedule
            and schedule.interval
            and (anchor := deployment.earlier_anchor(client, spec.name, schedule.interval))
        ):
            schedule = replace(schedule, anchor_date=anchor, active=True)
        if arguments.dask:
            check_cluster(arguments.dask)
            parameters["dask"] = arguments.dask
    when = f" at {arguments.cron}" if arguments.cron else f" every {arguments.interval}" if schedule else ""
    ready = f"Serving {spec.name}{when}; its runs go to {history.place}. Ctrl-C stops it."
    poll = arguments.poll.total_seconds() if arguments.poll else None
    deployment.serve(deployment.describe(spec.name, parameters, schedule), inbox, poll, lambda: say(ready, "bold"))
    return Status.DONE


def _schedule(arguments: argparse.Namespace) -> "Schedule | None":
    from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
    from prefect.schedules import Schedule
    from pydantic import ValidationError

    try:
        if arguments.cron is not None:
            CronSchedule(cron=arguments.cron, timezone=arguments.timezone)
        elif arguments.interval:
            IntervalSchedule(interval=arguments.interval, timezone=arguments.timezone)
        else:
            return None
    except ValidationError as error:
        wrong = "--cron" if error.errors()[0]["loc"] == ("cron",) else "--timezone"
        example = "five fields such as '0 6 1 * *'" if wrong == "--cron" else "a name such as Europe/Paris"
        raise ParsimonyError(f"{wrong} is not valid: it takes {example}.") from None
    return Schedule(cron=arguments.cron, interval=arguments.interval, timezone=arguments.timezone)
