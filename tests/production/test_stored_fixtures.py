"""What earlier versions wrote must still open. `python -m tests.fixtures.generate` adds a version."""

import json
import shutil

import pytest

from baselines.release import read_release
from tests.exporters.releases import phrases_of, splits_of
from tests.fixtures.generate import CONTENTS, FIXTURES, captions_from
from tests.support.installation import Installation

pytestmark = pytest.mark.parametrize(
    "version", sorted(path.parent.name for path in FIXTURES.glob("*/expected.json"))
)


def expected(version):
    return json.loads((FIXTURES / version / "expected.json").read_bytes())


def unpacked(version, name, folder):
    shutil.unpack_archive(FIXTURES / version / f"{name}.tar.xz", folder / name, filter="data")
    return folder / name


def check_installation(installation, version, tmp_path):
    installation.run("doctor")
    assert installation.python(CONTENTS) == expected(version)["contents"]
    installation.run("export_dataset", now := tmp_path / "now")
    then = unpacked(version, "release", tmp_path)
    assert (phrases_of(now), splits_of(now)) == (phrases_of(then), splits_of(then))


def test_the_data_folder_opens(version, tmp_path):
    check_installation(Installation(unpacked(version, "data-folder", tmp_path)), version, tmp_path)


def test_the_backup_restores(version, any_installation, tmp_path):
    any_installation.run("restore", FIXTURES / version / "backup.zip")
    check_installation(any_installation, version, tmp_path)


def test_the_release_verifies_and_loads(version, installation, tmp_path):
    release = unpacked(version, "release", tmp_path)
    installation.run("verify_release", release)
    assert {clip.id for clip in read_release(release).clips} == expected(version)["checkpoint"].keys()


def test_the_checkpoint_writes_the_same_captions(version):
    captions = expected(version)["checkpoint"]
    assert captions_from(FIXTURES / version / "checkpoint.safetensors", list(captions)) == captions
