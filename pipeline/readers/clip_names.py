"""Which clip a file means by an id, a path or a bare name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from heapq import nsmallest

from pipeline.media.folder import is_video, without_extension
from pipeline.readers.urls import get_file_path, get_upload_name, split_url, to_upload_name

_ABSOLUTE = re.compile(r"[/\\]|~/|[A-Za-z]:[/\\]|[a-z0-9]+://")
_ZERO_PADDED = re.compile(r"(?:^|/)0+([0-9]+)$")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def is_absolute(reference: str) -> bool:
    return _ABSOLUTE.match(reference) is not None


def parts_of(reference: str) -> list[str]:
    composed = unicodedata.normalize("NFC", reference.strip())
    return [part for part in composed.replace("\\", "/").split("/") if part not in ("", ".")]


def label_of(clip: str) -> str:
    """The folder that the clip lies in."""
    return clip.rpartition("/")[0].rpartition("/")[2]


class ClipNames:
    def __init__(self, clips: Iterable[str], prefix: str = "", directory_name: str = "") -> None:
        """Clips may also be named without their `prefix`, as tables made for the folder itself do.

        If `prefix` is that folder's `directory_name`, a path in another directory does not match.
        """
        self._is_prefix_a_directory = prefix == f"{directory_name}/"
        self._whole = {clip: clip for clip in clips}
        self._whole |= {clip.removeprefix(prefix): clip for clip in self._whole} if prefix else {}

    def __contains__(self, clip: str) -> bool:
        return clip in self._whole

    def find(self, reference: str) -> list[str]:
        """The clips that `reference` could mean: one, unless it is unknown or ambiguous."""
        if reference in self._whole:
            return [self._whole[reference]]
        path, _ = split_url(reference)
        if upload_name := get_upload_name(path):
            # A clip keeps the random prefix if its video was imported from Label Studio's own storage.
            return self._find_path(parts_of(path)[-1]) or self.find_upload(upload_name)
        # A downloaded file may have percent escapes in its own name.
        has_escapes = path != reference and "%" in reference.rpartition("/")[2]
        return self._find_path(path) or (self._find_path(reference) if has_escapes else [])

    def find_upload(self, upload_name: str) -> list[str]:
        """Return every clip whose file Label Studio would have renamed to `upload_name`."""
        return _look_up(self._by_upload_name, upload_name)

    def similar_to(self, reference: str) -> str | None:
        """A clip whose name differs only by directory, letter case, punctuation or leading zeros."""
        return self._by_loose_name.get(_loose_name("/".join(parts_of(get_file_path(reference)))))

    def find_zero_padded(self, reference: str) -> list[str]:
        """Return the clips that Excel would have made into the integer `reference`, such as 007 for 7."""
        return self._by_number.get(reference, [])

    def _find_path(self, reference: str) -> list[str]:
        """Match only where the path ends with the clip's id, or the id ends with the path."""
        parts = parts_of(reference)
        path = "/".join(parts)
        if found := self._called(path) or _look_up(self._by_ending, path):
            return found
        if is_video(path) or is_absolute(reference):  # a path may start above the imported directory
            for start in range(1, len(parts)):
                if found := self._called("/".join(parts[start:])):
                    if self._is_prefix_a_directory and found[0].count("/") >= len(parts) - start:
                        return []
                    # If the campaign has the directory cooking, cooking/01 is not the top-level clip 01.
                    return [] if "/".join(parts[start - 1 : -1]) in self._directory_endings else found
        return []

    def _called(self, path: str) -> list[str]:
        clip = self._whole.get(path) or self._whole.get(without_extension(path))
        return [clip] if clip else []

    def _iter_clips(self) -> Iterator[str]:
        return (clip for name, clip in self._whole.items() if name == clip)

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        by_ending = defaultdict(list)
        for clip in self._iter_clips():
            for spelling in {clip, without_extension(clip)}:
                for ending in _list_endings(spelling)[spelling == clip :]:  # `_called` finds a whole id
                    by_ending[ending].append(clip)
        return by_ending

    @cached_property
    def _directory_endings(self) -> set[str]:
        directories = {clip.rpartition("/")[0] for clip in self._iter_clips()}
        return {ending for directory in directories for ending in _list_endings(directory)}

    @cached_property
    def _by_upload_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for clip in self._iter_clips():
            name = clip.rpartition("/")[2]
            # macOS uploads names in NFD, whose combining marks the renaming drops.
            spellings = {name, unicodedata.normalize("NFD", name)}
            for spelling in {
                to_upload_name(each) for each in spellings | set(map(without_extension, spellings))
            }:
                by_name[spelling].append(clip)
        return by_name

    @cached_property
    def _by_number(self) -> dict[str, list[str]]:
        by_number = defaultdict(list)
        for clip in self._iter_clips():
            if match := _ZERO_PADDED.search(without_extension(clip)):
                by_number[match[1]].append(clip)
        return by_number

    @cached_property
    def _by_loose_name(self) -> dict[str, str]:
        return {_loose_name(clip): clip for clip in self._iter_clips()}


def _look_up(index: Mapping[str, list[str]], name: str) -> list[str]:
    """Look up `name` with and without its extension. A clip whose id has no extension may have had any."""
    exact, stem = index.get(name, []), without_extension(name)
    if stem == name:
        return exact
    by_stem = index.get(stem, [])
    return exact + [clip for clip in by_stem if not is_video(clip)] if exact else by_stem


def _list_endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _loose_name(path: str) -> str:
    name = without_extension(unicodedata.normalize("NFKC", path).rpartition("/")[2]).casefold()
    return " ".join(word.lstrip("0") or "0" for word in _WORD.findall(name.removesuffix(".0"))) or name


def ambiguity(reference: str, clips: list[str]) -> str:
    others = f" and {len(clips) - 3} more" if len(clips) > 3 else ""
    candidates = " or ".join(nsmallest(3, clips))
    return (
        f"{get_file_path(reference)} is ambiguous: it could be {candidates}{others}. Give the clip's whole id"
    )
