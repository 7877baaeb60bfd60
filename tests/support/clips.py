"""Tiny generated videos."""

import av
import numpy as np


def write_clips(folder, count, first=0):
    """Each lasts two seconds and has a content of its own. Returns the folder."""
    for number in range(first, first + count):
        path = folder / ("walking", "reading")[number % 2] / f"secret-{number:03}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", rate=10, width=64, height=48, pix_fmt="yuv420p")
            for step in range(20):
                picture = np.full((48, 64, 3), (number * 37 % 256, number * 11 % 256, 120), np.uint8)
                picture[16:32, step * 3 : step * 3 + 6] = 255
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
            container.mux(stream.encode())
    return folder
