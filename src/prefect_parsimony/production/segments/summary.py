"""The one record of a run under `by`, from the records of its segments."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from prefect_parsimony.production.models.segmented import changes
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.traces import Trace
from prefect_parsimony.production.storage.packing import Packed, record_among
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.record.basics import Finding, Statement
from prefect_parsimony.schema.record.data import Response, Rows
from prefect_parsimony.schema.record.planning import Planning
from prefect_parsimony.schema.record.segments import Segment, Segments
from prefect_parsimony.schema.segment_names import natural_order

UNUSABLE, CRASH = "segment-failed.unusable", "segment-failed.crash"
_NO_BETTER = {"no-better-than-constant", "no-better-than-last-value"}


@dataclass(frozen=True, eq=False)
class Outcome:
    entry: Segment
    files: Packed
    """The record, and any models to serve or to approve."""
    run: str
    model: StoredModel | None = None
    """For `fit`, whose model need not be one that can be stored."""
    trace: Trace | None = None


def in_brief(label: str, record: Record, shared: Collection[Finding] = ()) -> Segment:
    """`shared` are the whole table's findings, which the summary gives once."""
    if record.status == "refused":
        broken = [found for found in record.findings if found.level == "refusal"]
        broken.sort(key=lambda found: found.code == "no-candidate")  # which only follows from the others
        return Segment(
            label=label,
            status="crashed" if broken[0].key == CRASH else "refused",
            rows=record.rows.read,
            causes=list(dict.fromkeys(found.code for found in broken)),
            cause=Statement(key=broken[0].key, message=broken[0].message, facts=broken[0].facts),
        )
    warnings = [found.code for found in record.findings if found.level == "warning" and found not in shared]
    loss, error, baseline = _error_of(record)
    entry = Segment(
        label=label,
        status="selected",
        rows=record.rows.used,
        chosen=record.chosen,
        verdict=record.verdict,
        loss=loss,
        error=error,
        baseline=baseline,
        no_better=not _NO_BETTER.isdisjoint(warnings) or _is_level(record, error, baseline),
        warnings=list(dict.fromkeys(warnings)),
    )
    if (incumbent := record.incumbent) is None:
        return entry
    return entry.model_copy(
        update={
            "action": incumbent.action,
            "serving": incumbent.serving,
            "version": incumbent.serving_version,
            "pending": incumbent.pending,
            "cause": next(iter(incumbent.holds), None),
            "drifted": [drift.column for drift in incumbent.drift if drift.drifted],
        }
    )


def idle_entries(split: Split, statuses: Mapping[str, Literal["closed", "new"]]) -> list[Segment]:
    return [Segment(label=label, status=status, rows=len(split.rows[label])) for label, status in statuses.items()]


def _is_level(record: Record, error: float | None, baseline: float | None) -> bool:
    """An error from the rows that chose the model flatters it, so it must lead by its standard error."""
    if error is None or baseline is None:
        return False
    cv = None if record.estimate or record.forecast else record.candidate(str(record.chosen)).cv
    return error + (cv.se if cv else 0.0) >= baseline


def _error_of(record: Record) -> tuple[str | None, float | None, float | None]:
    """The name of a loss, the model's, and the best baseline's on the same rows."""
    if forecast := record.forecast:
        misses = forecast.misses
        naive = [miss for miss in (misses.last_value, misses.last_season) if miss is not None]
        return "absolute_error", misses.model, min(naive)
    if record.cv is None:
        return None, None, None
    if estimate := record.estimate:
        own, baselines = estimate.mean, [estimate.constant, estimate.last_value]
    elif cv := record.candidate(str(record.chosen)).cv:
        own, baselines = cv.mean, [record.cv.constant]
    else:
        return None, None, None
    return record.cv.loss, own, min((score.mean for score in baselines if score), default=None)


def summarise(
    split: Split,
    run: Run,
    outcomes: Sequence[Outcome],
    others: Sequence[Segment],
    planning: Planning | None,
    previous: str | None = None,
    key: str | None = None,
) -> Record:
    """`others` describe the segments that were not worked on, and the failed ones that keep an earlier model.

    It is a refusal if every segment failed, and raises `SpecError` if the spec suits none for one and the same reason.
    """
    spec, records = split.spec, partial(record_among, {outcome.entry.label: outcome.files for outcome in outcomes})
    by_label = {entry.label: entry for entry in [*(outcome.entry for outcome in outcomes), *others]}
    entries = [by_label[label] for label in sorted(by_label, key=natural_order)]
    sound = [entry for entry in entries if entry.status in ("selected", "unchanged")]
    causes = [entry.cause for entry in entries if entry.failed and entry.cause]
    if not sound and causes[0].key == UNUSABLE and all(cause == causes[0] for cause in causes):
        raise SpecError(str(causes[0].facts["cause"]))
    segments = Segments(
        by=split.by, entries=entries, unlabelled=split.unlabelled, previous_run=previous, key=key, planning=planning
    )
    findings = [*_findings(split.by, entries, bool(sound)), *changes(segments), *split.findings]
    findings = checks.worst_first(findings)
    response = Response(name=spec.response, kind="number")
    if first := next((entry for entry in sound if entry.status == "selected"), None):
        response = records(first.label).response.model_copy(update={"mean": None, "shares": []})
    chosen = statement("verdict.by_segment", count=len(sound), total=len(split.rows), column=split.by)
    used = sum(entry.rows for entry in sound)
    checked = checks.states(findings, {"segment-failed"})
    return Record(
        status="selected" if sound else "refused",
        name=spec.name,
        run=run,
        verdict="by_segment" if sound else "refused",
        summary=chosen if sound else checks.refusal(findings),
        findings=findings,
        checks=[check for check in checked if check.state != "not_run"],  # the others are made in each segment
        rows=Rows(read=len(split.table.frame), used=used, lost=split.lost, skipped=split.table.skipped),
        response=response,
        data=split.table.source,
        segments=segments.with_records(records),
        spec=spec.for_record(),
        spec_fingerprint=spec.fingerprint(),
    )


def _findings(by: str, entries: Sequence[Segment], any_sound: bool) -> Iterator[Finding]:
    if failed := [entry for entry in entries if entry.failed]:
        codes = listing(code for code, _ in Counter(code for entry in failed for code in entry.causes).most_common())
        if any_sound:
            yield finding("warning", "segment-failed", column=by, count=len(failed), labels=_named(failed), codes=codes)
        else:
            yield finding("refusal", "segment-failed.all", column=by, count=len(failed), codes=codes)
    if absent := [entry for entry in entries if entry.status == "absent"]:
        yield finding("warning", "segment-failed.absent", column=by, count=len(absent), labels=_named(absent))
    if weak := [entry for entry in entries if entry.no_better]:
        yield finding("warning", "no-better-than-constant.segments", column=by, count=len(weak), labels=_named(weak))


def _named(entries: Sequence[Segment]) -> str:
    return listing(entry.label for entry in entries)
