"""References and predictions from files, paired item by item."""

import re
import reprlib
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines.files import a_few, parse_json, read_json, read_text, write_json
from baselines.release import SENTENCE, parse_split, validate_caption_length
from pipeline.refusal import Refusal

ImageId = int | str | float
ID_TYPES = {int, str, float}


@dataclass(frozen=True)
class References:
    captions: dict[str, list[str]]
    id_of_file_name: dict[str, str]


def read_pairs(references_path: Path, results_path: Path, task: str) -> tuple[list[str], list[list[str]]]:
    """Exactly one prediction for each item, and that item's references."""
    references = _read_references(references_path, task)
    if not references.captions:
        raise Refusal(f"{references_path} holds no captions, so there is nothing to score against.")
    ids, captions = _read_results(results_path)
    keys = list(map(_key, ids))
    if all(isinstance(name, str) for name in ids) and references.id_of_file_name.keys() >= set(keys):
        keys = [references.id_of_file_name[key] for key in keys]  # a run's predictions name clips

    times = Counter(keys)
    problems = {
        "more than one prediction for": [key for key in times if times[key] > 1],
        "no prediction for": [key for key in references.captions if key not in times],
        "no reference for": [key for key in times if key not in references.captions],
    }
    found = [f"{problem} {a_few(names)}" for problem, names in problems.items() if names]
    if found:
        raise Refusal(f"{results_path} does not match {references_path}: there is {'; '.join(found)}.")
    predictions = dict(zip(keys, captions, strict=True))
    return [predictions[key] for key in references.captions], list(references.captions.values())


def write_results(path: Path, predictions: dict[str, str]) -> None:
    results = [{"image_id": clip, "caption": caption} for clip, caption in predictions.items()]
    write_json(path, results, ascii_only=True)  # pycocotools opens files without naming an encoding


def _read_references(path: Path, task: str) -> References:
    text = read_text(path)
    if _is_split(text):
        return References({_key(clip.id): clip.answers(task) for clip in parse_split(text, path)}, {})
    document = parse_json(text, path)
    if not (isinstance(document, dict) and isinstance(document.get("annotations"), list)):
        raise Refusal(
            f'{path} is neither COCO captions (an object with "annotations") nor a release\'s split. '
            "References come first, then results."
        )
    if task != SENTENCE:
        raise Refusal(f"COCO captions have no slots. To score --task {task}, name a release's split file.")
    captions = defaultdict(list)
    for image_id, caption in zip(*_captions(document["annotations"], f"{path}, annotation"), strict=True):
        captions[_key(image_id)].append(caption)
    images = document.get("images")
    named = [
        (_key(image["file_name"]), _key(image["id"]))
        for image in (images if isinstance(images, list) else [])
        if isinstance(image, dict) and {type(image.get("id")), type(image.get("file_name"))} <= ID_TYPES
    ]
    return References(dict(captions), dict(named))


def _is_split(text: str) -> bool:
    """A split's lines are objects that name a clip. Looking at one spares parsing a large file twice."""
    if not text or text.isspace():
        return True
    first_line = text.lstrip().partition("\n")[0]
    keys = set(re.findall(r'"(clip|annotations)"\s*:', first_line))
    return first_line.startswith("{") and keys == {"clip"}


def _read_results(path: Path) -> tuple[list[ImageId], list[str]]:
    results = read_json(path)
    if not isinstance(results, list):
        raise Refusal(f'{path} is not COCO results: expected a list of {{"image_id": …, "caption": …}}.')
    return _captions(results, f"{path}, result")


def _captions(entries: list[Any], where: str) -> tuple[list[ImageId], list[str]]:
    for number, entry in enumerate(entries, 1):
        if not (
            type(entry) is dict
            and type(entry.get("image_id")) in ID_TYPES
            and type(entry.get("caption")) is str
        ):
            raise Refusal(
                f'{where} {number}: expected an "image_id" (a number or text) and a "caption" (text), '
                f"but found {reprlib.repr(entry)[:100]}"
            )
    captions = [entry["caption"] for entry in entries]
    longest = max(captions, key=len, default=None)
    if longest is not None:
        validate_caption_length(len(longest), f"{where} {captions.index(longest) + 1}")
    return [entry["image_id"] for entry in entries], captions


def _key(image_id: ImageId) -> str:
    if isinstance(image_id, float) and image_id.is_integer():  # as pandas writes them
        image_id = int(image_id)
    return unicodedata.normalize("NFC", str(image_id))
