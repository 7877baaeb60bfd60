import json

import pytest
from django.core.management import CommandError

from annotation.models import Clip
from annotation.services.clip_files import video_on_disk
from tests.exporters.releases import add_clip, campaign, card_of, export, lines_of, run

pytestmark = pytest.mark.django_db


@pytest.fixture
def _three_kinds():
    add_clip("home/own", video=b"own")
    add_clip("drinking/a001-0001C", video=b"stair", licence="CC0-1.0")
    add_clip("captions-only")


def videos_of(release):
    return {
        name: line["video"] and (release / line["video"]).read_bytes()
        for name, line in lines_of(release).items()
    }


@pytest.mark.usefixtures("_three_kinds")
def test_videos_of_stair_actions_are_withheld_and_counted(tmp_path):
    out = tmp_path / "out"
    assert "1 included, 1 withheld, 1 missing" in run("export_dataset", out, "--with-videos")
    assert videos_of(out) == {"home/own": b"own", "drinking/a001-0001C": None, "captions-only": None}
    assert list(out.rglob("*.mp4")) == [out / "videos/home/own.mp4"]
    assert json.loads((out / "manifest.json").read_bytes())["videos"]["withheld"] == 1
    assert "Do not pass it on" not in card_of(out)


@pytest.mark.usefixtures("_three_kinds")
def test_a_copy_for_ones_own_use_has_them_and_says_so(tmp_path):
    out = export(tmp_path / "out", "--with-videos", "--own-use")
    assert videos_of(out) == {"home/own": b"own", "drinking/a001-0001C": b"stair", "captions-only": None}
    assert "Do not pass it on" in card_of(out)


@pytest.mark.usefixtures("_three_kinds")
def test_without_the_option_there_are_none(tmp_path):
    with pytest.raises(CommandError, match="Add --with-videos"):
        export(tmp_path / "out", "--own-use")
    assert set(videos_of(export(tmp_path / "out")).values()) == {None}
    assert not (tmp_path / "out" / "videos").exists()


def test_odd_ids_each_keep_their_own_video_inside_the_release(tmp_path):
    names = ["../../up", "/root", "a", "A", "a.mp4/b", "a\\b", "nul", "長" * 200, ".hidden", "x//y"]
    for name in names:
        add_clip(name, video=name.encode())
    out = export(tmp_path / "deep" / "out", "--with-videos")
    assert videos_of(out) == {name: name.encode() for name in names}
    assert set(tmp_path.rglob("*.mp4")) == set((out / "videos").rglob("*.mp4"))
    assert "intact" in run("verify_release", out)


def test_a_lost_video_fails_the_export_by_name_and_stores_no_split(tmp_path):
    video_on_disk(add_clip("lost", video=b"lost").sha256).unlink()
    with pytest.raises(CommandError, match=r"clip lost: videos/\S+ is missing"):
        export(tmp_path / "out", "--with-videos")
    assert list(tmp_path.iterdir()) == []
    assert (Clip.objects.get().split, campaign().split_seed) == ("", None)
