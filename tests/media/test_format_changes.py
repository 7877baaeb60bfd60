"""Videos whose size, shape or timing changes midway, and interlaced ones."""

import struct

import av
import numpy as np
import pytest
from PIL import Image

from baselines.features.frames import View, read_frames
from pipeline.media.convert import make_playable
from pipeline.media.probe import probe
from tests.media.field_coded import write_field_coded_video
from tests.media.videos import H264, concatenate, ffmpeg, packets, pictures, red_corner, write_video

INTERLACED = ("-flags", "+ilme+ildct")
VP8 = ("-c:v", "libvpx")


def convert(original):
    output = original.with_name("playable.mp4")
    make_playable(original, output, original.with_name("strip.jpg"))
    return output


def write_square(path, size, *options, sample_aspect_ratio=1):
    """Write one second of a centred white square, half as high as the short side, on blue."""
    width, height = map(int, size.split("x"))
    side = min(width * sample_aspect_ratio, height) // 2
    box_width = round(side / sample_aspect_ratio)
    box = f"drawbox={(width - box_width) // 2}:{(height - side) // 2}:{box_width}:{side}:white:fill"
    source = f"color=blue:s={size}:d=1:r=25,{box},setsar={sample_aspect_ratio}"
    ffmpeg("-f", "lavfi", "-i", source, *options, path)
    return path


def measure_square_aspect_ratio(rgb):
    is_white = rgb.min(axis=2) > 128
    return is_white.any(axis=0).sum() / is_white.any(axis=1).sum()


def test_a_rotated_video_that_changes_size_is_whole_and_upright(tmp_path):
    parts = [write_video(tmp_path / f"{size}.ts", size=size) for size in ("192x128", "96x64")]
    joined = concatenate(tmp_path / "joined.ts", parts)
    ffmpeg("-display_rotation", 90, "-i", joined, "-c", "copy", tmp_path / "a.mp4")
    frames = pictures(convert(tmp_path / "a.mp4"))
    assert [(frame.shape[:2], red_corner(frame)) for frame in frames] == [((192, 128), "bottom left")] * 20
    assert np.abs(frames[-1] - frames[0]).mean() < 5


def test_an_interlaced_broadcast_that_changes_size_and_pixel_shape_plays(tmp_path):
    options = ("-vf", "setfield=tff", *INTERLACED, "-c:v", "mpeg2video", "-q:v", 2)
    standard = write_square(tmp_path / "sd.ts", "160x180", *options, sample_aspect_ratio=2)
    high = write_square(tmp_path / "hd.ts", "640x360", *options)
    (tmp_path / "a.ts").write_bytes(standard.read_bytes() + high.read_bytes())
    frames = pictures(convert(tmp_path / "a.ts"))
    assert len(frames) == pytest.approx(50, abs=1)
    assert {frame.shape[:2] for frame in frames} == {(360, 640)}
    assert [measure_square_aspect_ratio(frame) for frame in frames] == pytest.approx(
        [1] * len(frames), abs=0.03
    )


def test_a_broadcast_that_changes_only_its_pixel_shape_gets_bars(tmp_path):
    options = ("-c:v", "mpeg2video", "-q:v", 2)
    wide = write_square(tmp_path / "wide.ts", "160x180", *options, sample_aspect_ratio=2)
    narrow = write_square(tmp_path / "narrow.ts", "160x180", *options, sample_aspect_ratio=1)
    (tmp_path / "a.ts").write_bytes(wide.read_bytes() * 2 + narrow.read_bytes())
    frames = pictures(convert(tmp_path / "a.ts"))
    assert [measure_square_aspect_ratio(frames[i]) for i in (10, -10)] == pytest.approx([1, 1], abs=0.04)
    assert frames[-10][:, :60].max() < 20


