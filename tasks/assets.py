"""The data and the model in force, as Prefect assets."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from prefect import Task
from prefect.assets import Asset, AssetProperties, add_asset_metadata, materialize
from prefect.cache_policies import NO_CACHE

from prefect_parsimony.production.history import History, Provenance
from prefect_parsimony.runtime.blocks import without_block
from prefect_parsimony.schema.record import Record

TOOL = "prefect-parsimony"


def asset_key(location: str) -> str | None:
    """A path or URL as Prefect's integrations name it. None if Prefect would not take it."""
    scheme, found, rest = without_block(location).partition("://")
    if not found:
        scheme, rest = "file", Path(location).as_posix()
    key = f"{scheme.partition('+')[0].lower()}://{rest}"
    # Prefect bars the percent sign, and most of what it would stand for.
    key = "".join(each if each.isalnum() else quote(each, safe=":/*=@+,()").replace("%", "~") for each in key)
    try:
        return Asset(key=key).key
    except ValueError:
        return None


def declaration(record: Record, history: History, provenance: Provenance) -> Task[..., None] | None:
    """The task that says that the run has renewed the model in force, and from which data."""
    if (key := asset_key(history.place.location)) is None:
        return None
    model = Asset(key=key, properties=AssetProperties(name=record.name, description="The model in force."))
    sources: list[Any] = []
    if record.data and record.data.format != "dataframe":
        location = provenance.source or record.data.location
        if "://" not in location:
            location = str(Path(provenance.folder, Path(location).expanduser()).resolve())
        # The data are someone else's asset, and any properties given here would overwrite theirs.
        sources = list(filter(None, [asset_key(location)]))

    def declare() -> None:
        facts: dict[str, Any] = {"run": record.run.id, "rows": record.rows.used, "version": record.model_version}
        if record.incumbent:
            facts |= {"serving": record.incumbent.serving, "action": record.incumbent.action}
        if record.segments:
            facts |= record.segments.tally().model_dump(include={"by", "selected", "failed", "held", "serving"})
        add_asset_metadata(model, facts)

    options: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False, "retries": 0}
    return materialize(model, by=TOOL, name="declare", asset_deps=sources, **options)(declare)
