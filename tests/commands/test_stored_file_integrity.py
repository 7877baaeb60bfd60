"""A damaged stored file is named, and importing its original again repairs it."""

import json
import shutil
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from annotation.models import Clip, StoredFile
from annotation.services.clip_files import filmstrip_name, video_name
from annotation.services.file_integrity import find_damaged_files
from exporters.manifest import describe_file
from tests.commands.importing import home, refusal, run  # noqa: F401 (a fixture)
from tests.exporters.releases import ANSWERS, add_caption
from tests.media.videos import H264, write_video

pytestmark = pytest.mark.django_db

DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "overwritten": lambda path: path.write_bytes(path.read_bytes()[:-3000] + bytes(3000)),
    "deleted": Path.unlink,
}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    directory = tmp_path_factory.mktemp("originals")
    for name, colour in ("run/first", "blue"), ("run/second", "green"):
        write_video(directory / f"{name}.mp4", "-vf", "noise=alls=40:allf=t", *H264, colour=colour)
    return directory


@pytest.fixture
def imported(originals):
    run("import_clips", originals)
    for clip in Clip.objects.all():
        add_caption(clip, ANSWERS[0])
    return originals


def get_stored_path(clip_name, get_name=video_name):
    return Path(default_storage.path(get_name(Clip.objects.get(name=clip_name).sha256)))


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("has_records", [True, False], ids=["recorded", "stored by 0.1.0"])
def test_a_damaged_video_is_named_not_released_and_repaired(imported, tmp_path, damage, has_records):
    video = get_stored_path("run/first")
    content = video.read_bytes()
    if not has_records:
        StoredFile.objects.all().delete()
    DAMAGE[damage](video)

    [damaged] = find_damaged_files()
    assert str(damaged).startswith("clip run/first (campaign default): videos/")
    message = refusal("export_dataset", tmp_path / "out", "--with-videos")
    assert "clip run/first" in message and "run/second" not in message
    assert not (tmp_path / "out").exists()

    assert "Repaired: 1.\n  run/first\n" in run("import_clips", imported)
    assert video.read_bytes() == content and find_damaged_files() == []
    run("export_dataset", tmp_path / "out", "--with-videos")
    assert (tmp_path / "out/videos/run/first.mp4").read_bytes() == content


def test_one_flipped_bit_is_found_in_a_video_and_in_a_filmstrip(imported):
    for path in get_stored_path("run/first"), get_stored_path("run/second", filmstrip_name):
        content = bytearray(path.read_bytes())
        content[-10] ^= 1
        path.write_bytes(content)
    assert [file.problem for file in find_damaged_files()] == [
        "is damaged: its SHA-256 is not the recorded one"
    ] * 2
    assert "Repaired: 2." in run("import_clips", imported)
    assert find_damaged_files() == []


def test_an_export_names_every_damaged_video_and_needs_none_without_videos(imported, tmp_path):
    get_stored_path("run/first").unlink()
    get_stored_path("run/second").write_bytes(b"")
    message = refusal("export_dataset", tmp_path / "out", "--with-videos")
    assert "damaged or missing: 2." in message and "is missing" in message and "it has 0 bytes" in message
    assert "Wrote the release" in run("export_dataset", tmp_path / "out")


def test_sound_files_of_0_1_0_are_recorded_once_and_left_unchanged(imported):
    expected = sorted(StoredFile.objects.values_list("name", "size", "sha256", "frames_sha256"))
    written_at = get_stored_path("run/first").stat().st_mtime_ns
    StoredFile.objects.all().delete()
    assert find_damaged_files() == []
    assert sorted(StoredFile.objects.values_list("name", "size", "sha256", "frames_sha256")) == expected
    assert "Repaired" not in run("import_clips", imported)
    assert get_stored_path("run/first").stat().st_mtime_ns == written_at


def test_a_picture_that_0_1_0_ruined_is_replaced_by_importing_again(imported, tmp_path):
    video = get_stored_path("run/first")
    content = video.read_bytes()
    shutil.copy(write_video(tmp_path / "ruined.mp4", colour="green", size="64x96"), video)
    Clip.objects.filter(name="run/first").update(width=64, height=96)
    StoredFile.objects.all().delete()
    assert find_damaged_files() == []
    assert "Repaired: 1." in run("import_clips", imported)
    assert video.read_bytes() == content
    assert Clip.objects.values_list("width", "height").get(name="run/first") == (96, 64)


def test_a_release_of_0_1_0_with_an_empty_video_is_not_intact(imported, tmp_path):
    run("export_dataset", release := tmp_path / "out", "--with-videos")
    (release / "videos/run/first.mp4").write_bytes(b"")
    manifest = json.loads((release / "manifest.json").read_bytes())
    manifest["files"]["videos/run/first.mp4"] = describe_file(release / "videos/run/first.mp4")
    (release / "manifest.json").write_text(json.dumps(manifest))
    assert "videos/run/first.mp4 is empty" in refusal("verify_release", release)
