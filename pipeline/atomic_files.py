"""Atomic file writes. Releases bundle this module, so it imports only the standard library."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

TEMPORARY_SUFFIX = ".dokodare-draft"
_DESCRIPTOR_DIRECTORY = Path("/proc/self/fd")


@contextmanager
def write_atomically(
    path: Path, *, private: bool = False, named: bool = False, prefix: str = "."
) -> Iterator[IO[bytes]]:
    """Yield a readable and writable binary file that replaces `path`, durably, if the block succeeds.

    Missing parent directories are created. `private` restricts the file to its owner. On Linux the temporary
    file has no directory entry until it is complete, so a killed process leaves nothing; `named` gives it
    one, `file.name`, for a library that needs a path. A temporary file's name starts with `prefix`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(prefix + secrets.token_hex(8) + TEMPORARY_SUFFIX)
    mode = 0o600 if private else 0o666
    unnamed_file = None if named else _open_unnamed_file(path.parent, mode)
    try:
        with unnamed_file or open(
            temporary_path, "x+b", opener=lambda name, flags: os.open(name, flags, mode)
        ) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed_file:
                _link_unnamed_file(file, temporary_path)
        temporary_path.replace(path)  # after closing: Windows cannot rename an open file
    finally:
        temporary_path.unlink(missing_ok=True)
    with suppress(OSError), _open_directory(path.parent) as descriptor:  # unsupported on Windows
        os.fsync(descriptor)


def _open_unnamed_file(directory: Path, mode: int) -> IO[bytes] | None:
    """Return None where the operating system or the file system lacks O_TMPFILE."""
    if hasattr(os, "O_TMPFILE") and _DESCRIPTOR_DIRECTORY.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(directory, os.O_TMPFILE | os.O_RDWR, mode), "r+b")
    return None


def _link_unnamed_file(file: IO[bytes], path: Path) -> None:
    # Before Python 3.13, os.link follows the descriptor's symbolic link only if it is given a dir_fd.
    with _open_directory(_DESCRIPTOR_DIRECTORY) as descriptor:
        os.link(str(file.fileno()), path, src_dir_fd=descriptor)


@contextmanager
def _open_directory(directory: Path) -> Iterator[int]:
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
