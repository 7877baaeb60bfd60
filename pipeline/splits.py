"""Deal clips into train, dev and test: 80/10/10, balanced by label, with related clips kept together."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.refusal import Refusal

SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}
SPLITS = tuple(SHARES)
SPLIT_METHODS = ("source", "clip")

MOST_PASSES = 8
LEAKS_NAMED = 5


class SplitClip(NamedTuple):
    """What splitting needs to know of a clip. Unknown values are empty."""

    name: str
    label: str = ""
    source: str = ""
    sha256: str = ""
    split: str = ""  # stored by an earlier release
    released: bool = True  # a clip that is left out gets no split, but still ties its relatives together
    video_hashes: tuple[str, ...] = ()  # of the stored video and of its frames, which remuxes share
    is_joined: bool = False  # a caption table gave its id, and a video with another id arrived later


class Leak(Refusal):
    """Clips that belong together already have different splits."""


@dataclass(slots=True)
class _Group:
    names: list[str]
    labels: list[tuple[str, int]]
    split: str


def assign_splits(clips: Sequence[SplitClip], seed: int = 0, split_by: str = "source") -> dict[str, str]:
    """The split of each released clip. Stored splits stay, and the order of `clips` makes no difference."""
    groups, leaks = [], []
    for relatives in _related(clips, split_by):
        released = [clip for clip in relatives if clip.released]
        if len({clip.split for clip in released} - {""}) > 1:
            leaks.append(released)
        elif released:
            groups.append(_Group([clip.name for clip in released], _labels(released), _stored(relatives)))
    if leaks:
        raise Leak(_describe(leaks, "The stored split"))

    new = sorted((group for group in groups if not group.split), key=lambda group: _turn(group, seed))
    _balance(groups, new)
    _fill_empty_splits(groups, new)
    return {name: group.split for group in groups for name in group.names}


def validate_splits(clips: Sequence[SplitClip], names: Container[str], split_by: str) -> None:
    """Raise `Leak` if a clip in `names` and a clip related to it have different splits."""
    leaks = [
        relatives
        for relatives in _related(clips, split_by)
        if len({clip.split for clip in relatives} - {""}) > 1 and any(c.name in names for c in relatives)
    ]
    if leaks:
        raise Leak(_describe(leaks, "The given split"))


def _related(clips: Sequence[SplitClip], split_by: str) -> Iterable[list[SplitClip]]:
    """The sets of clips that a chain of equal sources or equal content connects (union-find)."""
    parents = list(range(len(clips)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    # One namespace for all hashes: a stored video may have been imported as another clip's original.
    first_by_hash: dict[str, int] = {}
    first_by_source: dict[str, int] = {}
    for index, clip in enumerate(clips):
        ties = [first_by_hash.setdefault(key, index) for key in (clip.sha256, *clip.video_hashes) if key]
        if clip.source and split_by == "source":
            ties.append(first_by_source.setdefault(_fold_source(clip.source), index))
        for other in ties:
            if other != index:
                parents[root(index)] = root(other)

    members = defaultdict(list)
    for index, clip in enumerate(clips):
        members[root(index)].append(clip)
    return members.values()


def _fold_source(source: str) -> str:
    """Sources are typed by hand, so Tape 1, tape 1 and ｔａｐｅ　１ are one recording."""
    return " ".join(unicodedata.normalize("NFKC", source).casefold().split()).rstrip(".。")


def _labels(clips: list[SplitClip]) -> list[tuple[str, int]]:
    if len(clips) == 1:  # the usual case, and much quicker
        return [(clips[0].label, 1)]
    return list(Counter(clip.label for clip in clips).items())


def _stored(relatives: list[SplitClip]) -> str:
    """The split that a group already has. Clips that are left out count only if no released clip has one."""
    return max(((clip.released, clip.split) for clip in relatives if clip.split), default=(False, ""))[1]


def _turn(group: _Group, seed: int) -> tuple[int, bytes]:
    """Large groups go first, and the seed orders those of like size.

    In a wholly random order only train would have room for a large group, and dev and test would be made
    of small ones: with STAIR Actions, 27% YouTube clips in test against 43% in train.
    """
    return -len(group.names).bit_length(), hashlib.sha256(f"{seed}:{min(group.names)}".encode()).digest()


class _Tally:
    """The clips in each split, in all and by label."""

    def __init__(self) -> None:
        self.totals = dict.fromkeys(SPLITS, 0)
        self.by_label: dict[str, dict[str, int]] = {split: defaultdict(int) for split in SPLITS}

    def add(self, group: _Group, sign: int = 1) -> None:
        self.totals[group.split] += sign * len(group.names)
        for label, count in group.labels:
            self.by_label[group.split][label] += sign * count

    def costs(self, group: _Group) -> Iterator[tuple[float, str]]:
        """For each split, what the group would add to the chi-squared distance from the right shares.

        The distance is summed over the labels and the total. Terms that all splits share are left out.
        """
        size = len(group.names)
        for split, share in SHARES.items():
            cost = size * (2 * self.totals[split] + size)
            for label, count in group.labels:
                cost += count * (2 * self.by_label[split][label] + count)
            yield cost / share, split


def _balance(groups: list[_Group], new: list[_Group]) -> None:
    """Put each new group where it fits best, then go round again until none would move."""
    tally = _Tally()
    for group in groups:
        if group.split:
            tally.add(group)
    for _ in range(MOST_PASSES):
        before = [group.split for group in new]
        for group in new:
            if group.split:
                tally.add(group, -1)
            group.split = min(tally.costs(group))[1]
            tally.add(group)
        if before == [group.split for group in new]:
            return


def _fill_empty_splits(groups: list[_Group], new: list[_Group]) -> None:
    """A tenth of a few groups rounds to none, yet a model needs all three splits."""
    if len(groups) < len(SPLITS):
        return
    for split in ("train", "test", "dev"):
        held = Counter(group.split for group in groups)
        if not held[split] and (spare := [group for group in new if held[group.split] > 1]):
            min(spare, key=lambda group: len(group.names)).split = split


def _describe(leaks: list[list[SplitClip]], subject: str) -> str:
    examples = []
    for clips in leaks:
        one_per_split = {clip.split: clip for clip in sorted(clips, reverse=True) if clip.split}
        examples.append(", ".join(map(_place_of, one_per_split.values())))
    lines = [f"  {example}" for example in sorted(examples)[:LEAKS_NAMED]]
    if len(leaks) > LEAKS_NAMED:
        lines.append(f"  and {len(leaks) - LEAKS_NAMED} more")
    heading = f"{subject} has a leak: clips with the same source or content are in different splits."
    return "\n".join([heading, *lines])


def _place_of(clip: SplitClip) -> str:
    source = f" (source {clip.source})" if clip.source else ""
    return f"{clip.name}{source} is in {clip.split}"
