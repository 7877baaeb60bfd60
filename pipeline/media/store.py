"""Before a video is stored: the hash that names its files, and a folder for their drafts."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.media.limits import MAX_BYTES
from pipeline.media.probe import probe
from pipeline.refusal import Refusal

_SLOW_HASH_BYTES = 100 * 10**6


def content_hash(original: Path) -> str:
    try:
        size = original.stat().st_size
        if size > MAX_BYTES:
            raise Refusal(f"it is over the limit of {MAX_BYTES // 10**9} GB. Cut it into clips")
        if not size:  # as are pipes and devices, which would never end
            raise Refusal("it is empty")
        if size > _SLOW_HASH_BYTES:
            probe(original)  # refuses a video that is over another limit without waiting for the hash
        with original.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"it cannot be read ({error.strerror})") from error


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for drafts. Those of killed imports are known by their free locks, and removed."""
    parent.mkdir(parents=True, exist_ok=True)
    folder = parent / secrets.token_hex(8)
    try:
        with FileLock(f"{folder}.lock"):
            folder.mkdir()
            _sweep(parent)
            yield folder
    finally:
        _sweep(parent)


def _sweep(parent: Path) -> None:
    for folder in filter(Path.is_dir, list(parent.iterdir())):
        with suppress(Timeout):
            with FileLock(f"{folder}.lock", blocking=False):
                shutil.rmtree(folder, ignore_errors=True)
            Path(f"{folder}.lock").unlink(missing_ok=True)
