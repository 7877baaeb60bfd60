"""Makes any video into H.264 that every browser plays, with its filmstrip, and checks the result."""

import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import ffmpeg
import imageio_ffmpeg

from pipeline.media.frames import ASPECT_RATIO_TOLERANCE
from pipeline.media.limits import INPUT_OPTIONS, MAX_DECODER_PIXELS
from pipeline.media.probe import Orientation, Video, probe
from pipeline.media.scan import Scan, Segment, scan_video
from pipeline.refusal import Refusal

# Sizes are the long side and the short side, so that a portrait clip fares as well as a landscape one.
LARGEST_KEPT = (1920, 1088)
LARGEST_ENCODED = (1280, 720)
SHORTEST_SIDE = 48  # below this, the H.264 decoder of Windows gives up
MAX_FRAME_RATE = 60
MAX_BIT_RATE = 20_000_000

_PLAYABLE_PROFILES = {"Constrained Baseline", "Baseline", "Main", "High"}
_HIGHEST_LEVEL = 52
_BARE_MP4 = {
    "format": "mp4",
    "movflags": "+faststart",
    "fflags": "+bitexact",
    "map_metadata": -1,
    "map_chapters": -1,
}
_CUT_SHORT = re.compile(b"File ended prematurely|partial file")  # FFmpeg says so, yet succeeds
_FIRST_TIMESTAMP = re.compile(r"#tb 0: (?P<time_base>\d+/\d+).*?^0, *-?\d+, *(?P<pts>-?\d+)", re.S | re.M)
_LOG_PREFIX = re.compile(r"^(\[[^]]*\] *)+")

Stream = Any  # ffmpeg-python has no types


def make_playable(original: Path, video_file: Path, filmstrip_file: Path, threads: int = 1) -> Scan:
    """Write one upright video stream without sound or metadata, and return the scan of `original`.

    A stream that fits is copied. It is encoded if it does not fit, or if the copy fails validation.
    """
    video = probe(original)
    scan = scan_video(original, video, threads)
    scan.filmstrip.save(filmstrip_file, scan.canvas_aspect_ratio)
    source = ffmpeg.input(
        f"file:{original}", **INPUT_OPTIONS, max_pixels=MAX_DECODER_PIXELS, threads=threads, noautorotate=None
    )[str(video.stream)]
    if fits(video) and not (scan.is_interlaced or scan.has_format_change):
        with suppress(Refusal):
            _run(_build_copy(source, video, video_file), video, threads)
            scan.comparison.validate_output(video_file, scan.canvas_aspect_ratio, is_stream_copy=True)
            return scan
    _run(_build_encoding(source, video, scan, video_file, threads), video, threads)
    scan.comparison.validate_output(video_file, scan.canvas_aspect_ratio, thread_count=threads)
    return scan


def fits(video: Video) -> bool:
    short, long = sorted((video.width, video.height))
    return (
        video.codec == "h264"
        and video.profile in _PLAYABLE_PROFILES
        and video.level <= _HIGHEST_LEVEL
        and video.pixel_format in {"yuv420p", "yuvj420p"}
        and video.stored_as_shown
        and not video.hdr_transfer
        and long <= LARGEST_KEPT[0]
        and SHORTEST_SIDE <= short <= LARGEST_KEPT[1]
        and video.timing.tidy
        and round(video.timing.frame_rate) <= MAX_FRAME_RATE + 1
        and video.timing.bit_rate <= MAX_BIT_RATE
    )


def _build_copy(source: Stream, video: Video, path: Path) -> Stream:
    filters = ["setts=pts=PTS-STARTPTS:dts=DTS-STARTPTS"]
    if video.has_camera_notes:  # camcorders write their position inside the stream, in SEI units
        filters.append("filter_units=remove_types=6")
    return source.output(f"file:{path}", vcodec="copy", **{"bsf:v": ",".join(filters)}, **_BARE_MP4)


def _build_encoding(source: Stream, video: Video, scan: Scan, path: Path, threads: int) -> Stream:
    """Build the filter graph and the output.

    FFmpeg rebuilds the graph when the frame size or format changes, which resets `STARTPTS` and frame
    counters. The output options therefore set the frame count, and fill any gap at such a change.
    """
    rate = min(video.timing.frame_rate, Fraction(MAX_FRAME_RATE))
    origin = f"({_measure_start_time(source, video):.6f})/TB" if scan.has_format_change else "STARTPTS"
    # Before the rotation, because bwdif needs the fields in rows.
    pictures = source.filter("bwdif", mode="send_frame", deint="interlaced") if scan.is_interlaced else source
    pictures = pictures.filter("setpts", f"PTS-{origin}").filter("fps", rate, eof_action="pass")
    if video.hdr_transfer:
        pictures = _apply_tone_mapping(_scale_to_canvas(pictures, video, scan), video)
    else:
        matrix = video.assumed_color_matrix or "auto"
        colours = {"in_color_matrix": matrix, "out_color_matrix": "bt709", "out_range": "tv"}
        pictures = _scale_to_canvas(pictures, video, scan, **colours)
    pictures = (
        _apply_orientation(pictures.filter("format", "yuv420p"), video.orientation)
        .filter("setparams", colorspace="bt709", color_primaries="bt709", color_trc="bt709", range="tv")
        .filter("setfield", "prog")
        .filter("setsar", 1)
        .filter("sidedata", mode="delete")
    )
    frame_count = max(1, round(video.timing.seconds * rate))  # a last frame may claim days
    timing = {"fps_mode": "cfr", "r": rate, "frames:v": frame_count}
    return pictures.output(
        f"file:{path}", vcodec="libx264", preset="veryfast", crf=21, threads=threads, **timing, **_BARE_MP4
    )


