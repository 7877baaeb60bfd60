"""Copies of one video stay in one split, and local paths stay out of a release."""

import pytest

from annotation.models import Clip, StoredFile
from pipeline.local_paths import is_local_path, strip_local_path
from tests.commands.importing import home, refusal, run  # noqa: F401 (a fixture)
from tests.exporters.releases import (
    ANSWERS,
    add_caption,
    add_clip,
    card_of,
    export,
    files_of,
    lines_of,
    splits_of,
)
from tests.media.videos import ffmpeg, write_video

pytestmark = pytest.mark.django_db


def import_remuxes(directory, extensions, *codec):
    """Import one stream in each container, and two other videos. Every clip gets a caption."""
    original = write_video(directory / "copy0.mp4", "-vf", "noise=alls=30:allf=t", *codec)
    for number, extension in enumerate(extensions, 1):
        copy = directory / f"copy{number}.{extension}"
        ffmpeg("-i", original, "-c", "copy", "-metadata", f"title={number}", copy)
    write_video(directory / "green.mp4", colour="green")
    write_video(directory / "white.mp4", colour="white")
    run("import_clips", directory)
    for clip in Clip.objects.all():
        add_caption(clip, ANSWERS[0])


def group_by_split(release):
    splits = splits_of(release)
    return sorted(sorted(name for name in splits if splits[name] == split) for split in set(splits.values()))


@pytest.mark.parametrize(
    ("extensions", "codec", "has_records"),
    [
        (["mov", "mp4"], "libx264", True),
        (["mkv", "ts"], "libx264", True),
        (["mkv", "avi"], "mpeg4", True),
        (["mov", "mkv"], "libx264", False),
    ],
    ids=["identical files", "other containers", "encoded", "stored by 0.1.0"],
)
def test_remuxes_of_one_video_stay_in_one_split(tmp_path, extensions, codec, has_records):
    import_remuxes(tmp_path / "in", extensions, "-c:v", codec, "-pix_fmt", "yuv420p")
    if not has_records:
        StoredFile.objects.all().delete()
    assert Clip.objects.values("sha256").distinct().count() == 5
    expected = [["copy0", "copy1", "copy2"], ["green"], ["white"]]
    assert group_by_split(export(tmp_path / "by-source")) == expected
    assert group_by_split(export(tmp_path / "by-clip", "--split-by", "clip", "--new-split")) == expected


def test_remuxes_that_0_1_0_put_in_different_splits_stop_the_export(tmp_path):
    import_remuxes(tmp_path / "in", ["mov"], "-c:v", "libx264", "-pix_fmt", "yuv420p")
    StoredFile.objects.all().delete()
    Clip.objects.update(split="train")
    Clip.objects.filter(name="copy1").update(split="test")
    message = refusal("export_dataset", tmp_path / "out")
    assert "copy0 is in train" in message and "copy1 is in test" in message and "--new-split" in message


def test_a_released_video_that_is_imported_again_stays_with_its_original(tmp_path):
    import_remuxes(tmp_path / "in", [], "-c:v", "mpeg4")
    first = export(tmp_path / "first", "--with-videos")
    run("import_clips", first / "videos", "--prefix", "again")
    for clip in Clip.objects.filter(name__startswith="again/"):
        add_caption(clip, ANSWERS[0])
    expected = [[f"again/{name}", name] for name in ("copy0", "green", "white")]
    assert group_by_split(export(tmp_path / "second")) == expected


