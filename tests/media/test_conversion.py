import av
import numpy as np
import pytest
from PIL import Image

from pipeline.media.convert import fits, make_playable
from pipeline.media.probe import probe
from tests.media.videos import H264, ffmpeg, packets, pictures, red_corner, write_video


def converted(original):
    video = original.with_name("playable.mp4")
    make_playable(original, video, original.with_name("strip.jpg"))
    assert fits(probe(video))
    return video


def seconds_of(path):
    with av.open(path) as video:
        assert next(video.decode(video=0)).time == 0
        return video.duration / av.time_base


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.webm", "libvpx-vp9"),
        ("a.avi", "mpeg4"),
        ("a.wmv", "wmv2"),
        ("a.mpg", "mpeg2video"),
        ("a.mts", "libx264"),
        ("a.flv", "flv"),
        ("a.mov", "prores"),
        ("-運動 [1] 50%d;'x':.mkv", "ffv1"),
    ],
)
def test_every_container_comes_out_the_same(tmp_path, name, codec):
    video = converted(write_video(tmp_path / name, "-c:v", codec, rate=25, seconds=2))
    frames = pictures(video)
    assert (len(frames), frames[0].shape, red_corner(frames[0])) == (50, (64, 96, 3), "top left")
    assert seconds_of(video) == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv"])
def test_a_stream_that_fits_is_copied(tmp_path, name):
    original = write_video(tmp_path / name, "-c:v", "libx264", "-pix_fmt", "yuv420p", seconds=2)
    before = original.read_bytes()
    video = converted(original)
    assert packets(video) == packets(original)
    assert seconds_of(video) == pytest.approx(2, abs=0.05)
    assert video.read_bytes().index(b"moov") < video.read_bytes().index(b"mdat")
    assert original.read_bytes() == before


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_sound_second_pictures_and_metadata_are_left_behind(tmp_path, codec):
    tags = ["-metadata", "location=+35.6581+139.7017/", "-metadata:s:v", "handler_name=secret"]
    sound = ["-f", "lavfi", "-i", "sine=d=3", "-map", "0", "-map", "0", "-map", "1"]
    original = write_video(tmp_path / "a.mov", *sound, *tags, "-metadata", "title=secret", "-c:v", codec)
    assert b"139.7017" in original.read_bytes()
    video = converted(original)
    with av.open(video) as container:
        assert [stream.type for stream in container.streams] == ["video"]
        assert "location" not in container.metadata
    assert b"secret" not in video.read_bytes() and b"139.7017" not in video.read_bytes()
    assert seconds_of(video) == pytest.approx(1)


def test_a_position_inside_the_stream_is_left_behind(tmp_path):
    note = "h264_metadata=sei_user_data=17ee8c60-f84d-11d9-8cd6-0800200c9a66+N35E139"
    original = write_video(tmp_path / "a.mp4", *H264, "-bsf:v", note)
    assert b"N35E139" in original.read_bytes()
    video = converted(original)
    assert b"N35E139" not in video.read_bytes()
    assert np.array_equal(pictures(video), pictures(original))


@pytest.mark.parametrize(
    ("display", "shape", "corner"),
    [
        (["-display_rotation", "90"], (96, 64), "bottom left"),
        (["-display_rotation", "-90"], (96, 64), "top right"),
        (["-display_rotation", "180"], (64, 96), "bottom right"),
        (["-display_hflip"], (64, 96), "top right"),
        (["-display_vflip"], (64, 96), "bottom left"),
    ],
)
def test_a_turned_picture_comes_out_upright(tmp_path, display, shape, corner):
    ffmpeg(*display, "-i", write_video(tmp_path / "a.mp4"), "-c", "copy", tmp_path / "turned.mp4")
    picture = pictures(converted(tmp_path / "turned.mp4"))[0]
    assert (picture.shape[:2], red_corner(picture)) == (shape, corner)
    assert red_corner(np.asarray(Image.open(tmp_path / "strip.jpg"), int)) == corner


