"""Files that wait in memory, compressed, so that thousands of records take a few megabytes."""

import zlib
from collections import ChainMap
from collections.abc import Iterator, Mapping

from prefect_parsimony.production.storage.files import DECISION
from prefect_parsimony.schema.record import Record


class Packed(Mapping[str, bytes]):
    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        self._contents: dict[str, bytes] = {}
        self.add(files or {})

    def add(self, files: Mapping[str, bytes], under: str = "") -> None:
        """`under` leads each name."""
        if isinstance(files, Packed):
            self._contents |= {under + name: content for name, content in files._contents.items()}
        else:
            self._contents |= {under + name: zlib.compress(content) for name, content in files.items()}

    def within(self, folder: str) -> dict[str, bytes]:
        return {name.partition("/")[2]: self[name] for name in self if name.startswith(f"{folder}/")}

    def __getitem__(self, name: str) -> bytes:
        return zlib.decompress(self._contents[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)


def record_among(files: Mapping[str, Packed], label: str) -> Record:
    """`files` are those of each segment."""
    return Record.model_validate_json(files[label][DECISION])


def joined(first: Mapping[str, bytes], then: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """Both sets of files in that order, without unpacking any."""
    return ChainMap(then, first)  # type: ignore[arg-type]
