import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.atomic_files import write_atomically

both_kinds = pytest.mark.parametrize("named", [False, True])


@both_kinds
def test_the_file_is_replaced_only_when_the_block_ends(tmp_path, named):
    path = tmp_path / "new" / ("名" * 80)
    for content in (b"first", b"second"):
        previous = path.read_bytes() if path.exists() else None
        with write_atomically(path, named=named) as file:
            file.write(content)
            file.flush()
            assert (path.read_bytes() if path.exists() else None) == previous
        assert path.read_bytes() == content
    assert list(path.parent.iterdir()) == [path]


@both_kinds
def test_a_failed_write_keeps_the_old_content_and_leaves_no_temporary_file(tmp_path, named):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), write_atomically(path, named=named) as file:
        file.write(b"new")
        raise ZeroDivisionError
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@both_kinds
def test_a_private_file_is_readable_only_by_its_owner(tmp_path, named):
    with write_atomically(tmp_path / "key", private=True, named=named) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "key").stat().st_mode) == 0o600


@both_kinds
def test_the_file_is_synced_and_closed_before_the_rename(tmp_path, monkeypatch, named):
    """Windows refuses to rename an open file, and to sync one that is open only for reading."""
    events, fsync, replace = [], os.fsync, Path.replace
    monkeypatch.setattr(os, "fsync", lambda descriptor: (events.append(descriptor), fsync(descriptor)))
    monkeypatch.setattr(Path, "replace", lambda *paths: (events.append(file.closed), replace(*paths)))
    with write_atomically(tmp_path / "file", named=named) as file:
        descriptor = file.fileno()
    assert events[:2] == [descriptor, True]


def test_a_killed_writer_leaves_nothing(tmp_path):
    script = (
        "import os, pathlib, sys\nfrom pipeline.atomic_files import write_atomically\n"
        "with write_atomically(pathlib.Path(sys.argv[1])) as file: os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "file"], check=False).returncode == -9
    assert list(tmp_path.iterdir()) == []
