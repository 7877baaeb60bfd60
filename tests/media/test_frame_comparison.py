"""A conversion that ruins the picture is refused, and one of a difficult picture is not."""

import pytest

from pipeline.media import convert
from pipeline.media.convert import make_playable
from pipeline.refusal import Refusal
from tests.media.videos import H264, ffmpeg, packets, pictures

MOVING = "testsrc2=s=192x128:d=2:r=25,scroll=h=0.007"


def convert_generated(directory, source, *options, name="a.mkv"):
    ffmpeg("-f", "lavfi", "-i", source, *(options or ("-c:v", "ffv1")), directory / name)
    make_playable(directory / name, directory / "out.mp4", directory / "strip.jpg")
    return directory / "out.mp4"


def ruin_outputs(monkeypatch, filters, run_count=1):
    """Pass what the first `run_count` runs of FFmpeg write through `filters`."""
    run_ffmpeg, remaining = convert._run, list(range(run_count))

    def run_and_ruin(output, *arguments, **options):
        result = run_ffmpeg(output, *arguments, **options)
        if remaining:
            remaining.pop()
            path = output.node.kwargs["filename"]
            ffmpeg("-i", path, "-vf", filters, *H264, "-fps_mode", "passthrough", f"{path}.mp4")
            ffmpeg("-i", f"{path}.mp4", "-c", "copy", path)
        return result

    monkeypatch.setattr(convert, "_run", run_and_ruin)


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ("drawbox=0:ih/2:iw:ih/2:green:fill:enable='gte(t,1)'", "picture at 1.0 s differs"),
        ("vflip", "picture at 0.0 s differs"),
        ("scale=iw/2:ih,pad=2*iw:ih:-1:-1", "picture at 0.0 s differs"),
        ("hue=s=0", "picture at 0.0 s differs"),
        ("trim=end_frame=1,tpad=stop=49:stop_mode=clone", "differs"),
        ("trim=end=1", "lasts 1.0 s, and the original 2.0 s"),
    ],
    ids=["half green", "upside down", "squashed", "grey", "frozen", "cut short"],
)
def test_a_ruined_conversion_is_refused(tmp_path, monkeypatch, filters, cause):
    ruin_outputs(monkeypatch, filters)
    with pytest.raises(Refusal, match=f"its conversion went wrong: .*{cause}"):
        convert_generated(tmp_path, MOVING)


def test_a_ruined_stream_copy_is_encoded_instead(tmp_path, monkeypatch):
    ruin_outputs(monkeypatch, "vflip")
    output = convert_generated(tmp_path, MOVING, *H264, name="a.mp4")
    assert packets(output) != packets(tmp_path / "a.mp4")
    assert abs(pictures(output)[0] - pictures(tmp_path / "a.mp4")[0]).mean() < 10


@pytest.mark.parametrize(
    ("source", "options", "name"),
    [
        (
            "nullsrc=s=64x64:d=1:r=10,format=yuv444p,geq=random(1)*255:random(2)*255:random(3)*255",
            (),
            "a.mkv",
        ),
        ("testsrc2=s=192x128:d=0.5:r=240,scroll=h=0.1", (), "a.mkv"),
        ("color=s=96x64:d=1:r=240,geq=16+219*mod(N\\,2):128:128", (), "a.mkv"),
        (
            "testsrc2=s=192x128:d=1:r=50,scroll=h=0.05,tinterlace=interleave_top,setfield=tff",
            ("-flags", "+ilme+ildct", "-c:v", "mpeg2video", "-q:v", 2),
            "a.ts",
        ),
        (MOVING, ("-c:v", "libx264", "-pix_fmt", "yuv420p"), "a.avi"),
        ("testsrc2=s=16x16:d=1:r=10", ("-c:v", "gif"), "a.gif"),
    ],
    ids=["colour noise", "a fast pan", "flicker", "an interlaced pan", "B-frames in AVI", "a tiny GIF"],
)
def test_a_difficult_picture_raises_no_false_alarm(tmp_path, source, options, name):
    assert len(pictures(convert_generated(tmp_path, source, *options, name=name))) >= 10
