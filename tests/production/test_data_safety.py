"""Backups and restores that would otherwise lose data, or hide that it is damaged."""

import os
import pty
import re
import signal
import zipfile

from tests.fixtures.generate import FIXTURES
from tests.support.installation import Installation

NAMES = "print(json.dumps(sorted(Membership.objects.values_list('name', flat=True))))"
BACKUP_OF_NOTHING = """
from pathlib import Path
from annotation.services.backups import making
making.is_installation_empty = lambda: False  # version 0.1.0 had no such check
making.make_backup(Path("{path}"))
"""
KILLED_BACKUP = """
import os
from pathlib import Path
from annotation.services.backups.making import make_backup
if {named}:
    del os.O_TMPFILE  # as on macOS
make_backup(Path("{path}"), lambda *progress: os.kill(os.getpid(), 9))
"""


def test_a_mistyped_home_gives_no_backup_and_an_empty_backup_replaces_nothing(installation, tmp_path):
    mistyped, backup = Installation(tmp_path / "hoem"), tmp_path / "backup.zip"
    assert f"nothing to back up: {mistyped.home}" in mistyped.refuse("backup", backup)
    assert not backup.exists()

    mistyped.python(BACKUP_OF_NOTHING.format(path=backup))
    installation.token("sato")
    assert "holds no campaign" in installation.refuse("restore", backup, "--overwrite")
    assert installation.python(NAMES) == ["sato"]


def test_overwriting_asks_at_a_terminal_and_can_be_undone(installation, tmp_path):
    backup = tmp_path / "backup.zip"
    installation.token("sato")
    installation.run("backup", backup)
    installation.token("suzuki")
    later_download = installation.home / "files/downloads/9.zip"
    later_download.parent.mkdir(parents=True)
    later_download.write_bytes(b"a later release")

    controller, terminal = pty.openpty()
    os.write(controller, b"no\n")
    _, errors = installation.start("restore", backup, "--overwrite", stdin=terminal).communicate()
    os.close(controller), os.close(terminal)
    assert "This replaces everything" in errors and "Nothing was changed" in errors

    output = installation.run("restore", backup, "--overwrite", "--yes")
    assert (installation.python(NAMES), later_download.exists()) == (["sato"], False)
    installation.run("restore", re.search(r"To undo this, restore (\S+)", output)[1], "--overwrite", "--yes")
    assert installation.python(NAMES) == ["sato", "suzuki"]
    assert later_download.read_bytes() == b"a later release"


def test_a_killed_backup_leaves_no_partial_file(installation, tmp_path):
    installation.token("sato")

    def kill_backup(named):
        process = installation.start(
            "shell", "-c", KILLED_BACKUP.format(path=tmp_path / "a.zip", named=named)
        )
        process.communicate()
        assert process.returncode == -signal.SIGKILL

    kill_backup(named=False)
    assert list(tmp_path.iterdir()) == []
    kill_backup(named=True)
    assert len(list(tmp_path.iterdir())) == 1
    installation.run("backup", tmp_path / "b.zip")
    assert list(tmp_path.iterdir()) == [tmp_path / "b.zip"]


def test_doctor_and_backup_name_each_damaged_or_missing_file(installation, generated_clips, tmp_path):
    installation.run("import_clips", generated_clips)
    installation.run("doctor")
    emptied, altered, deleted, *_ = sorted(installation.home.glob("files/videos/*/*"))
    original = emptied.read_bytes()
    emptied.write_bytes(b"")
    altered.write_bytes(altered.read_bytes()[:-1] + b"?")
    deleted.unlink()
    hashes = [path.stem for path in (emptied, altered, deleted)]
    clip_names = installation.python(
        f"print(json.dumps([c.name for c in Clip.objects.filter(sha256__in={hashes})]))"
    )

    doctor, backup = installation.attempt("doctor"), installation.attempt("backup", tmp_path / "backup.zip")
    assert (doctor.returncode, backup.returncode, len(clip_names)) == (1, 3, 3)
    for report in doctor.stdout, backup.stderr:
        assert "damaged or missing: 3." in report
        assert all(name in report for name in [*hashes, *clip_names])
    assert (
        sum(name.startswith("files/videos/") for name in zipfile.ZipFile(tmp_path / "backup.zip").namelist())
        == 5
    )

    emptied.write_bytes(original)
    installation.run("restore", tmp_path / "backup.zip", "--overwrite", "--yes")
    assert emptied.read_bytes() == original


def test_restoring_a_backup_without_file_records_keeps_a_sound_video(installation, tmp_path):
    backup = FIXTURES / "0.1.0/backup.zip"
    installation.run("restore", backup)
    video, other_video, *_ = sorted(installation.home.glob("files/videos/*/*"))
    repaired = video.read_bytes() + b"\0\0\0\x08free"  # differs from the backup's, as a new conversion would
    video.write_bytes(repaired)
    installation.run("doctor")
    other_content = other_video.read_bytes()
    other_video.write_bytes(b"")

    installation.run("restore", backup, "--overwrite", "--yes")
    assert (video.read_bytes(), other_video.read_bytes()) == (repaired, other_content)
    installation.run("doctor")
