"""A batch's scored rows, kept in a file without a name until the whole batch is known to be sound."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.scoring import layout
from prefect_parsimony.production.scoring.layout import STAMPS, TEXT, VERSION

_HASH = np.dtype("S16")  # at 64 bits, two of ten million keys would too often be taken for one
_HASH_KEYS = ("parsimony-keys-1", "parsimony-keys-2")


class Spool:
    """Of each row, only a hash of its keys stays in memory."""

    def __init__(self, keys: Sequence[str], integer_keys: Sequence[str]) -> None:
        """Any of the `integer_keys` whose text is an integer in every row is stored as integers."""
        self.keys = [*keys, VERSION]
        self.rows = 0
        self.versions: set[str] = set()
        self.is_ascii = True
        self._integers = set(integer_keys)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - `close` closes it
        self._sizes: list[int] = []
        self._hashes = bytearray()
        self._schema = pa.schema([])

    def close(self) -> None:
        self._file.close()

    def add(self, frame: pd.DataFrame) -> None:
        table = pa.table({name: _plain(pa.array(column)) for name, column in frame.items()})
        texts = {name: table[name] for name in table.column_names if table[name].type == TEXT}
        self._integers = {name for name in self._integers if name in texts and layout.are_integers(texts[name])}
        self.is_ascii &= all(pc.all(pc.string_is_ascii(text)).as_py() is not False for text in texts.values())
        self.versions.update(pc.unique(table[VERSION]).to_pylist())
        self.rows += len(table)
        self._schema = layout.merged(self._schema, table.schema)
        self._hashes += self._hashed(table).tobytes()
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
            writer.write_table(table)
        with Place.at(tempfile.gettempdir()).explained("keep the scored rows in"):
            self._sizes.append(self._file.write(sink.getvalue()))
            self._file.flush()

    @property
    def schema(self) -> pa.Schema:
        types = {field.name: pa.int64() if field.name in self._integers else field.type for field in self._schema}
        return pa.schema(sorted(types.items(), key=lambda column: column[0] in STAMPS))

    def tables(self, schema: pa.Schema) -> Iterator[pa.Table]:
        self._file.seek(0)
        for size in self._sizes:
            yield layout.conformed(pa.ipc.open_stream(self._file.read(size)).read_all(), schema)

    def repeats(self) -> int:
        """The rows whose keys an earlier row has. No row can be added after this."""
        return int(np.count_nonzero(self._sorted[1:] == self._sorted[:-1]))

    def replaces(self, old: pa.Table) -> Flags:
        """Which of some earlier rows have the keys and the version of a row here."""
        found = np.array(pc.is_in(old[VERSION], pa.array(self.versions, TEXT)))
        hashes = self._hashed(old.filter(found))
        order = np.argsort(hashes)  # in order, the search stays within the processor's cache
        places = np.minimum(np.searchsorted(self._sorted, hashes[order]), self.rows - 1)
        found[np.flatnonzero(found)[order]] = self._sorted[places] == hashes[order]
        return found

    @cached_property
    def _sorted(self) -> np.ndarray:
        hashes = np.frombuffer(self._hashes, _HASH)
        hashes.sort()
        return hashes

    def _hashed(self, table: pa.Table) -> np.ndarray:
        texts = (layout.text_of(table[key]).fill_null("") for key in self.keys)
        joined = pc.binary_join_element_wise(*texts, "\x1f").to_numpy()
        halves = [pd.util.hash_array(joined, hash_key=key, categorize=False) for key in _HASH_KEYS]
        return np.column_stack(halves).view(_HASH).ravel()


def _plain(values: pa.Array) -> pa.Array:
    """In one of the few types that every destination has."""
    kind = values.type
    if pa.types.is_timestamp(kind):
        return values.cast(layout.INSTANT if kind.tz else layout.LOCAL_TIME)
    return values if kind in (pa.bool_(), pa.int64(), pa.float64()) else values.cast(TEXT)
