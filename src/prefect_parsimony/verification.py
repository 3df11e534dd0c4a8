"""Recompute a stored decision, and name whatever differs."""

import math
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from prefect_parsimony import stages
from prefect_parsimony.errors import DataError, Refused
from prefect_parsimony.history.run_folder import StoredRun
from prefect_parsimony.record import Record
from prefect_parsimony.selection import select
from prefect_parsimony.spec import Spec

TOLERANCE = 1e-6  # another processor or BLAS rounds differently
# The incumbent depends on the runs before. It and the rest of these are vouched for by the hashes alone.
NOT_REPLAYED: Any = {"run": True, "incumbent": True, "data": {"location", "format", "how", "columns"}}


def differences(run: StoredRun, data: pd.DataFrame | str | PathLike[str] | None = None) -> list[str]:
    """A sentence for each way in which the folder, the data or the decision is not what the run recorded."""
    if faults := run.faults():
        return faults
    stored = run.record()
    if stored.spec is None or stored.data is None:
        raise DataError("The files are as the run wrote them, but it read no table, so there is nothing to recompute.")
    if data is None and stored.data.format == "dataframe":
        raise DataError("The run was given a DataFrame. Save it as a file, and name that with --data.")
    replayed = _replay(
        Spec.load(stored.spec, Path(run.origin.folder)), run.origin.source if data is None else data, stored
    )
    if isinstance(replayed, str):
        return [replayed]
    same_format = replayed.data is not None and replayed.data.format == stored.data.format
    left_out = NOT_REPLAYED if same_format else NOT_REPLAYED | {"checks": True}  # some checks are for text files alone
    before, after = (record.model_dump(mode="json", exclude=left_out) for record in (stored, replayed))
    for values in (before, after):  # by code, so that a check added by a later version contradicts nothing
        values["checks"] = {check["code"]: check["state"] for check in values.get("checks", [])}
    found = list(_compare(before, after, ""))
    upgrades = [
        f"{package} {version} is now {replayed.run.versions.get(package)}"
        for package, version in stored.run.versions.items()
        if version != replayed.run.versions.get(package)
    ]
    return [*found, f"Versions have changed: {', '.join(upgrades)}."] if found and upgrades else found


def _replay(spec: Spec, data: Any, stored: Record) -> Record | str:
    assert stored.data is not None
    table = stages.read(spec, data)
    if table.source.fingerprint != stored.data.fingerprint:
        return (
            f"The data has changed: {table.source.location} has {len(table.frame):,} rows and the fingerprint "
            f"{table.source.fingerprint:.12}, and the run read {stored.rows.read:,} with {stored.data.fingerprint:.12}."
        )
    try:
        return select(spec, data=data)
    except Refused as refusal:
        return refusal.record


def _compare(before: Any, after: Any, path: str) -> Iterator[str]:
    """Keys that only the new record has come from a later version, and contradict nothing."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in before.items():
            yield from _compare(value, after.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield f"{path} has {len(before)} entries in the record, and {len(after)} when recomputed."
            return
        for position, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from _compare(old, new, f"{path}[{old.get('name', position) if isinstance(old, dict) else position}]")
    elif not _agree(before, after):
        yield f"{path} is {before!r:.200} in the record, and {after!r:.200} when recomputed."


def _agree(before: Any, after: Any) -> bool:
    if isinstance(before, float) and isinstance(after, float):
        return math.isclose(before, after, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2)
    return bool(before == after)
