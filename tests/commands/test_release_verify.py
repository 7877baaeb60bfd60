import hashlib
import json

import pytest
from django.core.management import CommandError

from tests.exporters.releases import add_clip, export, files_of, run

pytestmark = pytest.mark.django_db


@pytest.fixture
def release(tmp_path):
    add_clip("a", video=b"video")
    return export(tmp_path / "out", "--with-videos", "--seed", 3)


def test_the_manifest_has_the_settings_and_a_checksum_for_each_file(release):
    files = files_of(release)
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["format_version"] == 1
    assert manifest["settings"].items() >= {"seed": 3, "split_by": "source", "with_videos": True}.items()
    assert manifest["files"] == {
        name: {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        for name, content in files.items()
    }


def test_what_the_baselines_and_a_file_manager_leave_is_no_damage(release):
    for name in "baselines/__pycache__/x.pyc", "results/results.json", ".venv/x", "videos/.DS_Store":
        (release / name).parent.mkdir(exist_ok=True)
        (release / name).touch()
    assert "is intact" in run("verify_release", release)


def test_every_changed_missing_and_added_file_is_named(release):
    (release / "videos/a.mp4").write_bytes(b"VIDEO")
    (release / "dev.jsonl").unlink()
    (release / "baselines/extra.py").touch()
    with pytest.raises(CommandError) as refusal:
        run("verify_release", release)
    assert [line.strip() for line in str(refusal.value).splitlines()[1:]] == [
        "dev.jsonl is missing",
        "videos/a.mp4 has changed",
        "baselines/extra.py was added",
    ]


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (None, "is not a release"),
        ('{"format_version": 1', "is damaged"),
        ("[]", "is damaged"),
        ('{"format_version": 2}', "format version 2"),
        ('{"format_version": 1, "settings": {}, "files": {}}', "does not list train.jsonl"),
        ('{"format_version": 1, "settings": {}, "files": {"../x": {}}}', "outside the release"),
    ],
)
def test_a_manifest_that_cannot_be_used(tmp_path, manifest, cause):
    if manifest:
        (tmp_path / "manifest.json").write_text(manifest)
    with pytest.raises(CommandError, match=cause):
        run("verify_release", tmp_path)