@pytest.mark.parametrize(
    ("size", "filters", "shape"),
    [
        ("96x64", "setsar=2", (64, 192)),
        ("96x64", "scale=161:121,setsar=1", (120, 160)),
        ("4x2", "null", (48, 96)),
        ("1440x2560", "null", (1280, 720)),
    ],
)
def test_a_picture_keeps_its_proportions(tmp_path, size, filters, shape):
    original = write_video(tmp_path / "a.mkv", "-vf", filters, "-c:v", "ffv1", size=size, seconds=0.2)
    assert pictures(converted(original))[0].shape[:2] == shape


@pytest.mark.parametrize(
    ("options", "rate", "seconds"),
    [
        (["-output_ts_offset", "10"], 10, 2),
        ([], 240, 2),
        (["-vf", "setpts='PTS+gte(N,10)*2/TB'", "-fps_mode", "vfr"], 10, 4),
    ],
    ids=["a late start", "240 frames a second", "a pause"],
)
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mp4", "mpeg4"), ("a.ts", "libx264")])
def test_a_clip_keeps_its_speed(tmp_path, options, rate, seconds, name, codec):
    original = write_video(tmp_path / name, *options, "-c:v", codec, rate=rate, seconds=2)
    assert seconds_of(converted(original)) == pytest.approx(seconds, abs=0.11)


def test_joined_broadcasts_keep_their_whole_length(tmp_path):
    original = write_video(tmp_path / "a.ts", seconds=2)
    original.write_bytes(original.read_bytes() * 2)
    assert seconds_of(converted(original)) == pytest.approx(4, abs=0.11)


def test_frames_that_were_trimmed_away_are_not_passed_on(tmp_path):
    ffmpeg("-ss", 1.5, "-i", write_video(tmp_path / "a.mp4", seconds=2), "-c", "copy", tmp_path / "cut.mp4")
    assert len(packets(tmp_path / "cut.mp4")) == 20
    assert len(packets(converted(tmp_path / "cut.mp4"))) == 5


def test_a_recording_may_change_size_midway(tmp_path):
    parts = [
        write_video(tmp_path / f"{size}.webm", "-c:v", "libvpx", size=size) for size in ("96x64", "192x128")
    ]
    (tmp_path / "parts.txt").write_text("".join(f"file {part.name}\n" for part in parts))
    ffmpeg("-f", "concat", "-i", tmp_path / "parts.txt", "-c", "copy", tmp_path / "call.webm")
    assert [red_corner(picture) for picture in pictures(converted(tmp_path / "call.webm"))] == [
        "top left"
    ] * 20


@pytest.mark.parametrize(
    ("transfer", "tag"), [("smpte2084", "auto"), ("arib-std-b67", "auto"), ("smpte2084", "unknown")]
)
def test_hdr_keeps_its_colours(tmp_path, transfer, tag):
    colours = f"zscale=tin=bt709:pin=bt709:t={transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203"
    to_hdr = f"format=gbrp,{colours},format=yuv420p10le,setparams=color_trc={tag}"
    original = write_video(tmp_path / "a.mkv", "-vf", to_hdr, "-c:v", "ffv1", colour="0x20a040")
    green = np.array([0x20, 0xA0, 0x40])
    assert np.abs(pictures(original)[0][48, 72] - green).max() > 40
    assert np.abs(pictures(converted(original))[0][48, 72] - green).max() < 15


def test_a_filmstrip_has_the_frame_of_each_second(tmp_path):
    converted(write_video(tmp_path / "a.mp4", "-vf", "geq=16+T*40:128:128", *H264, seconds=4.5))
    strip = np.asarray(Image.open(tmp_path / "strip.jpg").convert("L"), int)
    assert strip.shape == (120, 5 * 180)
    assert list(strip[60, 90::180]) == pytest.approx([second * 40 * 255 / 219 for second in range(5)], abs=3)


@pytest.mark.parametrize(("seconds", "frames"), [(0.1, 1), (5, 5), (200, 60)])
def test_a_filmstrip_is_never_empty_or_endless(tmp_path, seconds, frames):
    converted(write_video(tmp_path / "a.mp4", seconds=seconds))
    assert Image.open(tmp_path / "strip.jpg").size == (frames * 180, 120)
