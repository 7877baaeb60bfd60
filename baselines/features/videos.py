"""Finding each clip's video: in the release, among the user's originals, or in the data folder."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from baselines.release import Clip, Release
from pipeline.media.folder import find_videos
from pipeline.refusal import Refusal

# From the SHA-256 of a clip's original to where the installation keeps its playable copy.
StoredVideo = Callable[[str], Path]


def find_originals(folders: Sequence[Path], prefixes: Sequence[str]) -> dict[str, Path]:
    """Each folder goes with the prefix in the same position, as when its clips were imported."""
    if prefixes and len(prefixes) != len(folders):
        raise Refusal(
            'Give one --prefix for each --videos, in the same order, and "" for a folder without one.'
        )
    originals: dict[str, Path] = {}
    for folder, prefix in zip(folders, prefixes or [""] * len(folders), strict=True):
        for clip, path in find_videos(folder, prefix).items():
            if originals.setdefault(clip, path) != path:
                raise Refusal(
                    f"Both {originals[clip]} and {path} would be the clip {clip}. Is a --prefix missing?"
                )
    return originals


def locate_videos(
    release: Release, originals: dict[str, Path], stored: StoredVideo | None
) -> dict[str, Path]:
    """The clips whose video is in one of the three places, tried in that order."""
    videos = {}
    for clip in release.clips:
        places = filter(None, [_in_release(release, clip), originals.get(clip.id)])
        path = next(filter(Path.is_file, places), None)
        # Only then, because the installation may have to download it.
        if not path and stored and re.fullmatch("[0-9a-f]{64}", clip.sha256 or ""):
            path = stored(str(clip.sha256))
        if path and path.is_file():
            videos[clip.id] = path
    return videos


def _in_release(release: Release, clip: Clip) -> Path | None:
    if not clip.video:
        return None
    if Path(clip.video).anchor or ".." in Path(clip.video).parts:
        raise Refusal(f"The video of {clip.id} is outside the release: {clip.video}")
    return release.folder / clip.video
