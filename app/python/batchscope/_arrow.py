"""Gives the engine the record batches of files and datasets, through the user's own pyarrow."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from ._objects import inherits

if not hasattr(pa.RecordBatchReader, "__arrow_c_stream__"):
    raise ImportError(f"version {pa.__version__} is too old")


class Source:
    """Rows in pieces, such as the row groups of a file. Any thread may read them."""

    def __init__(self, schema: Any, pieces: list[tuple[int, int]]) -> None:
        self.schema = schema
        self.pieces = pieces  # Each is a number of rows, and of bytes.
        self.size = sum(size for _, size in pieces)

    def _batches(self, pieces: range, columns: list[str], values_per_batch: int) -> Iterator[Any]:
        raise NotImplementedError

    def read(self, first: int, count: int, columns: list[str], values_per_batch: int) -> Any:
        names = [name for name in dict.fromkeys(self.schema.names) if name in columns]

        def validated() -> Iterator[Any]:
            for batch in self._batches(range(first, first + count), names, values_per_batch):
                chosen = batch.select([batch.schema.names.index(name) for name in names])
                chosen.validate(full=True)
                yield chosen

        fields = [self.schema.field(self.schema.names.index(name)) for name in names]
        return pa.RecordBatchReader.from_batches(pa.schema(fields), validated())


class _ParquetSource(Source):
    def __init__(self, open_bytes: Callable[[], Any]) -> None:
        from pyarrow import parquet

        first = parquet.ParquetFile(open_bytes())
        self._open: Callable[[], Any] = lambda: parquet.ParquetFile(
            open_bytes(), metadata=first.metadata, buffer_size=1 << 20, pre_buffer=False
        )
        self._groups = [first.metadata.row_group(index) for index in range(first.num_row_groups)]
        super().__init__(
            first.schema_arrow, [(group.num_rows, group.total_byte_size) for group in self._groups]
        )

    def _batches(self, pieces: range, columns: list[str], values_per_batch: int) -> Iterator[Any]:
        values_per_row = 1
        for group in self._groups[pieces.start : pieces.stop]:
            for leaf in map(group.column, range(group.num_columns)):
                if leaf.path_in_schema.partition(".")[0] in columns:
                    values_per_row = max(values_per_row, leaf.num_values // max(group.num_rows, 1))
        rows = max(values_per_batch // values_per_row, 1)
        yield from self._open().iter_batches(rows, list(pieces), columns, use_threads=False)


class _MappedSource(Source):
    """Arrow's own format. Its batches take no memory until their values are read."""

    def __init__(self, mapped: Any) -> None:
        is_file = mapped.read_at(6, 0) == b"ARROW1"
        reader = pa.ipc.open_file(mapped) if is_file else pa.ipc.open_stream(mapped)
        self._held = list(
            map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
        )
        super().__init__(
            reader.schema, [(batch.num_rows, batch.get_total_buffer_size()) for batch in self._held]
        )

    def _batches(self, pieces: range, columns: list[str], values_per_batch: int) -> Iterator[Any]:
        yield from self._held[pieces.start : pieces.stop]


class _TableSource(Source):
    """A table or a `datasets.Dataset`, whose rows may have been selected or shuffled."""

    _ROWS_IN_PIECE = 1000

    def __init__(self, rows: Any) -> None:
        self._is_dataset = inherits(rows, "Dataset")
        self._rows = rows.with_format("arrow") if self._is_dataset else rows
        stored = rows.data.table if self._is_dataset else rows
        bytes_in_row = stored.get_total_buffer_size() // max(stored.num_rows, 1) + 1
        counts = [
            min(self._ROWS_IN_PIECE, len(rows) - first)
            for first in range(0, len(rows), self._ROWS_IN_PIECE)
        ]
        super().__init__(stored.schema, [(count, count * bytes_in_row) for count in counts])

    def _batches(self, pieces: range, columns: list[str], values_per_batch: int) -> Iterator[Any]:
        for piece in pieces:
            table = self._rows[piece * self._ROWS_IN_PIECE : (piece + 1) * self._ROWS_IN_PIECE]
            yield from table.select(columns).combine_chunks().to_batches()


def open_file(name: bytes, size: int, read_all: Callable[[], bytes], is_parquet: bool) -> Source:
    """Opens Arrow or Parquet. If the input is not a file, as with a pipe, `read_all` reads it."""
    path = Path(os.fsdecode(name))
    if path.is_file() and path.stat().st_size == size:
        return (
            _ParquetSource(lambda: pa.OSFile(name))
            if is_parquet
            else _MappedSource(pa.memory_map(name))
        )
    content = pa.py_buffer(read_all())
    return (
        _ParquetSource(lambda: pa.BufferReader(content))
        if is_parquet
        else _MappedSource(pa.BufferReader(content))
    )


def splits_of(dataset: Any) -> dict[str, Source]:
    named = dataset if isinstance(dataset, dict) else {"": dataset}
    return {str(name): _TableSource(rows) for name, rows in named.items()}
