"""Where the storage keeps each clip's files. They are named by content, so campaigns share them."""

import shutil
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage

from pipeline.atomic_files import write_atomically

VIDEO_PREFIX = "videos/"


def video_name(sha256: str) -> str:
    return f"{VIDEO_PREFIX}{sha256[:2]}/{sha256}.mp4"


def filmstrip_name(sha256: str) -> str:
    return f"filmstrips/{sha256[:2]}/{sha256}.jpg"


def open_video(sha256: str) -> IO[bytes]:
    return default_storage.open(video_name(sha256))


def video_on_disk(sha256: str) -> Path:
    """For a program that needs a path. From S3, the video is fetched into the data folder once."""
    name = video_name(sha256)
    try:
        return Path(default_storage.path(name))
    except NotImplementedError:
        path = _get_fetched_path(sha256)
    if not path.exists() and default_storage.exists(name):
        with open_video(sha256) as video, write_atomically(path, private=True) as copy:
            shutil.copyfileobj(video, copy)
    return path


def discard_fetched_video(sha256: str) -> None:
    _get_fetched_path(sha256).unlink(missing_ok=True)


def _get_fetched_path(sha256: str) -> Path:
    return settings.DOKODARE_HOME / "fetched" / video_name(sha256)
