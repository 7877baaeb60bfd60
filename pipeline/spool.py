"""Rows kept in a temporary file, so that memory use does not grow with their number."""

import marshal
import os
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.refusal import Refusal

MAX_BUFFER_BYTES = 8 * 2**20


class Spool:
    """An append-only store of plain tuples in numbered partitions, each read back in insertion order.

    The file in `directory` has no name, so it disappears with the spool or with the process.
    """

    def __init__(self, directory: Path | None = None) -> None:
        self._directory, self._row_count = directory or Path(tempfile.gettempdir()), 0
        self._file = tempfile.TemporaryFile(dir=directory, buffering=0)  # noqa: SIM115 (closed below)
        weakref.finalize(self, self._file.close)
        self._buffers: dict[int, list[bytes]] = defaultdict(list)
        self._buffered_bytes = 0
        self._segments: dict[int, list[tuple[int, int]]] = defaultdict(list)  # offset and size

    def __len__(self) -> int:
        return self._row_count

    def __iter__(self) -> Iterator[Any]:
        for partition in self.list_partitions():
            yield from self.iter_partition(partition)

    def append(self, row: tuple[Any, ...], partition: int = 0) -> None:
        encoded = marshal.dumps(row)
        self._buffers[partition].append(encoded)
        self._row_count += 1
        self._buffered_bytes += len(encoded)
        if self._buffered_bytes > MAX_BUFFER_BYTES:
            self._flush()

    def list_partitions(self) -> list[int]:
        return sorted(self._segments.keys() | self._buffers.keys())

    def iter_partition(self, partition: int) -> Iterator[Any]:
        for offset, size in self._segments.get(partition, ()):
            self._file.seek(offset)
            yield from map(marshal.loads, marshal.loads(self._file.read(size)))
        yield from map(marshal.loads, self._buffers.get(partition, ()))

    def _flush(self) -> None:
        try:
            for partition, rows in self._buffers.items():
                segment = memoryview(marshal.dumps(rows))
                self._segments[partition].append((self._file.seek(0, os.SEEK_END), len(segment)))
                while segment:  # an unbuffered write may be partial
                    segment = segment[self._file.write(segment) :]
        except OSError as error:
            raise Refusal(f"Cannot write a temporary file in {self._directory}: {error.strerror}.") from error
        self._buffers.clear()
        self._buffered_bytes = 0
