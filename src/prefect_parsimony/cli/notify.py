"""`parsimony notify`: set up the automations that report on runs."""

import argparse
import os
import re

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.schema.errors import ParsimonyError

KINDS = (
    "selected",
    "replaced",
    "pending",
    "rejected",
    "held",
    "refused",
    "drift",
    "batch.held",
    "degraded",
    "failed",
    "crashed",
)


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "notify", handle, "have the Prefect server send a notification on each outcome")
    parser.add_argument(
        "spec", metavar="SPEC", nargs="?", help="the YAML file of the spec to notify on (default: every spec)"
    )
    channel = parser.add_mutually_exclusive_group(required=True)
    channel.add_argument("--block", metavar="TYPE/NAME", help="a saved notification block, such as slack-webhook/team")
    channel.add_argument("--webhook-env", metavar="VARIABLE", help="an environment variable that holds a webhook's URL")
    outcomes = "the outcomes to notify on (default: all but `deployed`, which only repeats the others, and `scored`)"
    parser.add_argument("--on", nargs="+", choices=(*KINDS, "deployed", "scored"), default=KINDS, help=outcomes)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    name = Spec.load(arguments.spec).name if arguments.spec else None
    url = os.environ.get(arguments.webhook_env or "", "")
    if not arguments.block and not url.startswith(("http://", "https://")):
        raise ParsimonyError("--webhook-env takes the name of an environment variable that holds an http(s) URL.")

    from prefect_parsimony.flows import notification, server

    with server.connected() as client:
        block = arguments.block or notification.webhook_block(url, _block_name(arguments.webhook_env))
        automation = notification.notify(client, block, arguments.on, name)
    say(f"The automation {automation!r} notifies on {', '.join(arguments.on)}.")
    return Status.DONE


def _block_name(variable: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", f"parsimony-{variable.lower()}")
