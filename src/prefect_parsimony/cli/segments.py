"""What the commands show of a spec with `by`."""

import shlex
from collections import Counter
from collections.abc import Sequence

from prefect_parsimony.cli.terminal import say, show_findings, show_table
from prefect_parsimony.history import Place
from prefect_parsimony.record import Record
from prefect_parsimony.record.messages import listing
from prefect_parsimony.record.segments import Segment
from prefect_parsimony.segments.names import option_for

SHOWN = 8


def show_segments(record: Record, folder: Place) -> None:
    assert record.segments is not None
    entries, run = record.segments.entries, shlex.quote(folder.location)
    choices = Counter(entry.chosen for entry in entries if entry.chosen)
    if choices:
        rows = [(listing([name]), f"{count:,}") for name, count in choices.most_common(SHOWN)]
        show_table(["chosen", "segments"], rows, ["segments"])
        say(f"... and {len(choices) - SHOWN:,} more.\n" if len(choices) > SHOWN else "")
    show_findings([finding for finding in record.findings if finding.level == "warning"], most=5)
    show_causes("Failed", [entry for entry in entries if entry.failed], "red")
    show_causes("Held", [entry for entry in entries if entry.action == "hold"], "yellow")
    if waiting := [entry.label for entry in entries if entry.pending]:
        say(f"Waiting for approval: {listing(waiting)}. Read each one's report, then put it in force or turn it down:")
        say(f"  parsimony report {run} {option_for(waiting[0])} --out DIR")
        for command in ("approve", "reject"):
            say(f'  parsimony {command} {run} {option_for(waiting[0])} --reason "..."')


def show_causes(state: str, entries: Sequence[Segment], style: str) -> None:
    about: dict[str, list[str]] = {}
    for entry in entries:
        about.setdefault(entry.cause.message if entry.cause else "", []).append(entry.label)
    for cause, labels in list(about.items())[:SHOWN]:
        say(f"{state}: {listing(labels)}. {cause}", style)
    if rest := sum(map(len, list(about.values())[SHOWN:])):
        say(f"... and {rest:,} more.")
