import random

import pytest

from pipeline.media.convert import make_playable
from pipeline.media.limits import MAX_BYTES
from pipeline.media.store import content_hash
from pipeline.refusal import Refusal
from tests.media.videos import H264, ffmpeg, write_video

NOISY = ("-vf", "noise=alls=40:allf=t", *H264)


def refusal_of(original):
    with pytest.raises(Refusal) as refused:
        content_hash(original)
        make_playable(original, original.with_name("out.mp4"), original.with_name("out.jpg"))
    return str(refused.value)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"<html>Not found</html>", "not a video")])
def test_a_failed_download(tmp_path, content, cause):
    (tmp_path / "a.mp4").write_bytes(content)
    assert cause in refusal_of(tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", []), ("a.mp4", ["-movflags", "+faststart"]), ("a.mkv", []), ("a.avi", [])]
)
def test_half_of_a_file(tmp_path, name, options):
    original = write_video(tmp_path / name, *NOISY, *options, seconds=4)
    original.write_bytes(original.read_bytes()[: original.stat().st_size // 2])
    assert "damaged" in refusal_of(original)


def test_damage_in_the_middle(tmp_path):
    original = write_video(tmp_path / "a.mp4", *NOISY, seconds=4)
    content = bytearray(original.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 8000] = random.Random(0).randbytes(8000)
    original.write_bytes(content)
    assert "damaged" in refusal_of(original)


def test_sound_with_a_cover_is_no_video(tmp_path):
    cover = [
        "-f",
        "lavfi",
        "-i",
        "sine=d=1",
        "-map",
        0,
        "-map",
        1,
        "-c:v",
        "png",
        "-disposition:v",
        "attached_pic",
    ]
    assert "no picture" in refusal_of(write_video(tmp_path / "a.mp4", *cover, seconds=0.1))


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, playlist):
    write_video(tmp_path / "other.ts")
    (tmp_path / "a.mp4").write_text(playlist)
    assert "not a video" in refusal_of(tmp_path / "a.mp4")


def test_the_limit_on_size(tmp_path):
    with (tmp_path / "a.mp4").open("wb") as sparse:
        sparse.truncate(MAX_BYTES + 1)
    assert "limit of 4 GB" in refusal_of(tmp_path / "a.mp4")


def test_the_limit_on_duration(tmp_path):
    assert "limit of 30 minutes" in refusal_of(write_video(tmp_path / "a.mp4", seconds=1900, rate=0.1))


def test_the_limit_on_duration_in_a_transport_stream(tmp_path):
    assert "limit of 30 minutes" in refusal_of(write_video(tmp_path / "a.ts", seconds=1900, rate=0.2))


def test_the_limit_on_pixels_where_the_decoder_refuses_the_picture(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=8500x8500", "-frames:v", 1, "-c:v", "mjpeg", tmp_path / "a.avi")
    assert "picture is over the limit" in refusal_of(tmp_path / "a.avi")


def test_the_limit_on_pixels(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=8200x4400", "-frames:v", 1, "-c:v", "mjpeg", tmp_path / "a.avi")
    assert "8200×4400 picture is over the limit" in refusal_of(tmp_path / "a.avi")