def test_spellings_of_one_source_stay_in_one_split(tmp_path):
    for name, source in zip("abcde", ["Tape 1", "tape  1.", "ｔａｐｅ　１", "tape 2", "tape 3"], strict=True):
        add_clip(name, source=source)
    assert group_by_split(export(tmp_path / "out")) == [["a", "b", "c"], ["d"], ["e"]]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Users\taro\clips\walking\007.mp4", "walking/007.mp4"),
        (r'"c:\users\Taro Yamada\007.mp4"', "007.mp4"),
        ("C:¥Users¥taro¥007.mp4", "007.mp4"),
        (r"D:\007.mp4", "007.mp4"),
        (r"\\taro-pc\taro\007.mp4", "007.mp4"),
        ("/home/taro/007.mp4", "007.mp4"),
        ("/home/taro/home/walking/007.mp4", "walking/007.mp4"),
        ("/mnt/c/Users/taro/007.mp4", "007.mp4"),
        ("/media/taro/007.mp4", "007.mp4"),
        ("file:///Users/taro/Movies/007.mov", "Movies/007.mov"),
        ("file:///C%3A%5CUsers%5Ctaro%5C007.mp4", "007.mp4"),
        ("Ｃ：＼Ｕｓｅｒｓ＼taro＼007.mp4", "007.mp4"),
        ("http://localhost:8080/data/local-files/?d=home/taro/007.mp4", "007.mp4"),
        ("/srv/media/walking/007.mp4", "walking/007.mp4"),
        ("~taro/007.mp4", "007.mp4"),
        ("Users/taro/007", "007"),
        ("../../home/taro/007", "007"),
        ("C:\\Users\\taro\\", ""),
    ],
)
def test_a_local_path_loses_its_private_directories(path, expected):
    assert is_local_path(path)
    assert strip_local_path(path) == expected


@pytest.mark.parametrize(
    "text",
    [
        "walking/007",
        "home/kitchen/007",
        "-abc",
        "12:30/a",
        "https://www.youtube.com/watch?v=abc",
        "https://example.org/Users/12/v",
    ],
)
def test_other_text_is_no_local_path(text):
    assert not is_local_path(text)


def test_a_local_path_is_refused_as_a_prefix(tmp_path):
    assert "is an absolute path" in refusal("import_clips", tmp_path, "--prefix", "/home/taro/clips")


def test_stored_local_paths_reach_no_file_of_a_release(tmp_path):
    add_clip("C:/Users/taro/clips/walk/001", label="walk", source=r"C:\Users\taro\day1\00001.MTS")
    add_clip("D:/taro-backup/walk/001", label="walk", source=r"C:\Users\taro\day2\00001.MTS")
    add_clip("home/taro/002", label="taro", source=r"C:\Users\taro\day1\00001.MTS")
    add_clip("walk/003", label="/Users/taro/walk", source="/home/taro", video=b"video")
    add_clip("walk/004", source="https://www.youtube.com/watch?v=abc")
    release = export(tmp_path / "out", "--with-videos", "--format", "csv", "--format", "coco")
    assert {name: (line["label"], line["source"]) for name, line in lines_of(release).items()} == {
        "walk/001": ("walk", "00001.MTS"),
        "walk/001 (2)": ("walk", "00001.MTS (2)"),
        "002": (None, "00001.MTS"),
        "walk/003": ("walk", "source"),
        "walk/004": (None, "https://www.youtube.com/watch?v=abc"),
    }
    assert splits_of(release)["walk/001"] == splits_of(release)["002"]
    assert [name for name, content in files_of(release).items() if b"taro" in content + name.encode()] == []
    assert "is shortened here: 4." in card_of(release)

    add_clip("A:/walk/001", source=r"A:\00001.MTS")
    later = lines_of(export(tmp_path / "later", "--with-videos"))
    assert later.pop("walk/001 (3)")["source"] == "00001.MTS (3)"
    assert later == lines_of(release)


def test_a_shortened_id_stays_shortened_after_its_video_arrives(tmp_path):
    for name, colour in ("home/taro/clips/walk/001", "green"), ("mnt/nas/run/002", "white"):
        add_clip(name)
        write_video(tmp_path.joinpath("clips", *name.split("/")[-2:]).with_suffix(".mp4"), colour=colour)
    expected = {"walk/001", "mnt/nas/run/002"}
    assert lines_of(export(tmp_path / "before")).keys() == expected
    run("import_clips", tmp_path / "clips")
    assert not Clip.objects.filter(sha256="").exists()
    assert lines_of(export(tmp_path / "after")).keys() == expected
