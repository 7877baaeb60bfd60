"""Compare sampled frames of a converted video with those of its original."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import Image

from pipeline.media.frames import DecodedFrame, FrameRenderer, iter_frames, letterbox
from pipeline.media.probe import Video, probe
from pipeline.refusal import Refusal

REGULAR_SAMPLE_COUNT = 6  # at even intervals; key frames and format changes add samples
MAX_SAMPLE_COUNT = 100
THUMBNAIL_SIZE = 96
GRID_SIZES = (2, 4, 8, 16)  # cells along each side; each divides THUMBNAIL_SIZE
MIN_CELL_PIXELS = 12  # along a side: smaller cells would show chroma subsampling as a difference
# Two frames differ if over this share of their grid cells differ by over this much in a colour channel.
MAX_CELL_DIFFERENCE = 40
MAX_DIFFERING_SHARE = 0.03
# In seconds: how far from its original's time a frame may be, and how much the durations may differ.
MAX_TIME_DIFFERENCE = 0.5

_MIN_FRAME_STEP = 1 / 60
_TIMESTAMP_TOLERANCE = 0.002


class _Thumbnail(NamedTuple):
    rgb: np.ndarray
    aspect_ratio: float


@dataclass
class _Sample:
    """The original's frames in a short window, any of which the frame rate conversion may pick."""

    start_seconds: float
    thumbnails: list[_Thumbnail] = field(default_factory=list)


class FrameComparison:
    """Samples the frames of `original` as they are decoded, and then validates a conversion of it."""

    def __init__(self, original: Path | IO[bytes], video: Video) -> None:
        self._original, self._video, self._renderer = original, video, FrameRenderer(video)
        self._half_window = 1.25 * max(float(1 / video.timing.frame_rate), _MIN_FRAME_STEP)
        self._samples: list[_Sample] = []
        self._sampled_keys: set[Hashable] = set()
        self._seconds = 0.0

    def add_frame(self, frame: DecodedFrame, frame_format: Hashable) -> None:
        """Start a sample at the first frame and the first key frame of each interval and `frame_format`."""
        self._seconds = max(self._seconds, frame.end_seconds)
        interval = int(frame.seconds / self._video.timing.seconds * REGULAR_SAMPLE_COUNT)
        keys = {(interval, frame_format, False), (interval, frame_format, frame.pixels.key_frame)}
        if not keys <= self._sampled_keys and len(self._samples) < MAX_SAMPLE_COUNT:
            self._sampled_keys |= keys
            self._samples.append(_Sample(frame.seconds))
        window_start = frame.seconds - 2 * self._half_window
        if open_samples := [sample for sample in self._samples if sample.start_seconds >= window_start]:
            thumbnails = self._render_thumbnails(frame)
            for sample in open_samples:
                sample.thumbnails += thumbnails

    def validate_output(
        self, output: Path, canvas_aspect_ratio: float, *, is_stream_copy: bool = False, thread_count: int = 1
    ) -> None:
        """Raise `Refusal` unless `output` has the original's duration and pictures.

        Of a stream copy, whose packets are the original's, only the key frames are decoded.
        """
        video = probe(output)
        seconds = video.timing.seconds
        if abs(seconds - self._seconds) > MAX_TIME_DIFFERENCE + self._half_window + self._seconds / 20:
            raise _build_error(f"it lasts {seconds:.1f} s, and the original {self._seconds:.1f} s")
        renderer, mismatches = FrameRenderer(video), {}
        pending = sorted(self._samples, key=lambda sample: sample.start_seconds, reverse=True)
        short_side = min(self._video.width, self._video.height, video.width, video.height)
        grid_size = max((n for n in GRID_SIZES if n * MIN_CELL_PIXELS <= short_side), default=GRID_SIZES[0])
        delay = _TIMESTAMP_TOLERANCE if is_stream_copy else self._half_window
        for frame in iter_frames(output, video, thread_count=thread_count, key_frames_only=is_stream_copy):
            while pending and pending[-1].start_seconds + delay < frame.end_seconds:
                sample = pending.pop()
                if frame.seconds >= sample.start_seconds - _TIMESTAMP_TOLERANCE:
                    grid = _compute_grid(renderer.render(frame, THUMBNAIL_SIZE, THUMBNAIL_SIZE), grid_size)
                    if not _matches_any(grid, sample.thumbnails, canvas_aspect_ratio):
                        mismatches[frame.seconds] = grid
        if mismatches and (times := self._find_unmatched_times(mismatches, canvas_aspect_ratio)):
            raise _build_error(f"its picture at {min(times):.1f} s differs from the original's")

    def _find_unmatched_times(self, grids: dict[float, np.ndarray], canvas_aspect_ratio: float) -> set[float]:
        """Decode the original again, and compare each output frame in `grids` with every frame near its time.

        FFmpeg may repair faulty timestamps differently, which moves a frame out of its sample's window.
        """
        unmatched = set(grids)
        for frame in iter_frames(self._original, self._video):
            start, end = frame.seconds - MAX_TIME_DIFFERENCE, frame.end_seconds + MAX_TIME_DIFFERENCE
            if nearby := [time for time in unmatched if start <= time <= end]:
                thumbnails = self._render_thumbnails(frame)
                unmatched -= {t for t in nearby if _matches_any(grids[t], thumbnails, canvas_aspect_ratio)}
            if not unmatched:
                break
        return unmatched

    def _render_thumbnails(self, frame: DecodedFrame) -> list[_Thumbnail]:
        """The deinterlacer keeps one field of an interlaced frame, so each field gets a thumbnail too."""
        fields = ("", "top", "bottom") if frame.pixels.interlaced_frame else ("",)
        return [
            _Thumbnail(self._renderer.render(frame, THUMBNAIL_SIZE, THUMBNAIL_SIZE, name), frame.aspect_ratio)
            for name in fields
        ]


def _matches_any(grid: np.ndarray, thumbnails: Iterable[_Thumbnail], canvas_aspect_ratio: float) -> bool:
    for rgb, aspect_ratio in thumbnails:
        expected = letterbox(rgb, aspect_ratio, canvas_aspect_ratio, THUMBNAIL_SIZE, THUMBNAIL_SIZE)
        differences = np.abs(grid - _compute_grid(expected, len(grid))).max(axis=2)
        if (differences > MAX_CELL_DIFFERENCE).mean() <= MAX_DIFFERING_SHARE:
            return True
    return False


def _compute_grid(rgb: np.ndarray, grid_size: int) -> np.ndarray:
    return np.asarray(Image.fromarray(rgb).reduce(THUMBNAIL_SIZE // grid_size), np.int16)


def _build_error(cause: str) -> Refusal:
    return Refusal(f"its conversion went wrong: {cause}. Save it as H.264 in MP4 with a video editor")
