"""What a run ends on: a short table, the verdict and the report's path."""

import shlex
from itertools import compress

from prefect_parsimony.cli.segments import show_answers, show_segments
from prefect_parsimony.cli.terminal import say, show_findings, show_table
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.run_folder import HTML, PDF
from prefect_parsimony.reports.digits import number
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.production import Incumbent
from prefect_parsimony.schema.record.versions import named
from prefect_parsimony.tasks.publishing import hold_message, leaders

ROWS = 8


def show_result(record: Record, folder: Place) -> None:
    say()
    if record.segments:
        show_segments(record, folder)
    if record.chosen:
        _show_candidates(record)
        show_findings([finding for finding in record.findings if finding.level == "warning"], most=3)
    show_findings([finding for finding in record.findings if finding.level == "refusal"])
    say(record.summary.message, "bold")
    if record.incumbent:
        _show_model_in_force(record, record.incumbent, folder)
    say(f"Report: {folder / HTML}" + (f" (and {PDF})" if (folder / PDF).exists() else ""))


def _show_model_in_force(record: Record, incumbent: Incumbent, folder: Place) -> None:
    if incumbent.stand_in:
        say(incumbent.stand_in.message, "yellow")
    if record.is_held:
        say(hold_message(record), "bold yellow")
    else:
        why = "" if incumbent.action == "first" else f" {incumbent.reason.message}"
        say(f"Serving: {named(incumbent.serving, incumbent.serving_version)}.{why}")
    if incumbent.pending:
        waits = named(incumbent.pending, incumbent.pending_version)
        say(f"{waits} waits for approval. Read the report, then put it in force or turn it down:")
        show_answers(shlex.quote(folder.location), held=record.is_held)


def _show_candidates(record: Record) -> None:
    criterion = (record.criterion or "").upper().replace("CC", "Cc")
    loss = f"CV {record.cv.loss if record.cv else ''}"
    header = ["candidate", "k", f"delta {criterion}".strip(), "weight", loss, "SE", "optimism", ""]
    rows = [_row(record, entry) for entry in leaders(record, ROWS)]
    filled = [any(cell is not None for cell in column) for column in zip(*rows, strict=True)]
    show_table(list(compress(header, filled)), [list(compress(row, filled)) for row in rows], header[1:-1])
    total = record.search.candidates if record.search else len(record.candidates)
    if total > ROWS:
        say(f"... and {total - ROWS:,} more.")
    say("A search flatters what it finds, so the CV loss includes that optimism.\n" if filled[-2] else "")


def _row(record: Record, candidate: Candidate) -> list[object]:
    figures = [(candidate.delta, ".2f"), (candidate.weight, ".3f")]
    loss = candidate.compared
    cv = [number(loss.mean, digits=5), number(loss.se, digits=2)] if loss else [None, None]
    remark = {"failed": f"failed: {candidate.failure}", "cv_only": "CV only"}.get(candidate.status)
    if candidate.role and not candidate.failure:
        remark = candidate.role
    return [
        candidate.name if len(candidate.name) <= 100 else f"{candidate.name[:97]}...",
        candidate.k and round(candidate.k, 1),
        *(None if value is None else format(value, style) for value, style in figures),
        *cv,
        number(candidate.optimism, digits=2) if candidate.optimism else None,
        "chosen" if candidate.name == record.chosen else remark,
    ]
