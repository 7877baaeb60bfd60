"""Every file, list entry and source row of a clip import is used or named."""

import shutil

import openpyxl
import pytest

from annotation.models import Campaign
from pipeline.media.folder import find_videos
from pipeline.readers.clip_lists import MAX_LIST_BYTES
from tests.commands.importing import clips, home, refusal, run, written  # noqa: F401 (a fixture)
from tests.media.videos import ffmpeg, write_video

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    root = tmp_path_factory.mktemp("clips")
    for name, colour in (
        ("fall/s1", "blue"),
        ("fall/s2", "green"),
        ("walk/007", "white"),
        ("walk/120", "black"),
    ):
        write_video(root / f"{name}.mp4", colour=colour)
    return root


def test_whatever_decodes_as_video_is_imported_and_the_rest_is_named(tmp_path, directory):
    root = tmp_path / "in"
    write_video(root / "wave/anim.GIF", "-c:v", "gif")
    write_video(root / "raw.y4m", "-pix_fmt", "yuv420p", colour="green")
    shutil.copy(directory / "walk/007.mp4", root / "no-extension")
    shutil.copy(directory / "walk/120.mp4", root / "camera.dat")
    for still in "logo.gif", "photo.jpg":
        write_video(root / still, "-frames:v", 1)
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", root / "voice.m4a")
    written(root / "notes.txt", "FFmpeg can draw text as a video.\n" * 500)
    output = run("import_clips", root)
    assert clips("seconds") == {"wave/anim": 1, "raw": 1, "no-extension": 1, "camera.dat": 1}
    assert output.endswith("  logo.gif\n  notes.txt\n  photo.jpg\n  voice.m4a\n")
    assert find_videos(root).keys() == clips().keys()


def test_a_directory_without_videos_is_refused_with_its_files(tmp_path):
    (tmp_path / "in").mkdir()
    written(tmp_path / "in/clips.zip", "")
    assert "only these other files: clips.zip." in refusal("import_clips", tmp_path / "in")


def test_exclusions_that_match_nothing_are_listed_and_a_near_match_is_held_back(tmp_path, directory):
    lines = "# faces\nfall/S1.mp4\nfall/s2.mp4 # 顔が映っている\ncooking/120.mp4\n#NAME?\n"
    output = run("import_clips", directory, "--exclude", written(tmp_path / "exclude.txt", lines))
    assert sorted(clips()) == ["walk/007", "walk/120"]
    assert "Excluded: 2.\n  fall/s1\n  fall/s2\n" in output
    assert (
        "Exclusions that match no video: 3.\n"
        "  fall/S1.mp4 (exclude.txt, line 2; fall/s1 is similar, and was excluded)\n"
        "  cooking/120.mp4 (exclude.txt, line 4)\n"
        "  #NAME? (exclude.txt, line 5)\n"
    ) in output


def test_a_list_names_what_it_leaves_out_and_what_it_misses(tmp_path, directory):
    listing = written(tmp_path / "list.csv", "fall/s1.mp4,fall/s2.mp4\n7\n")
    output = run("import_clips", directory, "--list", listing)
    assert sorted(clips()) == ["fall/s1", "fall/s2"]
    assert "Videos in no list, left out: 2.\n  walk/007\n  walk/120\n" in output
    assert "  7 (list.csv, line 2; there is walk/007)\n" in output


def test_a_list_may_be_a_workbook_with_its_clips_in_any_column(tmp_path, directory):
    workbook = openpyxl.Workbook()
    for row in ["No.", "動画", "理由"], [120, "s1", "暗い"]:
        workbook.active.append(row)
    workbook.save(tmp_path / "list.xlsx")
    run("import_clips", directory, "--list", tmp_path / "list.xlsx")
    assert list(clips()) == ["fall/s1"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("7,tape", "no row matches a clip"),
        ("other,tape", "no row matches a clip"),
        ("", "no row matches a clip"),
        ("7,tape\n120,tape", "row 2: 7 is no clip, but walk/007 is"),
        ("s1,tape\nfall/S2.mp4,tape", "row 3: fall/S2.mp4 is no clip, but fall/s2 is"),
        ("s1,tape\ns2,#NAME?", "row 3: #NAME? is an Excel error"),
        ("s1,tape\n2.02405E+13,tape", "row 3: 2.02405E+13 is a number that Excel has rounded"),
    ],
)
def test_a_sources_table_that_would_let_the_split_leak_is_refused(tmp_path, directory, rows, cause):
    table = written(tmp_path / "sources.csv", f"clip,source\n{rows}")
    assert cause in refusal("import_clips", directory, "--sources", table)
    assert not Campaign.objects.exists()


def test_a_second_table_that_matches_nothing_is_refused_with_captions_too(tmp_path):
    captions = written(tmp_path / "captions.csv", "clip,place,person,action\na,部屋,人,走る\n")
    tables = [written(tmp_path / f"{name}.csv", f"clip,source\n{name},tape") for name in "ab"]
    options = ["--create-clips", "--sources", tables[0], "--sources", tables[1]]
    assert "b.csv: no row matches a clip" in refusal("import_captions", captions, *options)
    assert not clips()


def test_unused_source_rows_and_columns_are_named(tmp_path, directory):
    table = written(tmp_path / "sources.csv", "clip,source,camera\ns1,tape,A\ns2,,A\nother,tape,B\n")
    output = run("import_clips", directory, "--sources", table)
    assert f"ignored: 1.\n  {table}, row 4: other\n" in output
    assert "source cell is empty: 1.\n  fall/s2\n" in output and "camera" in output


@pytest.mark.parametrize("option", ["--list", "--exclude", "--sources", "--classes"])
def test_a_list_over_the_size_limit_is_refused_unread(tmp_path, directory, option):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(MAX_LIST_BYTES + 1)
    message = refusal("import_clips", directory, option, tmp_path / "huge.csv")
    assert "huge.csv: it is over the limit of 50 MB" in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("clip,duplicate_of\nwalk/007,fall/s1.mp4\n", ["fall/s1", "fall/s2", "walk/120"]),
        ("walk/007,walk/120\n", ["fall/s1", "fall/s2"]),
        ("walk/007\tfall/s1.mp4\t120\n", ["fall/s2", "walk/120"]),
    ],
)
def test_a_list_is_read_by_its_clip_column_or_else_by_every_id_on_a_line(tmp_path, directory, text, expected):
    run("import_clips", directory, "--exclude", written(tmp_path / "exclude.csv", text))
    assert sorted(clips()) == expected


def test_another_directorys_rows_do_not_reach_a_directory_imported_under_its_own_name(tmp_path, directory):
    sources = written(tmp_path / "sources.csv", "clip,source\nwalk/007.mp4,tape1\nfall/120.mp4,tape2\n")
    excluded = written(tmp_path / "exclude.txt", "fall/007.mp4\n")
    run("import_clips", directory / "walk", "--prefix", "walk/", "--sources", sources, "--exclude", excluded)
    assert clips("source") == {"walk/007": "tape1", "walk/120": ""}