@pytest.mark.parametrize(("extension", "codec"), [("webm", VP8), ("mkv", H264)])
def test_a_video_that_turns_midway_keeps_its_proportions(tmp_path, extension, codec):
    suffix = "ts" if codec == H264 else extension  # MPEG-TS repeats the parameter sets in the stream
    parts = [write_square(tmp_path / f"{size}.{suffix}", size, *codec) for size in ("320x180", "180x320")]
    original = concatenate(tmp_path / f"a.{extension}", parts)
    frames = pictures(convert(original))
    assert {frame.shape[:2] for frame in frames} == {(180, 320)}
    assert [measure_square_aspect_ratio(frame) for frame in frames] == pytest.approx([1] * 50, abs=0.05)
    assert frames[-1][:, :100].max() < 20 and frames[-1][:, -100:].max() < 20

    strip = np.asarray(Image.open(tmp_path / "strip.jpg"))
    (features,) = read_frames(original, [View(1, 180, 180)])
    assert measure_square_aspect_ratio(strip[:, strip.shape[1] // 2 :]) == pytest.approx(1, abs=0.07)
    assert measure_square_aspect_ratio(features[1]) == pytest.approx(1, abs=0.05)


def test_a_broadcast_that_starts_between_key_frames_and_changes_size_starts_at_once(tmp_path):
    sizes = ("96x64", "192x128", "96x64")
    parts = [write_video(tmp_path / f"{n}.ts", size=size).read_bytes() for n, size in enumerate(sizes)]
    (tmp_path / "a.ts").write_bytes(parts[0][188 * 10 :] + parts[1] + parts[2])
    assert len(pictures(convert(tmp_path / "a.ts"))) == 20


def test_a_repeated_timestamp_plays(tmp_path):
    repeat = r"setts=ts=if(eq(N\,5)\,PREV_OUTPTS\,TS)"
    original = write_video(tmp_path / "a.mkv", *H264, "-bsf:v", repeat, seconds=2)
    with av.open(original) as container:
        assert len({packet.pts for packet in container.demux(video=0) if packet.size}) == 19
    assert [red_corner(frame) for frame in pictures(convert(original))] == ["top left"] * 20


@pytest.mark.parametrize("rotation", [0, 90])
def test_interlaced_video_is_not_combed(tmp_path, rotation):
    moving_bar = "color=black:s=128x96:d=1:r=50,geq=16+219*between(X-2*N\\,0\\,15):128:128"
    source = f"{moving_bar},tinterlace=interleave_top,setfield=tff"
    ffmpeg("-f", "lavfi", "-i", source, *INTERLACED, *H264, "-crf", 5, tmp_path / "stored.mp4")
    ffmpeg("-display_rotation", rotation, "-i", tmp_path / "stored.mp4", "-c", "copy", tmp_path / "a.mp4")

    def measure_combing(frame):
        return np.abs(frame[0::2] - frame[1::2]).mean()

    converted = np.rot90(pictures(convert(tmp_path / "a.mp4"))[12], -rotation // 90)
    assert converted.shape[:2] == (96, 128)
    assert measure_combing(converted) < 1 < 5 < measure_combing(pictures(tmp_path / "stored.mp4")[12])


def test_field_coded_avchd_has_its_true_frame_rate(tmp_path):
    original = write_field_coded_video(tmp_path / "00001.MTS", frame_count=50, frame_rate=25)
    assert len(packets(original)) == 100
    assert (probe(original).timing.frame_rate, probe(original).timing.seconds) == (25, 2)
    assert len(pictures(convert(original))) == 50
    (frames,) = read_frames(original, [View(5, 16)])
    assert frames.mean(axis=(1, 2, 3)) == pytest.approx(np.arange(0, 50, 5) * 4 * 255 / 219, abs=3)


def test_a_crop_in_the_container_is_applied_and_raises_no_false_alarm(tmp_path):
    original = write_square(tmp_path / "a.mov", "256x128", *H264)
    content = bytearray(original.read_bytes())
    clean_aperture = struct.pack(">I4s8i", 40, b"clap", 128, 1, 96, 1, 0, 1, 0, 1)
    offset = content.rindex(b"moov")
    for box_type in b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1":
        offset = content.index(box_type, offset)
        content[offset - 4 : offset] = (int.from_bytes(content[offset - 4 : offset]) + 40).to_bytes(4)
    offset = content.index(b"avcC", offset) - 4
    original.write_bytes(content[:offset] + clean_aperture + content[offset:])
    frame = pictures(convert(original))[0]
    assert frame.shape[:2] == (96, 128)
    assert measure_square_aspect_ratio(frame) == pytest.approx(1, abs=0.03)
