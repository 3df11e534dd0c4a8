"""The events of a run under `by`: one of each kind, which counts the segments that it is about.

A label is a cell of the data, so the server gets each segment's id in its place.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.schema.segment_names import id_of

_MOST_IDS = 100


def about(by: str, key: str | None, versions: Mapping[str, str | None]) -> dict[str, Any]:
    """`versions` are of the models in force in the segments that the event is about."""
    named = list(versions)[:_MOST_IDS]
    ids = [id_of(label, key) for label in named]
    return {"by": by, "count": len(versions), "segments": ids, "versions": [versions[label] for label in named]}


def outcomes(record: Record) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The last word of each event's name, its message and its facts."""
    assert record.segments is not None
    by, key, entries = record.segments.by, record.segments.key, record.segments.entries
    whole, waiting = {"version": record.segments.version}, proposal_of(record.run.id)

    def told(kind: str, some: list[Segment], what: str, **facts: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
        if some:
            message = f"{len(some):,} of the {len(entries):,} segments of {by} {what}."
            yield kind, message, about(by, key, {entry.label: entry.version for entry in some}) | whole | facts

    held = [entry for entry in entries if entry.action == "hold"]
    healthy = [entry for entry in entries if entry.status == "selected" and entry.action != "hold"]
    failed, drifted = [entry for entry in entries if entry.failed], [entry for entry in entries if entry.drifted]
    codes = sorted({code for entry in failed for code in entry.causes})
    columns = sorted({column for entry in drifted for column in entry.drifted})
    tally = record.segments.tally()
    rest = f"held: {tally.held:,}; failed: {tally.failed:,}; no longer in the data: {tally.absent:,}"
    yield from told("selected", healthy, f"selected a model ({rest})")
    holds = sorted({entry.cause.key for entry in held if entry.cause})
    yield from told("held", held, f"are held, and keep their models as they were ({listing(holds)})", codes=holds)
    yield from told("refused", failed, f"failed, and keep any earlier model ({listing(codes)})", codes=codes)
    renewed = [entry for entry in entries if entry.version == record.run.id]
    yield from told("deployed", renewed, f"have the version {record.run.id} in force", cause="run")
    yield from told("replaced", [entry for entry in entries if entry.action == "replace"], "changed their model")
    proposed = [entry for entry in entries if entry.pending]
    yield from told("pending", proposed, "have a model that waits for approval", pending_version=waiting)
    yield from told("drift", drifted, f"drifted, in {listing(columns)}", columns=columns)
