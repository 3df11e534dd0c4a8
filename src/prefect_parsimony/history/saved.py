"""A model saved by itself: its files and its record in one folder."""

from os import PathLike
from typing import TYPE_CHECKING

from prefect_parsimony.history.documents import NameInFolder, decode, digest, encode
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.history.run_folder import DECISION
from prefect_parsimony.record import FORMAT_VERSION, Record
from prefect_parsimony.record.basics import Part

if TYPE_CHECKING:
    from prefect_parsimony.serving import StoredModel

CONTENTS = "saved.json"


class Contents(Part):
    """It is written last, so that a save that was cut short is never taken for a model."""

    format_version: int = FORMAT_VERSION
    files: dict[NameInFolder, str]
    """The SHA-256 of each."""


def is_saved(place: Place) -> bool:
    return (place / CONTENTS).exists()


def save(model: "StoredModel", location: str | PathLike[str]) -> None:
    """A model that was saved there before is replaced. Nothing else ever is."""
    place = Place.at(location)
    if place.entries() and not is_saved(place):
        raise StorageError(f"{place} holds other files. Save the model to a new or empty folder.")
    files = model.files() | {DECISION: encode(model.record)}
    for name, content in files.items():
        (place / name).write(content)
    (place / CONTENTS).write(encode(Contents(files={name: digest(content) for name, content in files.items()})))


def load(place: Place) -> "StoredModel":
    from prefect_parsimony.serving import StoredModel

    contents, files = decode(Contents, (place / CONTENTS).read() or b"", place / CONTENTS), {}
    for name, expected in contents.files.items():
        files[name] = (place / name).read() or b""
        if digest(files[name]) != expected:
            raise StorageError(f"{place / name} has changed since the model was saved. Save the model again.")
    record = decode(Record, files.pop(DECISION, b""), place / DECISION)
    return StoredModel.from_files(files).with_record(record)
