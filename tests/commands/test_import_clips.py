import os
import shutil
import unicodedata
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from annotation.models import Campaign, Clip, LogEntry
from annotation.services.clip_files import filmstrip_name, video_name
from tests.commands.importing import clips, home, refusal, run, written  # noqa: F401 (a fixture)
from tests.media.videos import write_video
from tests.support.processes import wait_until

pytestmark = pytest.mark.django_db


def stored(name):
    return Path(default_storage.path(name))


def folder_of(root, *names, first=0):
    for number, name in enumerate(names, first):
        write_video(root / name, colour=f"0x00{number * 7:02x}ff")
    return root


def test_videos_become_playable_clips_in_the_queue(tmp_path):
    folder = folder_of(tmp_path / "in", "run/a.MP4", unicodedata.normalize("NFD", "ダンス/b.mov"), "c.mkv")
    written(folder / "run/._a.MP4", "resource fork")
    written(folder / "notes.txt", "")
    output = run("import_clips", folder, "--campaign", "spring", "--captions-per-clip", 3)
    assert "added to spring: 3" in output and "ignored: 1 (.txt)" in output
    assert LogEntry.objects.get(event="clips-imported").details == {"count": 3}
    assert clips("label") == {"run/a": "run", "ダンス/b": "ダンス", "c": ""}
    for clip in Clip.objects.filter(campaign__slug="spring"):
        assert (clip.seconds, clip.width, clip.height, clip.open_slots, clip.licence) == (1, 96, 64, 3, "")
        assert clip.ticket and stored(video_name(clip.sha256)).exists()
        assert Image.open(stored(filmstrip_name(clip.sha256))).size == (180, 120)


def test_a_second_import_converts_only_what_is_lost(tmp_path):
    run("import_clips", folder_of(tmp_path / "in", "a.mp4", "b.mp4"))
    kept, lost = (stored(video_name(sha256)) for sha256 in clips("sha256").values())
    written_at = kept.stat().st_mtime_ns
    lost.unlink()
    assert "default: 0. Already there: 2" in run("import_clips", tmp_path / "in")
    assert lost.exists() and kept.stat().st_mtime_ns == written_at


def test_bad_files_are_named_and_good_ones_kept(tmp_path):
    folder = folder_of(tmp_path / "in", "good.mp4")
    written(folder / "bad.mp4", "not a video")
    (folder / "link.mp4").symlink_to("nowhere")
    shutil.copy(folder / "good.mp4", folder / os.fsdecode("動画.mp4".encode("cp932")))
    message = refusal("import_clips", folder)
    assert "bad.mp4: it is damaged" in message and "link.mp4: it cannot be read" in message
    assert "its name is not UTF-8" in message
    assert list(clips()) == ["good"]


def test_a_refused_import_creates_no_campaign(tmp_path):
    good = folder_of(tmp_path / "good", "a.mp4")
    (tmp_path / "bad").mkdir()
    assert "no videos" in refusal("import_clips", tmp_path / "bad")
    written(tmp_path / "bad/a.mp4", "not a video")
    assert "a.mp4: it is damaged" in refusal("import_clips", tmp_path / "bad")
    assert "No such file" in refusal("import_clips", tmp_path / "absent")
    assert "from 1 to" in refusal("import_clips", good, "--captions-per-clip", 0)
    assert 'no column "source"' in refusal(
        "import_clips", good, "--sources", written(tmp_path / "s.csv", "clip\n")
    )
    assert "such as b.mp4" in refusal("import_clips", good, "--list", written(tmp_path / "list.txt", "b.mp4"))
    assert not Campaign.objects.exists()


def test_a_known_id_with_other_content_needs_a_prefix(tmp_path):
    run("import_clips", folder_of(tmp_path / "first", "run/a.mp4"))
    before = clips("sha256")
    second = folder_of(tmp_path / "second", "run/a.mp4", first=9)
    assert "already has a clip run/a, with other content" in refusal("import_clips", second)
    assert clips("sha256") == before
    run(
        "import_clips",
        second,
        "--prefix",
        "june",
        "--sources",
        written(tmp_path / "s.csv", "clip,source\nrun/a,x"),
    )
    assert clips("label", "source") == {"run/a": ("run", ""), "june/run/a": ("run", "x")}


def test_a_namesake_does_not_bring_a_clip_in_twice(tmp_path):
    run("import_clips", folder_of(tmp_path / "in", "a.mp4"))
    run("import_clips", folder_of(tmp_path / "in", "a.mov", first=9))
    assert sorted(clips()) == ["a", "a.mov"]


