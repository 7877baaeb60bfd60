"""Decode every frame of a video once, independently of FFmpeg's filters, and record what later steps need."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

import av
import numpy as np

from pipeline.media.comparison import FrameComparison
from pipeline.media.filmstrip import Filmstrip
from pipeline.media.frames import ASPECT_RATIO_TOLERANCE, iter_frames
from pipeline.media.probe import Video
from pipeline.refusal import Refusal


class Segment(NamedTuple):
    """The start of a run of frames with one stored size and format."""

    start_seconds: float
    width: int
    height: int
    sample_aspect_ratio: float


@dataclass
class Scan:
    comparison: FrameComparison
    filmstrip: Filmstrip
    frame_counts: Counter[tuple[float, float]] = field(default_factory=Counter)  # by display size
    segments: list[Segment] = field(default_factory=list)
    is_interlaced: bool = False
    # Depends only on the decoded frames, so it is equal for one stream in different containers.
    frames_sha256: str = ""

    @property
    def canvas_size(self) -> tuple[float, float]:
        """The largest display size that has the aspect ratio of the most frequent one."""
        [((width, height), _)] = self.frame_counts.most_common(1)
        return max(
            size
            for size in self.frame_counts
            if 1 / ASPECT_RATIO_TOLERANCE <= size[0] / size[1] * height / width <= ASPECT_RATIO_TOLERANCE
        )

    @property
    def canvas_aspect_ratio(self) -> float:
        width, height = self.canvas_size
        return width / height

    @property
    def has_format_change(self) -> bool:
        return len(self.segments) > 1


def scan_video(file: Path | IO[bytes], video: Video, thread_count: int = 1) -> Scan:
    """Scan `file`, which `video` describes. Raises `Refusal` if a frame is damaged."""
    scan, digest = Scan(FrameComparison(file, video), Filmstrip(video)), hashlib.sha256()
    previous_format = None
    for index, frame in enumerate(iter_frames(file, video, thread_count=thread_count)):
        pixels = frame.pixels
        # Players hide damage, but a worker would have to describe it. A broadcast always has some.
        if pixels.is_corrupt and not video.broadcast:
            raise Refusal(f"it is damaged: its frame at {frame.seconds:.1f} s cannot be decoded completely")
        geometry = pixels.width, pixels.height, frame.sample_aspect_ratio
        frame_format = (*geometry, pixels.rotation, pixels.format.name, pixels.colorspace, pixels.color_range)
        if frame_format != previous_format:
            scan.segments.append(Segment(frame.seconds, *geometry))
            previous_format = frame_format
        scan.frame_counts[frame.display_size] += 1
        scan.is_interlaced |= pixels.interlaced_frame
        scan.comparison.add_frame(frame, frame_format)
        scan.filmstrip.add_frame(frame)
        if index.bit_count() <= 1:  # frames 0, 1, 2, 4, 8 and so on
            digest.update(_read_planes(pixels))
    if not scan.segments:
        raise Refusal("it is damaged: none of its pictures can be decoded")
    digest.update(_read_planes(pixels) + scan.frame_counts.total().to_bytes(8))
    scan.frames_sha256 = digest.hexdigest()
    return scan


def _read_planes(frame: av.VideoFrame) -> bytes:
    """Return the YUV 4:2:0 samples of `frame`, without the padding at the end of each row."""
    planes = frame.reformat(format="yuv420p", threads=1).planes
    rows = (np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width] for plane in planes)
    return b"".join(samples.tobytes() for samples in rows)
