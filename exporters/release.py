"""What a release is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pipeline.text.template import Phrases
from pipeline.text.tokenise import DEFAULT_TOKENIZER

# A caption with no recorded worker gets a stand-in, numbered within its clip from w-0000000001. One shared
# name would not do: an import takes a worker's second answer on a clip for surplus.
_STAND_IN = "w-000000"


@cache
def stand_in_worker(number: int) -> str:
    return f"{_STAND_IN}{number:04x}"


def is_stand_in(worker: str) -> bool:
    return worker.startswith(_STAND_IN)


@dataclass(frozen=True, slots=True)
class ClipRecord:
    """A clip with at least one caption. Unknown values are empty."""

    name: str
    captions: Sequence[Phrases]
    workers: Sequence[str]  # the pseudonym for each caption
    label: str = ""
    source: str = ""
    sha256: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Settings:
    formats: tuple[str, ...] = ()  # beside JSON Lines
    include_unreviewed: bool = False
    with_videos: bool = False
    own_use: bool = False
    split_by: str = "source"
    seed: int = 0
    tokenizer: str = DEFAULT_TOKENIZER
    caption_licence: str = ""


class AuditRecord(NamedTuple):
    population: int
    sample: int
    errors: int
    bound: float


@dataclass(frozen=True)
class Review:
    """How the release's captions were approved, and which captions it leaves out."""

    approved: Mapping[str, int] = field(default_factory=dict)  # by basis: read, bulk, audit or import
    unreviewed: int = 0
    corrected: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)  # by status, or by the state of the clip
    audits: Sequence[AuditRecord] = ()


@dataclass(frozen=True)
class Release:
    title: str
    splits: Mapping[str, Sequence[ClipRecord]]  # all three, each in the order of its clips' names
    settings: Settings = Settings()
    review: Review = Review()
    extra_guidelines: str = ""
    redacted_clip_count: int = 0  # clips whose id, label or source held a local path

    @property
    def clips(self) -> list[ClipRecord]:
        return [clip for clips in self.splits.values() for clip in clips]

    def counts(self) -> dict[str, dict[str, int]]:
        return {
            split: {"clips": len(clips), "captions": sum(len(clip.captions) for clip in clips)}
            for split, clips in self.splits.items()
        }
