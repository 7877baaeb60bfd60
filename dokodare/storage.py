"""The local storage. As on S3, a file appears whole or not at all, and replaces its namesake."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from pipeline.atomic_files import TEMPORARY_SUFFIX, write_atomically


class FolderStorage(FileSystemStorage):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: File) -> str:
        with write_atomically(Path(self.path(name))) as file:
            for chunk in content.chunks():
                file.write(chunk.encode() if isinstance(chunk, str) else chunk)
        return name

    def listdir(self, path: Any) -> tuple[list[str], list[str]]:
        if not self.exists(path):
            return [], []
        folders, files = super().listdir(path)
        return folders, [name for name in files if not name.endswith(TEMPORARY_SUFFIX)]
