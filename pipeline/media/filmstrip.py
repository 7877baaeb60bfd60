"""A clip at a glance: one JPEG with a row of frames, one for each second."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from pipeline.media.frames import DecodedFrame, FrameRenderer, letterbox
from pipeline.media.probe import Video

HEIGHT = 120
MAX_FRAMES = 60  # a longer clip is sampled evenly
MAX_FRAME_WIDTH = 480
_TIMESTAMP_TOLERANCE = 0.001


class Filmstrip:
    """Collects the frame that is on display at the start of each second of `video`."""

    def __init__(self, video: Video) -> None:
        # A clip of 5.005 s has no frame that starts in its sixth second.
        seconds = max(1, math.ceil(video.timing.seconds - float(1 / video.timing.frame_rate) / 2))
        self._frame_count = min(seconds, MAX_FRAMES)
        self._interval = seconds / self._frame_count
        self._renderer = FrameRenderer(video)
        self._frames: list[tuple[np.ndarray, float]] = []  # each with its aspect ratio

    def add_frame(self, frame: DecodedFrame) -> None:
        while not self._frames or (
            len(self._frames) < self._frame_count
            and len(self._frames) * self._interval + _TIMESTAMP_TOLERANCE < frame.end_seconds
        ):
            rgb = self._renderer.render(frame, _compute_frame_width(frame.aspect_ratio), HEIGHT)
            self._frames.append((rgb, frame.aspect_ratio))

    def save(self, path: Path, canvas_aspect_ratio: float) -> None:
        width = _compute_frame_width(canvas_aspect_ratio)
        frames = [letterbox(rgb, ratio, canvas_aspect_ratio, width, HEIGHT) for rgb, ratio in self._frames]
        Image.fromarray(np.hstack(frames)).save(path, "JPEG", quality=85)


def _compute_frame_width(aspect_ratio: float) -> int:
    return min(max(round(HEIGHT * aspect_ratio), 1), MAX_FRAME_WIDTH)
