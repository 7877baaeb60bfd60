import pytest

from pipeline.checks import check
from pipeline.demo import write_demo_clips
from pipeline.media.convert import fits
from pipeline.media.folder import find_videos
from pipeline.media.probe import probe
from tests.media.videos import pictures


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return write_demo_clips(folder), find_videos(folder)


def test_a_dozen_moving_clips_of_five_seconds_need_only_a_remux(demo):
    clips, files = demo
    assert sorted(clip.clip for clip in clips) == sorted(files) and len(files) == 12
    for video in map(probe, files.values()):
        assert fits(video) and video.timing.seconds == pytest.approx(5)
    frames = pictures(files["waving/beach"])
    assert abs(frames[4] - frames[11]).max() > 100


def test_each_has_five_different_captions_that_pass_the_checks(demo):
    clips, _ = demo
    assert {len(set(clip.captions)) for clip in clips} == {5}
    assert [finding for clip in clips for phrases in clip.captions for finding in check(phrases)] == []
