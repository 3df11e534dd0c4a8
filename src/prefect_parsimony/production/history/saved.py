"""A model saved by itself: its files and its record in one folder."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from prefect_parsimony.production.history.documents import NameInFolder, decode, digests, encode
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import DECISION, SEGMENTS
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import FORMAT_VERSION, Record
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.schema.segment_names import id_of, label_among

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel
    from prefect_parsimony.production.segments.model import SegmentedModel

CONTENTS = "saved.json"


class Contents(Part):
    """It is written last, so that a save that was cut short is never taken for a model."""

    format_version: int = FORMAT_VERSION
    files: dict[NameInFolder, str]
    """The SHA-256 of each."""
    segments: dict[str, dict[NameInFolder, str]] = {}
    """The same for each segment's folder, by label."""
    version: str | None = None
    segment_versions: dict[str, str] = {}
    segment_key: str | None = None
    """These three are given from format 3 on."""


def is_saved(place: Place) -> bool:
    return (place / CONTENTS).exists()


def save(model: "StoredModel", location: str | PathLike[str]) -> None:
    """A model that was saved there before is replaced. Nothing else ever is."""
    _write_model(_free(location), model)


def save_segments(model: "SegmentedModel", location: str | PathLike[str]) -> None:
    """Each segment's model is saved by itself, in a folder of its own."""
    place = _free(location)
    if unfit := [label for label in model.labels if not model.segment(label).can_predict]:
        raise DataError(f"The models for {model.by} {listing(unfit)} cannot be stored.")
    key = model.record.segments.key if model.record.segments else None
    segments = {label: _write_model(_folder_of(label, key, place), model.segment(label)) for label in model.labels}
    versions = {label: model.segment(label).version for label in model.labels}
    _write(place, {DECISION: encode(model.record)}, segments=segments, segment_versions=versions, segment_key=key)


def load(place: Place) -> "StoredModel | SegmentedModel":
    from prefect_parsimony.production.segments.model import SegmentedModel

    contents = decode(Contents, (place / CONTENTS).read() or b"", place / CONTENTS)
    if not contents.segments:
        return _model(place, contents.files, contents.version)
    key, versions = contents.segment_key, contents.segment_versions
    loaders = {
        label: partial(_model, _folder_of(label, key, place), files, versions.get(label))
        for label, files in contents.segments.items()
    }
    record = decode(Record, _read(place, contents.files)[DECISION], place / DECISION)
    assert record.segments is not None
    by = record.segments.by
    segments = record.segments.with_records(lambda label: loaders[label_among(loaders, label, by, key)]().record)
    return SegmentedModel(by, loaders, record.model_copy(update={"segments": segments}).model_copy, versions)


def _free(location: str | PathLike[str]) -> Place:
    place = Place.at(location)
    if place.entries() and not is_saved(place):
        raise StorageError(f"{place} holds other files. Save the model to a new or empty folder.")
    return place


def _folder_of(label: str, key: str | None, place: Place) -> Place:
    return place / SEGMENTS / id_of(label, key)


def _write_model(place: Place, model: "StoredModel") -> dict[str, str]:
    return _write(place, model.files() | {DECISION: encode(model.record)}, version=model.version)


def _write(place: Place, files: Mapping[str, bytes], **facts: Any) -> dict[str, str]:
    for name, content in files.items():
        (place / name).write(content)
    contents = Contents(files=digests(files), **facts)
    (place / CONTENTS).write(encode(contents))
    return contents.files


def _read(place: Place, expected: Mapping[str, str]) -> dict[str, bytes]:
    files = {name: (place / name).read() or b"" for name in expected}
    if changed := [name for name, found in digests(files).items() if found != expected[name]]:
        raise StorageError(f"{place / changed[0]} has changed since the model was saved. Save the model again.")
    return files


def _model(place: Place, expected: Mapping[str, str], version: str | None) -> "StoredModel":
    from prefect_parsimony.production.models.stored import StoredModel

    files = _read(place, expected)
    record = decode(Record, files.pop(DECISION, b""), place / DECISION)
    model, incumbent = StoredModel.from_files(files), record.incumbent
    if version is None and incumbent and incumbent.pending and model.identity != incumbent.serving_identity:
        version = proposal_of(record.run.id)
    return replace(model, version=version or "").with_record(record)
