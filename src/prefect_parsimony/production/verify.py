"""Recompute a stored decision and its models, and name whatever differs."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.reading import Table, as_recorded
from prefect_parsimony.production.fitting.refitting import refit
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.jobs import in_threads, selection_for
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.challenge import find
from prefect_parsimony.production.segments.selecting import failure, selection_of
from prefect_parsimony.production.segments.splitting import split
from prefect_parsimony.production.segments.summary import in_brief
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema.errors import DataError, Refused
from prefect_parsimony.schema.record import FORMAT_VERSION, Record, Run
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.procedure import Data, read
from prefect_parsimony.selection.study import Study

TOLERANCE = 1e-6  # another processor or BLAS rounds differently
# The incumbent depends on the runs before. It and the rest of these are vouched for by the hashes alone.
_NOT_RECOMPUTED: Any = {
    **dict.fromkeys(("format_version", "run", "incumbent"), True),
    "data": {"location", "format", "how", "columns"},
}
# What a later version may word or judge differently from the same numbers.
_JUDGED = re.compile(
    r"(verdict|summary|findings|checks|importance|budget|steps\.choice\.rivals|steps\.bic\.weight)\b"
    r"|candidates\[.*\]\.(reason|padding_of)\b|candidates\[.*\]\.(bic_)?weight is .* and None when"
    r"|confidence_set\.(members|p_values)\b|holdout\.caveat\b|explanation\.drivers\.columns\[\d+\]\.effect\b"
    r"|explanation\.accuracy\.(bands|total|segments|ranking\.constant_wrong)\b"
)
# Differences of losses carry the rounding of the losses themselves, however small they are.
_OF_LOSSES = re.compile(r"\b(gap|gain)\b|\b(cv|estimate|constant)\.se$|^steps\.(one|paired)_se\b")
_MODEL_FIELDS = {"identity", "job", "kinds", "ranges", "terms", "levels", "coefficients"}


@dataclass(frozen=True)
class Verification:
    faults: list[str]
    """A sentence for each way in which the folder, the data, the decision or a model is not what the run recorded."""
    remarks: list[str] = field(default_factory=list)
    """For a run of an earlier version, what this version words or judges differently."""


def verify(run: StoredRun, data: Data = None, segments: Collection[str] = ()) -> Verification:
    """Under `by`, `segments` limits the recomputing to those."""
    if faults := run.faults():
        return Verification(faults)
    stored = run.record()
    if stored.spec is None or stored.data is None:
        raise DataError("The files are as the run wrote them, but it read no table, so there is nothing to recompute.")
    if data is None and stored.data.format == "dataframe":
        raise DataError("The run was given a DataFrame. Save it as a file, and name that with --data.")
    spec, data = Spec.load(stored.spec, Path(run.provenance.folder)), run.provenance.source if data is None else data
    if segments and not stored.segments:
        raise DataError("The run has no segments, so leave --segment out.")
    with as_recorded(stored.format_version, stored.data.how):
        return _recompute(run, stored, spec, data, read(spec, data), segments)


def _recompute(
    run: StoredRun, stored: Record, spec: Spec, data: Data, table: Table, only: Collection[str]
) -> Verification:
    assert stored.data is not None
    if table.source.fingerprint != stored.data.fingerprint:
        changed = (
            f"The data has changed: {table.source.location} has {len(table.frame):,} rows and the fingerprint "
            f"{table.source.fingerprint:.12}, and the run read {stored.rows.read:,} with {stored.data.fingerprint:.12}."
        )
        if stored.format_version < FORMAT_VERSION:
            changed += " If the source is as it was, this version reads it differently, as the changelog describes."
        return Verification([changed])
    if spec.by:
        found = _recompute_segments(run, stored, spec, table, only)
    else:
        try:
            study, _, recomputed = selection_for(spec, data, recorded=stored)
        except Refused as refusal:
            study, recomputed = None, refusal.record
        found = _compare_run(run, stored, recomputed, study)
    faults, versions = list(found.faults), Run.begin().versions
    upgrades = [
        f"{package} {version} is now {versions.get(package)}"
        for package, version in stored.run.versions.items()
        if version != versions.get(package)
    ]
    if faults and upgrades:
        faults.append(f"Versions have changed: {', '.join(upgrades)}.")
    return Verification(faults, found.remarks)


def _recompute_segments(
    run: StoredRun, stored: Record, spec: Spec, table: Table, only: Collection[str]
) -> Verification:
    """A kept model was carried over, and a crash need not come again, so their hashes alone vouch for those."""
    try:
        segments = split(spec, table)
    except Refused as refusal:
        return _compare_records(stored, refusal.record)
    if stored.segments is None:
        raise DataError(
            "The files are as the run wrote them. It was refused as a whole, by a schema or in a way that only an "
            "unattended run meets, so there is nothing to recompute."
        )
    entries, parts = {entry.label: entry for entry in stored.segments.entries}, run.segments()
    present = [label for label, entry in entries.items() if entry.status != "absent"]
    with_files = {label for label, entry in entries.items() if entry.serving or entry.status not in ("closed", "new")}
    if present != list(segments.rows) or parts.keys() != with_files:
        return Verification([f"The run's segments are not those of {spec.by} in the data."])
    asked = [stored.segments.label(label) for label in only] or present
    labels = [label for label in asked if entries[label].status in ("selected", "refused")]

    def recompute(_: object, label: str) -> Verification:
        own, rows = parts[label].described, segments.table_of(label)
        record = own.record()
        try:
            study, _, recomputed = selection_of(segments, rows, stored.run)
        except Exception as error:
            study, recomputed = None, failure(segments, rows, stored.run, error)
        found = _compare_run(own, record, recomputed, study)
        brief = in_brief(label, record, segments.findings)
        left_out = {"serving", "version"} if brief.failed else set()
        summary = _compare(entries[label].model_dump(exclude=left_out), brief.model_dump(), "summary")
        return Verification([*found.faults, *summary], found.remarks)

    with in_threads() as runner:
        shared: Any = None
        (results,) = runner.map(f"Recomputing {len(labels):,} segments", shared, (recompute, labels))
    named = list(zip(labels, results, strict=True))
    return Verification(
        [f"{spec.by} {label}: {line}" for label, found in named for line in found.faults],
        [f"{spec.by} {label}: {line}" for label, found in named for line in found.remarks],
    )


def _compare_run(run: StoredRun, stored: Record, recomputed: Record, study: Study | None) -> Verification:
    found = _compare_records(stored, recomputed)
    return Verification([*found.faults, *(_compare_models(run, stored, study) if study else ())], found.remarks)


def _compare_records(stored: Record, recomputed: Record) -> Verification:
    left_out = dict(_NOT_RECOMPUTED)
    if not (stored.data and recomputed.data and recomputed.data.format == stored.data.format):
        left_out["checks"] = True  # some checks are for text files alone
    before, after = (
        record.model_dump(mode="json", exclude=left_out, exclude_unset=record is stored)
        for record in (stored, recomputed)
    )
    for values in (before, after):  # by code, so that a check added by a later version contradicts nothing
        values["checks"] = {check["code"]: check["state"] for check in values.get("checks", [])}
    losses = [abs(each.cv.mean) for each in stored.candidates if each.cv and each.name == stored.chosen]
    found = list(_compare(before, after, "", max(losses, default=0.0)))
    versions = [(each.format_version, each.run.versions.get("prefect-parsimony")) for each in (stored, recomputed)]
    if versions[0] == versions[1]:
        return Verification(found)
    remarks = [line for line in found if _JUDGED.match(line)]
    return Verification([line for line in found if line not in remarks], remarks)


def _compare_models(run: StoredRun, record: Record, study: Study) -> Iterator[str]:
    """Each model that the run fitted, against the same candidate fitted again."""
    if (incumbent := record.incumbent) is None:
        return
    serving = run.model("serving") if incumbent.serving else None
    if serving and (serving.name, serving.identity) != (incumbent.serving, incumbent.serving_identity):
        yield f"serving/ holds {serving.name}, and the record says {incumbent.serving}."
    models = {"serving": serving} if serving and not incumbent.carries_over else {}
    if incumbent.pending:
        models["pending"] = run.model("pending")
    for role, model in models.items():
        yield from (f"{role}/: {line}" for line in _compare_model(model, study))


def _compare_model(stored: StoredModel, study: Study) -> Iterator[str]:
    if (pool := find(study, stored.document.model())) is None:
        yield f"{stored.name} is no candidate of the spec."
        return
    with one_blas_thread():
        refitted = refit(study, pool.model(0), stored.name)
    was, now = (each.document.model_dump(mode="json", include=_MODEL_FIELDS) for each in (stored, refitted))
    yield from _compare(was, now, "")
    if stored.fault:
        yield stored.fault
    elif stored.can_predict and refitted.can_predict:
        before, after = (_predictions(each, study) for each in (stored, refitted))
        close = np.isclose(before, after, rtol=TOLERANCE, atol=TOLERANCE * np.nanstd(after), equal_nan=True)
        if count := int((~close.reshape(len(after), -1).all(axis=1)).sum()):  # classes have a column each
            yield f"its predictions differ from those of the model fitted again in {count:,} of {len(after):,} rows."


def _predictions(model: StoredModel, study: Study) -> Floats:
    """Of the usable rows. A model of the series has none before its origin, so its last rows are moved beyond it."""
    rows = model.sample_of(study.frame).take(study.complete.rows)
    if model.forecaster and model.fitted and model.fitted.has_memory:
        rows = model.forecaster.moved_ahead(rows)
    return model.values(rows)


def _compare(before: Any, after: Any, path: str, loss: float = 0.0) -> Iterator[str]:
    """Keys that only the new record has come from a later version, and contradict nothing.

    `loss` is the size of the run's losses.
    """
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in before.items():
            yield from _compare(value, after.get(key), f"{path}.{key}".lstrip("."), loss)
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield f"{path} has {len(before)} entries in the record, and {len(after)} when recomputed."
            return
        for position, (old, new) in enumerate(zip(before, after, strict=True)):
            name = old.get("name", position) if isinstance(old, dict) else position
            yield from _compare(old, new, f"{path}[{name}]", loss)
    elif not _agree(before, after, loss if _OF_LOSSES.search(path) else 0.0):
        yield f"{path} is {before!r:.200} in the record, and {after!r:.200} when recomputed."


def _agree(before: Any, after: Any, size: float) -> bool:
    if isinstance(before, float) and isinstance(after, float):
        return math.isclose(before, after, rel_tol=TOLERANCE, abs_tol=TOLERANCE * max(TOLERANCE, size))
    return bool(before == after)
