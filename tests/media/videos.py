"""Small generated videos, and what is in the files that come out."""

import subprocess

import av
import imageio_ffmpeg
import numpy as np

H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-pix_fmt", "yuv420p")


def ffmpeg(*arguments):
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)], check=True)


def write_video(path, *options, size="96x64", seconds=1, rate=10, colour="blue"):
    """One colour with a red top left quarter, which shows which way up it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = f"color={colour}:s={size}:d={seconds}:r={rate},drawbox=0:0:iw/2:ih/2:red:fill"
    ffmpeg("-f", "lavfi", "-i", picture, *(options or H264), f"file:{path}")
    return path


def pictures(path):
    with av.open(path) as video:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]


def packets(path):
    with av.open(path) as video:
        return [bytes(packet) for packet in video.demux(video=0) if packet.size]


def red_corner(picture):
    height, width, _ = picture.shape
    corners = {
        f"{row} {column}": picture[y * height // 4, x * width // 4]
        for row, y in (("top", 1), ("bottom", 3))
        for column, x in (("left", 1), ("right", 3))
    }
    (corner,) = [name for name, colour in corners.items() if np.abs(colour - (255, 0, 0)).max() < 40]
    return corner


def concatenate(path, parts):
    """Join the streams of `parts` without encoding them."""
    listing = path.with_suffix(".txt")
    listing.write_text("".join(f"file '{part}'\n" for part in parts))
    ffmpeg("-f", "concat", "-safe", 0, "-i", listing, "-c", "copy", path)
    listing.unlink()
    return path
