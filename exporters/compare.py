"""What changed from one release to another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from exporters.formats import jsonl
from exporters.manifest import read_manifest
from pipeline.refusal import Refusal
from pipeline.splits import SPLITS
from pipeline.text.template import SLOTS

CLIP_FACTS = tuple(name for name in jsonl.CLIP_FIELDS if name != "clip")


class Change(NamedTuple):
    kind: str  # such as "clip added" or "label changed"
    subject: str  # a clip's id or a setting's name
    old: Any
    new: Any


@dataclass(frozen=True, slots=True)
class _Clip:
    split: str
    facts: tuple[Any, ...]
    captions: list[tuple[str, str]]  # the worker, and the phrases with a bar between them


def compare(old: Path, new: Path) -> Iterator[Change]:
    old_settings, new_settings = (read_manifest(folder)["settings"] for folder in (old, new))
    for name in old_settings | new_settings:
        if old_settings.get(name) != new_settings.get(name):
            yield Change("setting changed", name, old_settings.get(name), new_settings.get(name))

    remaining = dict(_read_clips(old))
    for name, after in _read_clips(new):
        before = remaining.pop(name, None)
        if before is None:
            yield Change("clip added", name, None, after.split)
        elif before != after:
            yield from _clip_changes(name, before, after)
        yield from _caption_changes(name, before.captions if before else [], after.captions)
    for name, before in remaining.items():
        yield Change("clip removed", name, before.split, None)
        yield from _caption_changes(name, before.captions, [])


def _clip_changes(name: str, before: _Clip, after: _Clip) -> Iterator[Change]:
    if before.split != after.split:
        yield Change("clip moved", name, before.split, after.split)
    for fact, old, new in zip(CLIP_FACTS, before.facts, after.facts, strict=True):
        if old != new:
            yield Change(f"{fact} changed", name, old, new)


def _caption_changes(name: str, old: list[tuple[str, str]], new: list[tuple[str, str]]) -> Iterator[Change]:
    """A caption that went and one that came are one change if they have the same worker or the same text."""
    if old == new:
        return
    went = list((Counter(old) - Counter(new)).elements())
    for worker, text in (Counter(new) - Counter(old)).elements():
        earlier = next((c for c in went if c[1] == text), None) or next(
            (c for c in went if c[0] == worker), None
        )
        if earlier is None:
            yield Change("caption added", name, None, text)
            continue
        went.remove(earlier)
        if earlier[1] == text:
            yield Change("worker changed", name, earlier[0], worker)
        else:
            yield Change("caption changed", name, earlier[1], text)
    for _, text in went:
        yield Change("caption removed", name, text, None)


def _read_clips(folder: Path) -> Iterator[tuple[str, _Clip]]:
    for split in SPLITS:
        path = folder / jsonl.path_of(split)
        if not path.is_file():
            raise Refusal(f"{path} is missing.")
        with path.open("rb") as file:
            for number, text in enumerate(file, start=1):
                try:
                    line = orjson.loads(text)
                    captions = [
                        (str(caption["worker"]), " | ".join(caption[slot] for slot in SLOTS))
                        for caption in line["captions"]
                    ]
                    yield str(line["clip"]), _Clip(split, tuple(line[fact] for fact in CLIP_FACTS), captions)
                except (orjson.JSONDecodeError, KeyError, TypeError) as error:
                    raise Refusal(f"{path}, line {number}, is not a clip of a release ({error}).") from error
