"""The names that run folders and saved models share, and JSON documents as bytes."""

import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, TypeVar

from pydantic import BaseModel, StringConstraints

from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record import FORMAT_VERSION

DECISION, SEGMENTS = "decision.json", "segments"
Decoded = TypeVar("Decoded", bound=BaseModel)
NameInFolder = Annotated[str, StringConstraints(pattern=r"^(\w+/)?\w[\w.\-]*$")]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in files.items()}


def encode(document: BaseModel) -> bytes:
    return document.model_dump_json(indent=2).encode() + b"\n"


def decode(kind: type[Decoded], content: bytes, file: Place) -> Decoded:
    try:
        version = json.loads(content)["format_version"]
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{file} has format {version}, and this version reads up to {FORMAT_VERSION}. "
                "Upgrade prefect-parsimony."
            )
        return kind.model_validate_json(content)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged(file, "is damaged") from None


def damaged(file: Place, fault: str) -> StorageError:
    return StorageError(f"{file} {fault}. Restore it from a backup, or move its run out of the history.")
