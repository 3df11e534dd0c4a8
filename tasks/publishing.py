"""The task that shows a decision in Prefect, as artifacts."""

import hashlib
import math
import re
from collections import Counter
from typing import Any
from urllib.parse import quote

from prefect.artifacts import create_markdown_artifact, create_table_artifact

from prefect_parsimony.production.history.links import Links
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.versions import named
from prefect_parsimony.tasks.decorator import stage_task
from prefect_parsimony.tasks.privacy import outline


@stage_task
def publish(record: Record, location: str | None = None, links: Links | None = None) -> None:
    """Publish the verdict and the leading candidates as artifacts. `location` is the run folder, if there is one."""
    key = artifact_key(record.name)
    create_markdown_artifact(_verdict(record, location, links or Links()), key=f"{key}-verdict")
    if record.segments:  # by model, since a label is a cell of the data
        choices = Counter(entry.chosen for entry in record.segments.entries if entry.chosen).most_common(20)
        if rows := [{"chosen": _as_text(name), "segments": count} for name, count in choices]:
            create_table_artifact(rows, key=f"{key}-candidates")
    if record.candidates:
        create_table_artifact([_row(record, entry) for entry in leaders(record, 20)], key=f"{key}-candidates")


def leaders(record: Record, most: int) -> list[Candidate]:
    """The chosen candidate, then the others by the loss that the rules compared or, without one, by their delta."""

    def rank(entry: Candidate) -> tuple[bool, bool, float, float]:
        loss = entry.compared.mean if entry.compared else math.inf
        delta = math.inf if entry.delta is None else entry.delta
        return entry.name != record.chosen, entry.status == "failed", loss, delta

    return sorted(record.candidates, key=rank)[:most]


def hold_message(record: Record) -> str:
    if record.segments:
        tally = record.segments.tally()
        return f"{tally.held:,} of the {tally.total:,} segments of {tally.by} are held: their models stay as they were."
    incumbent = record.incumbent
    assert incumbent is not None
    reasons = " ".join(hold.message for hold in incumbent.holds)
    if incumbent.serving is None:
        return f"The run is held: no model is in force until one is approved. {reasons}"
    return f"The run is held: {named(incumbent.serving, incumbent.serving_version)} stays in force as it was. {reasons}"


def artifact_key(name: str) -> str:
    """Prefect takes lowercase letters, digits and dashes. A name that needs changing gets a hash, to stay distinct."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return slug if slug == name else f"{slug}-{hashlib.sha256(name.encode()).hexdigest()[:6]}".lstrip("-")


def _verdict(record: Record, location: str | None, links: Links) -> str:
    paragraphs = [record.summary.message]
    facts = [f"Rows used: {record.rows.used:,} of {record.rows.read:,}"]
    if record.is_held:
        paragraphs.insert(0, hold_message(record))
    if incumbent := record.incumbent:
        if not record.is_held:
            facts.append(f"Serving: {named(incumbent.serving, incumbent.serving_version)}. {incumbent.reason.message}")
        if incumbent.stand_in:
            paragraphs.append(incumbent.stand_in.message)
        if incumbent.pending:
            facts.append(f"{named(incumbent.pending, incumbent.pending_version)} waits for approval.")
    for found in record.findings[:10]:
        if found.level != "note":
            facts.append(f"{found.level.capitalize()}: {outline(found, record)}")
    if location:
        facts.append(f"Run folder, with the full report: {location}")
    bullets = "\n".join(f"- {_as_text(fact)}" for fact in facts)
    targets = {"Read the report": links.report, "Approve or reject": links.review}
    anchors = " · ".join(f"[{words}]({quote(url, safe=':/?&=%[]')})" for words, url in targets.items() if url)
    return (
        "\n\n".join(filter(None, [f"# {_as_text(record.name)}", *map(_as_text, paragraphs), anchors, bullets])) + "\n"
    )


def _row(record: Record, candidate: Candidate) -> dict[str, Any]:
    return {
        "candidate": _as_text(candidate.name),
        "status": "chosen" if candidate.name == record.chosen else candidate.status,
        "k": candidate.k,
        "delta": candidate.delta,
        "weight": candidate.weight,
        "cv": candidate.compared and candidate.compared.mean,
        "cv se": candidate.cv and candidate.cv.se,
    }


def _as_text(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"[\\`*_\[\]<>&#|~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
