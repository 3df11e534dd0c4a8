"""What the commands show of a spec with `by`."""

import shlex
from collections import Counter
from collections.abc import Sequence

from prefect_parsimony.cli.terminal import say, show_findings, show_table
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.run_folder import segment_report
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.record.versions import named, proposal_of
from prefect_parsimony.schema.segment_names import option_for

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
    if version := record.segments.version:
        models = f"the models of {record.segments.tally().serving:,} segments"
        say(f"Serving: {named(models, version)}.")
    if waiting := [entry for entry in entries if entry.pending]:
        labels, first = listing(entry.label for entry in waiting), option_for(waiting[0].label, record.segments.key)
        say(f"Waiting for approval: {named(labels, proposal_of(record.run.id))}.")
        say("The summary links to each one's report. Read it, then put the model in force or turn it down:")
        say(f"  {folder / segment_report(waiting[0].label, record.segments.key)}")
        show_answers(f"{run} {first}", held=waiting[0].action == "hold")


def show_answers(which: str, *, held: bool) -> None:
    """The commands that answer a proposal."""
    say(f'  parsimony approve {which}{" --override-hold" if held else ""} --reason "..."')
    say(f'  parsimony reject {which} --reason "..."')


def show_causes(state: str, entries: Sequence[Segment], style: str) -> None:
    about: dict[str, list[str]] = {}
    for entry in entries:
        about.setdefault(entry.cause.message if entry.cause else "", []).append(entry.label)
    for cause, labels in list(about.items())[:SHOWN]:
        say(f"{state}: {listing(labels)}. {cause}", style)
    if rest := sum(map(len, list(about.values())[SHOWN:])):
        say(f"... and {rest:,} more.")
