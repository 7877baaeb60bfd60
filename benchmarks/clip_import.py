"""`import_clips` as a whole command, beside a plain loop of FFmpeg commands with the same settings.

    python -m benchmarks.clip_import [--clips 60]

The clips are generated: 5 seconds of a noisy test pattern at 640×360 and 30 frames a second, with sound.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import imageio_ffmpeg

from tests.support.installation import Installation

PATTERN = (
    "-f",
    "lavfi",
    "-i",
    "testsrc2=s=640x360:d=5:r=30,noise=alls=12:allf=t",
    "-f",
    "lavfi",
    "-i",
    "sine=d=5",
)
ENCODE = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "21", "-pix_fmt", "yuv420p")
COPY = ("-c:v", "copy")


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *arguments], check=True)


def generate(folder: Path, codec: str, clips: int) -> None:
    """Each copy has a title of its own, so that no two have the same content."""
    folder.mkdir()
    model = folder.with_suffix(".mp4")
    ffmpeg(*PATTERN, "-c:v", codec, "-b:v", "1500k", "-pix_fmt", "yuv420p", model)
    for number in range(clips):
        ffmpeg("-i", model, "-c", "copy", "-metadata", f"title={number}", folder / f"{number}.mp4")


def plain_loop(folder: Path, codec_options: tuple[str, ...]) -> None:
    video, strip = folder.with_name("out.mp4"), folder.with_name("out.jpg")
    for original in folder.iterdir():
        ffmpeg("-i", original, "-an", "-map_metadata", "-1", *codec_options, "-movflags", "+faststart", video)
        ffmpeg("-i", video, "-vf", "fps=1,scale=-2:120,tile=5x1", "-frames:v", "1", strip)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clips", type=int, default=60)
    clips = parser.parse_args().clips
    print(f"| {clips} clips | `import_clips` | Run again | Loop that encodes | Loop that copies |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch, "home"))
        installation.run("migrate")
        for title, codec in ("H.264 that fits", "libx264"), ("MPEG-4, to be encoded", "mpeg4"):
            folder = Path(scratch, codec)
            generate(folder, codec, clips)
            times = [seconds(installation.run, "import_clips", folder, "--campaign", codec) for _ in range(2)]
            times.append(seconds(plain_loop, folder, ENCODE))
            copying = f"{seconds(plain_loop, folder, COPY):.1f} s" if codec == "libx264" else "does not play"
            print("|", " | ".join([title, *(f"{time:.1f} s" for time in times), copying]), "|", flush=True)


if __name__ == "__main__":
    main()