def test_sources_may_come_after_the_videos(tmp_path):
    run("import_clips", folder_of(tmp_path / "in", "run/007.mp4", "run/b.mp4"))
    sources = written(tmp_path / "sources.csv", "Source;Clip\nNA;007\nNA;run/b.mp4\nx;other\n")
    assert "1 for 2 clips. Rows for unknown clips, ignored: 1" in run(
        "import_clips", tmp_path / "in", "--sources", sources
    )
    assert clips("source") == {"run/007": "NA", "run/b": "NA"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,x", "row 2: a is ambiguous"),
        ("run/a,x\nrun/a,y", "row 3: run/a is given two sources"),
        ('"run"/a,x', "quote"),
    ],
)
def test_a_doubtful_source_stops_the_import(tmp_path, rows, cause):
    folder = folder_of(tmp_path / "in", "run/a.mp4", "walk/a.mp4")
    assert cause in refusal(
        "import_clips", folder, "--sources", written(tmp_path / "s.csv", f"clip,source\n{rows}")
    )
    assert not clips()


def test_a_clip_that_was_created_without_a_video_gets_one(tmp_path):
    captions = written(tmp_path / "captions.csv", "clip,place,person,action\nrun/a.mp4,部屋,人,走る\n")
    run("import_captions", captions, "--create-clips")
    assert clips("ticket") == {"run/a": None}
    run("import_clips", folder_of(tmp_path / "in", "run/a.mp4"))
    clip = Clip.objects.get()
    assert clip.ticket and clip.open_slots == 4


def test_stair_actions_as_downloaded(tmp_path):
    listed = [
        "nod/a001-0001Y.mp4",
        "nod/a001-0002C.mp4",
        "bow/a003-0001X.mp4",
        "bow/a003-0002Z.mp4",
        "bow/a003-0003Y.mp4",
    ]
    folder = folder_of(tmp_path / "STAIR_Actions_v1.1", *listed, "bow/a003-0004Y.mp4")
    (folder / "empty").mkdir()
    written(
        tmp_path / "actionlist.csv",
        "Action ID,English category,Japanese category\na001,nod,頷く\na003,bow,お辞儀\n",
    )
    script = (
        f"#!/bin/sh\ntouch {tmp_path}/ran\nwhile read id start length file; do :; done << EOS\n"
        "-abc 1 5 a001-0001Y.mp4\ncutted_videos/-abc 9 0 a003-0001X.mp4\n"
        "xyz 3 -2 a099-0001Y.mp4\nEOS\necho a b c\n"
    )
    output = run(
        *("import_clips", folder),
        *("--list", written(tmp_path / "train.txt", "".join(f"{name} 1\n" for name in listed[1:]))),
        *("--list", written(tmp_path / "val.txt", f"{listed[0]} 1\nnod/a001-0009Y.mp4 1\n")),
        *("--exclude", written(tmp_path / "inappropriate.csv", "\ufeffa003-0003Y.mp4\r\na050-0001Y.mp4")),
        *("--sources", written(tmp_path / "clipping_Y.sh", script)),
    )
    assert clips("label_ja", "licence", "source") == {
        "nod/a001-0001Y": ("頷く", "CC-BY", "-abc"),
        "nod/a001-0002C": ("頷く", "CC0-1.0", ""),
        "bow/a003-0001X": ("お辞儀", "YouTube", "-abc"),
        "bow/a003-0002Z": ("お辞儀", "unknown", ""),
    }
    assert "missing from the folder: 1.\n  nod/a001-0009Y.mp4" in output
    assert "no list, left out: 1" in output and "unknown clips, ignored: 1" in output
    assert not (tmp_path / "ran").exists()


def test_an_exclusion_that_comes_too_late_is_reported(tmp_path):
    run("import_clips", folder_of(tmp_path / "in", "a.mp4", "b.mp4"))
    output = run("import_clips", tmp_path / "in", "--exclude", written(tmp_path / "no.txt", "b"))
    assert "imported before and still there: 1.\n  b\n" in output


def test_a_killed_import_is_finished_by_the_next(installation, tmp_path):
    original = write_video(tmp_path / "a.mp4", "-c:v", "mpeg4", size="320x240", seconds=3).read_bytes()
    (tmp_path / "in").mkdir()
    for number in range(40):
        (tmp_path / f"in/{number}.mp4").write_bytes(original + bytes(number))
    process = installation.start("import_clips", tmp_path / "in")
    wait_until(lambda: list(installation.home.glob("files/videos/*/*.mp4")))
    process.kill()
    process.communicate()
    hashes = "print(json.dumps(list(Clip.objects.values_list('sha256', flat=True))))"
    registered = installation.python(hashes)
    assert len(registered) < 40
    assert set(registered) <= {path.stem for path in installation.home.glob("files/videos/*/*.mp4")}

    installation.run("import_clips", tmp_path / "in")
    finished = sorted(installation.python(hashes))
    assert len(finished) == 40
    for pattern in "files/videos/*/*.mp4", "files/filmstrips/*/*.jpg":
        assert sorted(path.stem for path in installation.home.glob(pattern)) == finished
    assert not list(installation.home.glob("converting/*"))
