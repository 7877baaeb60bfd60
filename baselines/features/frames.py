"""One pass over a video gives each network its frames: upright, in shape and colour, picked by timestamp."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.media.frames import DecodedFrame, FrameRenderer, iter_frames, letterbox
from pipeline.media.probe import Video, probe
from pipeline.refusal import Refusal

TIMESTAMP_ROUNDING = 0.005  # some containers count in milliseconds
# Frames are held in memory, so of a clip over two minutes only these stretches are used, evenly spread.
MOST_STRETCHES, STRETCH_SECONDS = 12, 10


@dataclass(frozen=True)
class View:
    """Which frames a network sees, and how they become squares."""

    per_second: float  # at most: no frame is repeated
    size: int
    short_side: int | None = None  # scale to this and crop the centre; None squeezes in the whole picture
    interpolation: str = "BILINEAR"


class Sampler:
    """Collects one view's frames. A frame of another shape than the first gets black bars."""

    def __init__(self, view: View, video: Video) -> None:
        self.frames: list[np.ndarray] = []
        self._view, self._last_tick = view, -1
        self._renderer = FrameRenderer(video, view.interpolation)
        self._aspect_ratio = video.width / video.height
        self._width, self._height = (
            round(side * view.short_side / min(video.width, video.height)) if view.short_side else view.size
            for side in (video.width, video.height)
        )

    def wants(self, seconds: float) -> bool:
        tick = math.floor((seconds + TIMESTAMP_ROUNDING) * self._view.per_second)
        is_new = tick > self._last_tick
        self._last_tick = max(tick, self._last_tick)
        return is_new

    def take(self, frame: DecodedFrame) -> None:
        rgb, size = self._renderer.render(frame, self._width, self._height), self._view.size
        if frame.aspect_ratio != self._aspect_ratio:
            rgb = letterbox(rgb, frame.aspect_ratio, self._aspect_ratio, self._width, self._height)
        top, left = (self._height - size) // 2, (self._width - size) // 2
        self.frames.append(rgb[top : top + size, left : left + size].copy())


def read_frames(path: Path, views: Sequence[View]) -> list[np.ndarray]:
    """For each view, frames × size × size × RGB."""
    try:
        video = probe(path)
        samplers = [Sampler(view, video) for view in views]
        period = max(video.timing.seconds / MOST_STRETCHES, STRETCH_SECONDS)
        for frame in iter_frames(path, video):
            for sampler in samplers:
                if frame.seconds % period < STRETCH_SECONDS and sampler.wants(frame.seconds):
                    sampler.take(frame)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    return [np.stack(sampler.frames) for sampler in samplers]
