"""Which of a clip's frames form each input of a network. Decoding processes import this, so no torch."""

import math

import numpy as np

CHUNK_FRAMES = 16
XCLIP_FRAMES = 8
XCLIP_SPAN = 80  # ten seconds of its view: it was trained on frames spread over clips that long


def each_frame(count: int) -> np.ndarray:
    return np.arange(count)


def consecutive_chunks(count: int) -> np.ndarray:
    """Chunks × 16 frame numbers. The last chunk reaches back to be full, and a shorter clip is looped."""
    starts = np.minimum(np.arange(0, count, CHUNK_FRAMES), max(count - CHUNK_FRAMES, 0))
    return (starts[:, None] + np.arange(CHUNK_FRAMES)) % count


def spread_frames(count: int) -> np.ndarray:
    """Spans × 8 frame numbers, evenly spread over the clip."""
    picks = math.ceil(count / XCLIP_SPAN) * XCLIP_FRAMES
    return ((np.arange(picks) + 0.5) * count / picks).astype(int).reshape(-1, XCLIP_FRAMES)
