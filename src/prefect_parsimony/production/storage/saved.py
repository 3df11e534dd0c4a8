"""The folder of a model that was saved by itself."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from prefect_parsimony.production.storage.files import NameInFolder, decode, digests, encode
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record import FORMAT_VERSION
from prefect_parsimony.schema.record.basics import Part

CONTENTS = "saved.json"


class SavedContents(Part):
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


def contents_of(place: Place) -> SavedContents:
    return decode(SavedContents, (place / CONTENTS).read() or b"", place / CONTENTS)


def free_place(location: str | PathLike[str]) -> Place:
    """A model that was saved there before may be replaced. Nothing else ever is."""
    place = Place.at(location)
    if place.entries() and not is_saved(place):
        raise StorageError(f"{place} holds other files. Save the model to a new or empty folder.")
    return place


def write(place: Place, files: Mapping[str, bytes], **facts: Any) -> dict[str, str]:
    """It gives the files' digests. `facts` are the other fields of the contents."""
    for name, content in files.items():
        (place / name).write(content)
    contents = SavedContents(files=digests(files), **facts)
    (place / CONTENTS).write(encode(contents))
    return contents.files


def read(place: Place, expected: Mapping[str, str]) -> dict[str, bytes]:
    """`expected` has the digest of each file."""
    files = {name: (place / name).read() or b"" for name in expected}
    if changed := [name for name, found in digests(files).items() if found != expected[name]]:
        raise StorageError(f"{place / changed[0]} has changed since the model was saved. Save the model again.")
    return files
