"""A release's three splits, as the baselines read them."""

from __future__ import annotations  # releases bundle this module, and run it on Python 3.12

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines.files import a_few, parse_json, read_text
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS, Phrases

SPLITS = ("train", "dev", "test")
SENTENCE = "sentence"
TASKS = (*SLOTS, SENTENCE)
MAX_CAPTION_LENGTH = 10_000  # in characters; the paper's longest phrase has 73


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    source: str
    captions: tuple[Phrases, ...]
    video: str | None = None  # relative to the release
    sha256: str | None = None  # of the original file

    def answers(self, task: str) -> list[str]:
        return [getattr(caption, task) for caption in self.captions]


@dataclass(frozen=True)
class Release:
    folder: Path
    train: list[Clip]
    dev: list[Clip]
    test: list[Clip]

    @property
    def splits(self) -> dict[str, list[Clip]]:
        return {name: getattr(self, name) for name in SPLITS}

    @property
    def clips(self) -> list[Clip]:
        return self.train + self.dev + self.test

    @property
    def training_captions(self) -> int:
        return sum(len(clip.captions) for clip in self.train)

    @property
    def training_texts(self) -> Iterator[str]:
        return (answer for clip in self.train for task in TASKS for answer in clip.answers(task))

    def only(self, ids: Container[str]) -> Release:
        return Release(self.folder, *([c for c in split if c.id in ids] for split in self.splits.values()))


def read_release(folder: Path) -> Release:
    files = [folder / f"{name}.jsonl" for name in SPLITS]
    if missing := [file.name for file in files if not file.is_file()]:
        raise Refusal(
            f"{folder.resolve()} is not a release: it has no {a_few(missing)}. "
            "Name the folder that export_dataset wrote."
        )
    release = Release(folder, *(parse_split(read_text(file), file) for file in files))
    _refuse_repeats(release.clips, f"{folder} has clips in more than one split")
    return release


def parse_split(text: str, path: Path) -> list[Clip]:
    clips = [
        _clip(parse_json(line, path, number), f"{path}, line {number}")
        for number, line in enumerate(text.split("\n"), 1)  # splitlines() would also split at U+2028
        if line.strip()
    ]
    _refuse_repeats(clips, f"{path} has more than one line for")
    return clips


def _clip(line: Any, where: str) -> Clip:
    match line:
        case {"clip": str(name), "captions": [_, *_] as captions}:
            phrases = tuple(_phrases(caption, where) for caption in captions)
        case _:
            raise Refusal(f'{where}: expected a "clip" id and a list of at least one of its "captions".')
    for key in ("video", "sha256"):
        if not isinstance(line.get(key), str | None):
            raise Refusal(f'{where}: "{key}" must be text or null.')
    if isinstance(line.get("source"), list | dict):
        raise Refusal(f'{where}: "source" must be text or null.')
    return Clip(name, str(line.get("source") or name), phrases, line.get("video"), line.get("sha256"))


def _phrases(caption: Any, where: str) -> Phrases:
    match caption:
        case {"place": str(place), "person": str(person), "action": str(action)} if (
            place and person and action
        ):
            validate_caption_length(len(place) + len(person) + len(action), where)
            return Phrases(place, person, action)
    raise Refusal(f'{where}: every caption needs a "place", a "person" and an "action", as text.')


def validate_caption_length(length: int, location: str) -> None:
    if length > MAX_CAPTION_LENGTH:
        raise Refusal(
            f"{location}: a caption has {length:,} characters, over the limit of {MAX_CAPTION_LENGTH:,}."
        )


def _refuse_repeats(clips: list[Clip], complaint: str) -> None:
    if repeated := [name for name, times in Counter(clip.id for clip in clips).items() if times > 1]:
        raise Refusal(f"{complaint}: {a_few(repeated)}.")
