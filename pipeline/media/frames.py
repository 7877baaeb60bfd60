"""Decode a video's frames, and render them as a player would: cropped, upright and in standard colours."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import IO

import av
import av.filter
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter
from PIL import Image

from pipeline.media.hdr import tone_map
from pipeline.media.probe import (
    Video,
    compute_display_size,
    decode_packet,
    open_container,
    validate_frame_size,
)
from pipeline.media.timing import LONGEST_BROADCAST_PAUSE

# A frame is stretched, not letterboxed, if its aspect ratio is within this factor of the canvas's.
ASPECT_RATIO_TOLERANCE = 1.02
_FULL_CHROMA = Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND  # or colour is at half the width


@dataclass(frozen=True, slots=True)
class DecodedFrame:
    pixels: av.VideoFrame
    seconds: float  # since the first frame
    end_seconds: float  # when the next frame replaces it
    sample_aspect_ratio: float
    display_size: tuple[float, float]

    @property
    def aspect_ratio(self) -> float:
        return self.display_size[0] / self.display_size[1]


def iter_frames(
    file: Path | IO[bytes], video: Video, *, thread_count: int = 1, key_frames_only: bool = False
) -> Iterator[DecodedFrame]:
    """Yield the frames of `file`, which `video` describes, in display order."""
    frame_step, seconds = float(1 / video.timing.frame_rate), 0.0
    decoded = chain(_decode_frames(file, video, thread_count, key_frames_only), [None])
    for current, following in pairwise(decoded):
        assert current is not None
        pixels, time, sample_aspect_ratio = current
        next_time = following[1] if following else None
        step = frame_step if time is None or next_time is None else next_time - time
        if video.broadcast and not 0 <= step <= LONGEST_BROADCAST_PAUSE:
            step = frame_step
        size = compute_display_size(pixels, sample_aspect_ratio, video.orientation, video.crop)
        yield DecodedFrame(pixels, seconds, seconds + step, sample_aspect_ratio, size)
        seconds += step


def _decode_frames(
    file: Path | IO[bytes], video: Video, thread_count: int, key_frames_only: bool
) -> Iterator[tuple[av.VideoFrame, float | None, float]]:
    """Yield each frame with its timestamp in seconds, if it has one, and its sample aspect ratio."""
    with open_container(file) as container:
        container.flags &= ~av.container.Flags.gen_pts.value  # PyAV's default misorders the B-frames of AVI
        stream = next(stream for stream in container.streams.video if stream.index == video.stream)
        decoder, sample_aspect_ratio = stream.codec_context, video.sample_aspect_ratio
        if thread_count > 1:
            decoder.thread_count, decoder.thread_type = thread_count, "AUTO"
        if key_frames_only:
            decoder.skip_frame = "NONKEY"
        tick = float(stream.time_base or 1)
        for packet in container.demux(stream):
            for frame in decode_packet(packet, video.broadcast):
                validate_frame_size(frame.width, frame.height)
                if video.broadcast and frame.key_frame:  # other containers declare one ratio for all frames
                    sample_aspect_ratio = float(decoder.sample_aspect_ratio or 1)
                timestamp = frame.best_effort_timestamp
                yield frame, None if timestamp is None else timestamp * tick, sample_aspect_ratio


class FrameRenderer:
    """Renders frames of `video` as height × width × RGB arrays. Not thread-safe."""

    def __init__(self, video: Video, interpolation: str = "AREA") -> None:
        self._video, self._reformatter = video, VideoReformatter()
        self._interpolation = Interpolation[interpolation] | _FULL_CHROMA

    def render(self, frame: DecodedFrame, width: int, height: int, field: str = "") -> np.ndarray:
        """Return the picture, or only its "top" or "bottom" `field`, stretched to `width` × `height`."""
        video, pixels, crop = self._video, frame.pixels, self._video.crop
        if video.orientation.transpose:
            width, height = height, width
        x_scale = width / max(1, pixels.width - crop.left - crop.right)
        y_scale = height / max(1, pixels.height - crop.top - crop.bottom)
        left, top = round(crop.left * x_scale), round(crop.top * y_scale)
        scaled = self._reformatter.reformat(
            _extract_field(pixels, field) if field else pixels,
            left + width + round(crop.right * x_scale),
            top + height + round(crop.bottom * y_scale),
            "rgb48le" if video.hdr_transfer else "rgb24",
            src_colorspace="ITU709" if video.assumed_color_matrix == "bt709" else None,
            interpolation=self._interpolation,
            threads=1,
        )
        rgb = scaled.to_ndarray()[top : top + height, left : left + width]
        if video.hdr_transfer:
            rgb = tone_map(rgb, video.hdr_transfer)
        transpose, flip_horizontal, flip_vertical = video.orientation
        rgb = rgb.swapaxes(0, 1) if transpose else rgb
        return rgb[:: -1 if flip_vertical else 1, :: -1 if flip_horizontal else 1].copy()


def _extract_field(pixels: av.VideoFrame, field: str) -> av.VideoFrame:
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=pixels.width, height=pixels.height, format=pixels.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, graph.add("field", field), graph.add("buffersink")).configure()
    graph.vpush(pixels)
    return graph.vpull()


def letterbox(
    rgb: np.ndarray, aspect_ratio: float, canvas_aspect_ratio: float, width: int, height: int
) -> np.ndarray:
    """Centre a picture of `aspect_ratio` on a black canvas, and return the canvas at `width` × `height`."""
    excess = aspect_ratio / canvas_aspect_ratio
    if 1 / ASPECT_RATIO_TOLERANCE <= excess <= ASPECT_RATIO_TOLERANCE:
        excess = 1
    size = max(1, round(width * min(1, excess))), max(1, round(height / max(1, excess)))
    canvas = Image.new("RGB", (width, height))
    picture = Image.fromarray(rgb).resize(size, Image.Resampling.BILINEAR)
    canvas.paste(picture, ((width - size[0]) // 2, (height - size[1]) // 2))
    return np.asarray(canvas)
