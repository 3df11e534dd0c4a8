"""Scores in a CSV or Parquet file. A new file, with the earlier rows that stay, takes the old one's place."""

import codecs
import csv as text_csv
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import StringIO
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock
from pyarrow import csv, parquet

from prefect_parsimony.production.history import Place, StorageError
from prefect_parsimony.production.history.run_folder import MANIFEST
from prefect_parsimony.production.inert import as_given, inert
from prefect_parsimony.production.scoring import layout
from prefect_parsimony.production.scoring.chunks import CHUNK_ROWS
from prefect_parsimony.production.scoring.layout import TEXT, VERSION
from prefect_parsimony.production.scoring.spool import Spool
from prefect_parsimony.production.storage.files import DECISION, digest

SEPARATORS = {".csv": ",", ".tsv": "\t", ".parquet": None}
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class ScoreFile:
    place: Place

    def __str__(self) -> str:
        return self.place.location

    @property
    def _separator(self) -> str | None:
        return SEPARATORS[PurePosixPath(self.place.name).suffix.lower()]

    def check(self, keys: list[str]) -> None:
        if (self.place.parent / MANIFEST).exists() and (self.place.parent / DECISION).exists():
            raise StorageError(f"{self.place.parent} is a run folder, and a run is never changed.")
        with self.place.explained("read"), self._opened() as (schema, _, _):
            if len(schema):
                layout.require_scores(schema.names, keys, self)

    def tables(self, version: str | None) -> Iterator[pa.Table]:
        with self.place.explained("read"), self._opened() as (_, tables, _):
            for table in tables:
                yield table if version is None else table.filter(pc.equal(table[VERSION], version))

    def write(self, spool: Spool) -> None:
        with self.place.explained("write"), self._draft() as draft, self._opened() as (old, earlier, has_mark):
            schema = layout.merged(old, spool.schema)
            kept = (layout.conformed(table.filter(~spool.replaces(table)), schema) for table in earlier)
            if separator := self._separator:
                is_ascii = spool.is_ascii and not has_mark and "".join(schema.names).isascii()
                draft.write(b"" if is_ascii else codecs.BOM_UTF8)  # without the mark, Excel guesses a code page
                header = pa.table({name: [name] for name in schema.names})
                for table in chain([header], kept, spool.tables(schema)):
                    draft.writelines(_lines(table, separator))
            else:
                with parquet.ParquetWriter(draft, schema) as writer:
                    for table in filter(len, chain(kept, spool.tables(schema))):
                        writer.write_table(table)

    @contextmanager
    def _opened(self) -> Iterator[tuple[pa.Schema, Iterable[pa.Table], bool]]:
        """The file's columns, its rows, and whether it has a byte order mark. A text file's cells are all text."""
        with ExitStack() as stack:
            file = stack.enter_context(self.place.filesystem.open(self.place.path)) if self.place.exists() else None
            if file is None or not (start := file.read(_BLOCK_BYTES)):
                yield pa.schema([]), (), False
                return
            file.seek(0)
            if separator := self._separator:
                reading = csv.ReadOptions(use_threads=False, block_size=_BLOCK_BYTES)
                parsing = csv.ParseOptions(delimiter=separator, newlines_in_values=True)
                written = next(text_csv.reader(StringIO(start.decode("utf-8-sig", "replace")), delimiter=separator))
                as_text = csv.ConvertOptions(column_types=dict.fromkeys(written, TEXT), null_values=[""])
                as_text.strings_can_be_null = True
                batches = stack.enter_context(csv.open_csv(file, reading, parsing, as_text))
                schema = pa.schema(dict.fromkeys(as_given(pa.array(written)).to_pylist(), TEXT))
                tables = (pa.table([*map(as_given, batch.columns)], schema) for batch in batches)
                yield schema, tables, start.startswith(codecs.BOM_UTF8)
            else:
                reader = parquet.ParquetFile(file, buffer_size=_BLOCK_BYTES, pre_buffer=False)
                rows = reader.iter_batches(CHUNK_ROWS, use_threads=False)
                yield reader.schema_arrow, map(pa.table, rows), False

    @contextmanager
    def _draft(self) -> Iterator[IO[bytes]]:
        """A file that becomes the destination if the block ends well. This machine's writers take turns."""
        place, name = self.place, f".{self.place.name}"
        cache = Path.home() / ".cache" / "prefect-parsimony"
        lock = (
            Path(place.parent.path, f"{name}.lock") if place.is_local else cache / f"{digest(str(self).encode())}.lock"
        )
        lock.parent.mkdir(parents=True, exist_ok=True)
        draft = place.parent / f"{name}.part"  # under one name, so that the next run clears what a killed one left
        with FileLock(lock):
            try:
                with Path(draft.path).open("wb") if place.is_local else tempfile.NamedTemporaryFile() as file:
                    if place.is_local and place.exists():
                        shutil.copymode(place.path, draft.path)
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                    if place.bucket:  # where an object appears whole, and there is no renaming
                        place.filesystem.put_file(file.name, place.path)
                    elif not place.is_local:
                        place.filesystem.makedirs(place.parent.path, exist_ok=True)
                        place.filesystem.put_file(file.name, draft.path)
                if place.is_local:
                    Path(draft.path).replace(place.path)
                elif not place.bucket:
                    place.filesystem.mv(draft.path, place.path)
            finally:
                draft.discard()


def _lines(table: pa.Table, separator: str) -> Iterator[pa.Buffer]:
    fields = []
    for column in table.columns:
        text = layout.text_of(column)
        if column.type == TEXT:
            text = inert(text)
            quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
            text = pc.if_else(pc.match_substring_regex(text, '[",;\t\r\n]'), quoted, text)
        fields.append(text.fill_null(""))
    lines = pc.binary_join_element_wise(pc.binary_join_element_wise(*fields, separator), "\r\n", "")
    for chunk in lines.chunks:
        yield pc.binary_join(pa.ListArray.from_arrays([0, len(chunk)], chunk), "")[0].as_buffer()
