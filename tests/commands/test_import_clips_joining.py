"""Videos that arrive after `import_captions --create-clips`."""

import shutil

import pytest

from annotation.models import Caption, Clip
from tests.commands.importing import clips, home, run, written  # noqa: F401 (a fixture)
from tests.media.videos import write_video

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def write_videos(tmp_path_factory):
    """A function that puts a different video at each of the given paths."""
    directory = tmp_path_factory.mktemp("videos")
    videos = [write_video(directory / f"{colour}.mp4", colour=colour) for colour in ("blue", "green")]

    def write(root, *names):
        for name, video in zip(names, videos, strict=False):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(video, root / name)
        return root

    return write


def create_clips(tmp_path, *names):
    rows = "".join(f"{name},部屋,人,走る\n" for name in names)
    table = written(tmp_path / "captions.csv", f"clip,place,person,action\n{rows}")
    run("import_captions", table, "--create-clips", "--approved")
    return table


def get_playability():
    return {name: bool(sha256) for name, sha256 in clips("sha256").items()}


def test_a_video_joins_the_clip_of_its_bare_name_and_gives_it_its_id(tmp_path, write_videos):
    table = create_clips(tmp_path, "a001-0000C")
    directory = write_videos(tmp_path / "in", "drinking/a001-0000C.mp4")
    sources = written(tmp_path / "sources.csv", "clip,source\na001-0000C,tape")
    output = run("import_clips", directory, "--sources", sources)
    assert "drinking/a001-0000C (the clip a001-0000C)" in output
    assert clips("label", "source", "open_slots") == {"drinking/a001-0000C": ("drinking", "tape", 4)}
    assert "default: 0. Already there: 1" in run("import_clips", directory)
    run("import_captions", table, "--create-clips", "--approved")
    assert (Clip.objects.count(), Caption.objects.count()) == (1, 1)


def test_a_released_clip_keeps_its_id(tmp_path, write_videos):
    create_clips(tmp_path, "001")
    run("export_dataset", tmp_path / "release")
    directory = write_videos(tmp_path / "in", "run/001.mp4")
    run("import_clips", directory)
    sources = written(tmp_path / "sources.csv", "clip,source\nrun/001.mp4,tape")
    assert "default: 0. Already there: 1" in run("import_clips", directory, "--sources", sources)
    assert clips("label", "source", "split", "width") == {"001": ("run", "tape", "train", 96)}


def test_a_video_without_a_directory_joins_the_clip_that_has_one(tmp_path, write_videos):
    create_clips(tmp_path, "run/001.mp4")
    directory = write_videos(tmp_path / "in", "001.mp4")
    run("import_clips", directory)
    assert "default: 0. Already there: 1" in run("import_clips", directory)
    assert get_playability() == {"run/001": True}


def test_a_name_from_label_studio_joins_the_video_that_was_uploaded(tmp_path, write_videos):
    create_clips(tmp_path, "/data/upload/1/0a1b2c3d-廊下_1.mp4")
    run("import_clips", write_videos(tmp_path / "in", "廊下 1.mp4"))
    assert get_playability() == {"廊下 1": True}


def test_the_name_of_the_imported_directory_decides_between_labels(tmp_path, write_videos):
    create_clips(tmp_path, "run/001", "walk/001", "walk/002")
    run("import_clips", write_videos(tmp_path / "run", "001.mp4", "002.mp4"))
    assert get_playability() == {"run/001": True, "walk/001": False, "walk/002": False, "002": True}

    write_videos(tmp_path / "walk", "003.mp4", "001.mp4")
    run("import_clips", tmp_path / "walk", "--sources", written(tmp_path / "s.csv", "clip,source\n001,tape"))
    assert "default: 0. Already there: 2" in run("import_clips", tmp_path / "run")
    assert (clips("source")["run/001"], clips("source")["walk/001"]) == ("", "tape")
    assert len({clips("sha256")[name] for name in ("run/001", "walk/001")} - {""}) == 2


@pytest.mark.parametrize(
    ("clip_names", "video_paths", "expected_note"),
    [
        (["001"], ["run/001.mp4", "walk/001.mp4"], "001 could be run/001 or walk/001"),
        (["run/001", "walk/001"], ["001.mp4"], "walk/001 could be 001"),
        (["cooking/001"], ["falling/001.mp4"], "cooking/001 could be falling/001"),
        (["7"], ["run/007.mp4"], "7 could be run/007"),
    ],
    ids=["two videos", "two clips", "another directory", "lost zeros"],
)
def test_an_uncertain_match_is_named_and_not_made(
    tmp_path, write_videos, clip_names, video_paths, expected_note
):
    create_clips(tmp_path, *clip_names)
    assert expected_note in run("import_clips", write_videos(tmp_path / "in", *video_paths))
    videos = {path.removesuffix(".mp4"): True for path in video_paths}
    assert get_playability() == dict.fromkeys(clip_names, False) | videos


def test_a_video_that_is_left_out_still_makes_a_bare_name_ambiguous(tmp_path, write_videos):
    create_clips(tmp_path, "001")
    directory = write_videos(tmp_path / "in", "run/001.mp4", "walk/001.mp4")
    run("import_clips", directory, "--exclude", written(tmp_path / "exclude.txt", "walk/001"))
    assert get_playability() == {"001": False, "run/001": True}
