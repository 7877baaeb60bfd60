import unicodedata

import pytest

from pipeline.readers.caption_plan import CaptionPlan
from pipeline.readers.captions import CaptionRow
from pipeline.readers.clip_names import ClipNames
from pipeline.text.template import Phrases

CLIPS = ["run/01", "walk/01", "walk/02", "ダンス/007", "twin.mp4", "twin.mov", "top"]


@pytest.mark.parametrize(
    ("reference", "clips"),
    [
        ("run/01", ["run/01"]),
        ("./run/01.MP4", ["run/01"]),
        ("C:\\data\\clips\\run\\01.mp4", ["run/01"]),
        ("clips/run/01.mp4", ["run/01"]),
        ("02", ["walk/02"]),
        ("02.mp4", ["walk/02"]),
        ("/media/02.mp4", []),
        ("https://example.org/02.mp4", ["walk/02"]),
        ("https://example.org/clips/%E3%83%80%E3%83%B3%E3%82%B9/007.mp4?signature=1", ["ダンス/007"]),
        ("/clips/top.mp4", ["top"]),
        ("/clips/run/top.mp4", []),
        ("/clips/%E3%83%80%E3%83%B3%E3%82%B9/top.mp4", []),
        ("/data/local-files/?d=run/top.mp4", []),
        (unicodedata.normalize("NFD", "ダンス/007"), ["ダンス/007"]),
        ("twin.mov", ["twin.mov"]),
        ("01", ["run/01", "walk/01"]),
        ("twin", ["twin.mp4", "twin.mov"]),
        ("run/02", []),
        ("/clips/run/02.mp4", []),
        ("jump/top", []),
        ("7", []),
        ("", []),
    ],
)
def test_a_clip_is_an_id_a_path_or_a_bare_name(reference, clips):
    assert ClipNames(CLIPS).find(reference) == clips


def planned(references, known=CLIPS, create_clips=False, **more):
    rows = [CaptionRow("row", reference, Phrases("部屋", "人", "歩く"), **more) for reference in references]
    plan = CaptionPlan(rows, known, create_clips)
    return [clip for clip, _ in plan.iter_good_rows()], [cause for _, cause in plan.iter_bad_rows()]


def test_an_id_that_lost_its_zeros_gets_a_hint():
    assert planned(["7"]) == ([], ["unknown clip 7 (there is ダンス/007)"])
    assert planned(["7.0"]) == ([], ["unknown clip 7.0 (there is ダンス/007)"])


def test_namesakes_from_two_folders_never_become_one_clip():
    clips, causes = planned(["/a/top.mp4", "/b/top.mp4", "top"])
    assert clips == ["top"] and all("ambiguous" in cause for cause in causes)


def test_new_clips_get_the_ids_that_their_videos_would():
    references = ["/d/sit/1.mp4", "/d/eat/1.mp4", "sit/1", "x.mp4", "x.mov", "y.mp4", "y"]
    assert planned(references, [], True) == (["sit/1", "eat/1", "sit/1", "x.mp4", "x.mov", "y", "y"], [])


def test_a_release_s_ids_are_taken_as_they_are():
    assert planned(["02", "z.mp4"], create_clips=True, is_release=True) == (["02", "z.mp4"], [])
