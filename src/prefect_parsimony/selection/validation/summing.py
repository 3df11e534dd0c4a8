"""The table of a spec with `data.sum_by`."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.reading.fingerprint import fingerprint
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.times.sums import sum_by
from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.request import factors_of, names_in


def summed(spec: Spec, log: Table) -> Table:
    """A log that lacks a column or has stray cells stays as it is, for the red lines to refuse it in their words."""
    time, response, unit = str(spec.data.time), spec.response, spec.data.sum_by
    if not unit or log.strays.keys() & {time, response} or not set(spec.roles.values()) <= set(log.frame):
        return log
    keys = [name for name in (spec.by, spec.data.group) if name]
    kept = [name for name in log.frame if name in (time, response, *keys, *spec.hierarchy)]
    if others := [name for name in (*names_in(factors_of(spec)), *spec.data.checked_columns) if name not in kept]:
        raise SpecError(f"data.sum_by: the sums of a {unit} have no value of {listing(others)}. Take it out.")
    frame = log.frame[kept]
    if frame[time].dtype.kind != "M" or frame[response].dtype.kind != "f":
        raise DataError(f"data.sum_by needs dates in {time} and numbers in {response}.")
    usable = frame[time].notna() & np.isfinite(frame[response])
    lost = int((~usable).sum())
    if not usable.any() or lost > spec.data.max_dropped * len(frame):
        raise DataError(
            f"{lost:,} of {len(frame):,} rows lack {time} or {response}, so the sums would be too low. Fill them in, "
            "or raise `data.max_dropped`."
        )
    zone = next(column.how.get("timezone") for column in log.source.columns if column.name == time)
    sums, partial = sum_by(frame[usable], unit, time, response, keys, zone)
    findings = [finding("note", "summed", read=len(frame), sums=len(sums), zeros=int((sums[response] == 0).sum()))]
    if lost:
        findings.append(finding("warning", "summed.unusable", count=lost, time=time, response=response))
    if partial:
        findings.append(finding("note", "summed.partial", times=listing(map(spell_time, partial))))
    columns = [
        each.model_copy(update={"missing": int(sums[each.name].isna().sum())})
        for each in log.source.columns
        if each.name in kept
    ]
    source = log.source.model_copy(update={"fingerprint": fingerprint(sums), "columns": columns})
    return replace(log, frame=sums, source=source, strays={}, findings=(*log.findings, *findings), unused=None)
