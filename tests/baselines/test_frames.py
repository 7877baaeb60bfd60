import subprocess

import imageio_ffmpeg
import numpy as np
import pytest

from baselines.features.frames import View, read_frames
from pipeline.media.convert import make_playable
from pipeline.refusal import Refusal
from tests.baselines.scenes import write_video

WHOLE, CROPPED = View(3, 32), View(30, 32, 32)


def ffmpeg(*arguments):
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *map(str, arguments)], check=True)


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


def brightening(count):
    """Each frame's grey is its number."""
    return [np.full((16, 16, 3), number % 256, np.uint8) for number in range(count)]


@pytest.fixture
def pattern(tmp_path):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "testsrc2=size=128x64:duration=0.2",
        "-pix_fmt",
        "yuv444p",
        tmp_path / "pattern.mp4",
    )
    return tmp_path / "pattern.mp4"


def test_frames_are_picked_by_time_from_a_late_start(tmp_path):
    video = write_video(tmp_path / "a.mp4", brightening(120), rate=60)
    ffmpeg("-i", video, "-c", "copy", "-output_ts_offset", 10, tmp_path / "late:1.mkv")
    stills, motion = read_frames(tmp_path / "late:1.mkv", [WHOLE, CROPPED])
    assert stills.mean(axis=(1, 2, 3)) == pytest.approx(range(0, 120, 20), abs=3)
    assert len(motion) == 60


def test_a_long_clip_is_sampled_throughout_in_bounded_memory(tmp_path):
    (frames,) = read_frames(write_video(tmp_path / "long.mp4", brightening(240), 1), [CROPPED])
    assert len(frames) == 120
    assert frames[-1].mean() == pytest.approx(229, abs=3)


@pytest.mark.parametrize(
    "display",
    [
        ["-display_rotation", 90],
        ["-display_rotation", 180],
        ["-display_rotation", 270],
        ["-display_hflip"],
        ["-display_rotation", 90, "-display_vflip"],
    ],
)
def test_frames_are_turned_and_mirrored_as_a_player_shows_them(pattern, tmp_path, display):
    ffmpeg(*display, "-i", pattern, "-c", "copy", tmp_path / "turned.mp4")
    ffmpeg("-i", tmp_path / "turned.mp4", "-qp", 0, tmp_path / "shown.mp4")
    turned, shown, stored = (
        read_frames(tmp_path / f"{name}.mp4", [CROPPED])[0] for name in ("turned", "shown", "pattern")
    )
    assert difference(turned, shown) < 5 < difference(stored, shown)


def test_the_crop_allows_for_pixels_that_are_not_square(pattern, tmp_path):
    ffmpeg("-i", pattern, "-vf", "scale=64:64", tmp_path / "narrow.mp4")
    assert (
        difference(read_frames(tmp_path / "narrow.mp4", [CROPPED])[0], read_frames(pattern, [CROPPED])[0])
        < 10
    )


def test_a_playlist_under_a_videos_name_is_refused(pattern, tmp_path):
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {pattern.name}\n")
    with pytest.raises(Refusal, match=r"list\.mp4: it is damaged, or is not a video"):
        read_frames(tmp_path / "list.mp4", [WHOLE])


@pytest.mark.real_data
def test_every_awkward_video_gives_frames(real_data):
    for path in sorted((real_data / "awkward").iterdir()):
        if "audio_only" in path.name:
            with pytest.raises(Refusal, match="no picture"):
                read_frames(path, [WHOLE])
        else:
            assert 1 <= len(read_frames(path, [WHOLE])[0]) <= 34, path.name


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["media3_dolbyVision-hdr.MOV", "media3_hlg10-color-test.mp4"])
def test_an_hdr_original_looks_like_its_playable_copy(real_data, tmp_path, name):
    make_playable(real_data / "awkward" / name, tmp_path / "copy.mp4", tmp_path / "strip.jpg")
    original, copy = (
        read_frames(path, [View(3, 224)])[0] for path in (real_data / "awkward" / name, tmp_path / "copy.mp4")
    )
    assert difference(original, copy) < 5
