"""A table in whichever form it was saved."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path

from pipeline.readers import json_rows, workbook
from pipeline.readers.columns import Columns, Record
from pipeline.readers.delimited import iter_delimited
from pipeline.readers.files import iter_lines, open_text
from pipeline.readers.json_rows import JsonRow

JSON_EXTENSIONS = {".json", ".jsonl", ".ndjson"}

_HEAD_LENGTH = 65_536
_CODE_FENCE = re.compile(r"^```\w*")  # around a table copied from a chat


class TableReader:
    """Streams the records of `path`. Iterate inside `reading(path)`, which adds the file to refusals.

    `flatten` turns nested JSON into one object for each row. After iteration, `notes` names the parts of
    the file that were hidden or not read.
    """

    def __init__(
        self, path: Path, columns: Columns, flatten: Callable[[Iterable[JsonRow]], Iterable[JsonRow]] = iter
    ) -> None:
        self.notes: list[str] = []
        self._path, self._columns, self._flatten = path, columns, flatten
        self._file: TextIOWrapper | None = None

    @property
    def fraction_read(self) -> float:
        """How far iteration has advanced through a text file. It is 0 for a workbook."""
        if self._file is None or self._file.closed:
            return 0
        return os.lseek(self._file.fileno(), 0, os.SEEK_CUR) / self._path.stat().st_size

    def __iter__(self) -> Iterator[Record]:
        if self._path.suffix.lower() in workbook.EXTENSIONS:
            return workbook.iter_workbook(self._path, self._columns, self.notes)
        return self._iter_text_records()

    def _iter_text_records(self) -> Iterator[Record]:
        with open_text(self._path) as file:
            head, fence_count = _CODE_FENCE.subn("", file.read(_HEAD_LENGTH))
            file.seek(0)
            self._file = file
            lines = iter_lines(file)
            if fence_count:
                lines = (_CODE_FENCE.sub("", line) for line in lines)
            if not (json_rows.is_json(head) or self._path.suffix.lower() in JSON_EXTENSIONS):
                yield from iter_delimited(lines, self._columns, self.notes)
                return
            if json_rows.is_json_document(head):
                if fence_count:
                    next(lines)
                rows = json_rows.iter_json_document(file)
            else:
                rows = json_rows.iter_json_lines(lines)
            yield from json_rows.iter_json_records(self._flatten(rows), self._columns, self.notes)