def _measure_start_time(source: Stream, video: Video) -> float:
    """Return the time in seconds that FFmpeg gives the first frame."""
    options = {"format": "framecrc", "fps_mode": "passthrough", "enc_time_base": "demux", "frames:v": 1}
    listing = _run(source.output("pipe:", **options), video, threads=1)
    match = _FIRST_TIMESTAMP.search(listing.decode(errors="replace"))
    return float(Fraction(match["time_base"]) * int(match["pts"])) if match else 0


def _scale_to_canvas(pictures: Stream, video: Video, scan: Scan, **scale_options: str) -> Stream:
    """Scale to the output size, still in the stored orientation. A frame of another shape gets black bars."""
    width, height = _compute_output_size(*scan.canvas_size)
    canvas_aspect_ratio = scan.canvas_aspect_ratio
    if video.orientation.transpose:
        width, height, canvas_aspect_ratio = height, width, 1 / canvas_aspect_ratio
    if len(scan.frame_counts) == 1:
        return pictures.filter("scale", width, height, **scale_options)
    # The same rule as `frames.letterbox`.
    excess = f"(a*{_build_sample_aspect_ratio_expression(scan.segments)}/{canvas_aspect_ratio})"
    scaled_width = f"if(lt({excess},1/{ASPECT_RATIO_TOLERANCE}),2*ceil({width}*{excess}/2),{width})"
    scaled_height = f"if(gt({excess},{ASPECT_RATIO_TOLERANCE}),2*ceil({height}/{excess}/2),{height})"
    return pictures.filter("scale", scaled_width, scaled_height, eval="frame", **scale_options).filter(
        "pad", width, height, -1, -1, eval="frame"
    )


def _build_sample_aspect_ratio_expression(segments: Sequence[Segment]) -> str:
    """FFmpeg's own `sar` keeps the stream's first value, although a broadcast may change it."""
    expression = str(first_ratio := segments[0].sample_aspect_ratio)
    ratio_by_size: dict[tuple[int, int], float] = {}
    for start_seconds, width, height, ratio in segments:
        if ratio != ratio_by_size.get((width, height), first_ratio):
            # A new size identifies its frames exactly. Otherwise the time does, to within a frame.
            has_started = f"gte(t,{start_seconds - 0.008:.3f})" if (width, height) in ratio_by_size else "1"
            expression = f"if(eq(iw,{width})*eq(ih,{height})*{has_started},{ratio},{expression})"
        ratio_by_size[width, height] = ratio
    return expression


def _apply_orientation(pictures: Stream, orientation: Orientation) -> Stream:
    if orientation.transpose:
        pictures = pictures.filter("transpose", "cclock_flip")
    if orientation.flip_horizontal:
        pictures = pictures.filter("hflip")
    return pictures.filter("vflip") if orientation.flip_vertical else pictures


def _apply_tone_mapping(pictures: Stream, video: Video) -> Stream:
    """HDR's reference white, 203 nits, becomes nearly white, and what is brighter is rolled off."""
    return (
        pictures.filter(
            "setparams", color_trc=video.hdr_transfer, color_primaries="bt2020", colorspace="bt2020nc"
        )
        .filter("zscale", transfer="linear", npl=203)
        .filter("format", "gbrpf32le")
        .filter("zscale", primaries="bt709")
        .filter("tonemap", "mobius", desat=0, peak=1000 / 203)
        .filter("zscale", transfer="bt709", matrix="bt709", range="tv")
    )


def _compute_output_size(width: float, height: float) -> tuple[int, int]:
    short, long = sorted((width, height))
    scale = min(max(1, SHORTEST_SIDE / short), LARGEST_ENCODED[0] / long, LARGEST_ENCODED[1] / short)
    return 2 * max(1, round(width * scale / 2)), 2 * max(1, round(height * scale / 2))


def _run(outputs: Stream, video: Video, threads: int) -> bytes:
    options = ["-nostdin", "-y", "-loglevel", "error", "-filter_complex_threads", str(threads)]
    command = outputs.compile([imageio_ffmpeg.get_ffmpeg_exe(), *options])
    try:
        result = subprocess.run(command, capture_output=True, timeout=300 + 60 * video.timing.seconds)
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"FFmpeg did not finish it in {error.timeout:.0f} seconds") from error
    if result.returncode or _CUT_SHORT.search(result.stderr):
        complaint = result.stderr.decode(errors="replace").partition("\n")[0]
        cause = _LOG_PREFIX.sub("", complaint).strip() or f"exit status {result.returncode}"
        raise Refusal(f"it is damaged, or could not be converted (FFmpeg: {cause})")
    return result.stdout
