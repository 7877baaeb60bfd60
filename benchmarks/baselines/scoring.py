"""The three metrics against pycocoevalcap 1.2: alone, and as a whole command."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from baselines.release import SENTENCE
from baselines.scoring.metrics import corpus_scores, item_statistics
from benchmarks.baselines.coco_scores import coco_scores
from benchmarks.baselines.generated import generated_clips
from benchmarks.baselines.timing import Comparison, compare
from pipeline.text.morphology import words


def _items(count: int, *, spaced: bool) -> tuple[list[str], list[list[str]]]:
    """A sixth caption of each clip plays the prediction."""
    captions = [clip.answers(SENTENCE) for clip in generated_clips(count, per_clip=6)]
    if spaced:
        captions = [[" ".join(words(text)) for text in texts] for texts in captions]
    return [texts[0] for texts in captions], [texts[1:] for texts in captions]


def _largest_error(theirs: dict[str, float], ours: dict[str, float]) -> str:
    return f"largest difference {max(abs(theirs[metric] - ours[metric]) for metric in theirs):.0e}"


def metrics() -> Iterator[Comparison]:
    items = _items(8000, spaced=True)
    yield compare(
        "Three metrics, 8,000 × 5",
        lambda: coco_scores(*items),
        lambda: corpus_scores(item_statistics(*items)),
        _largest_error,
    )


def whole_command() -> Iterator[Comparison]:
    for tokenizer in ("space", "unidic"):
        hypotheses, references = _items(30_000, spaced=tokenizer == "space")
        annotations = [
            {"image_id": n, "caption": text} for n, texts in enumerate(references) for text in texts
        ]
        with TemporaryDirectory() as folder:
            files = [Path(folder, "references.json"), Path(folder, "results.json")]
            files[0].write_text(json.dumps({"annotations": annotations}))
            files[1].write_text(
                json.dumps([{"image_id": n, "caption": text} for n, text in enumerate(hypotheses)])
            )
            yield compare(
                f"score_captions, 30,000 × 5, --tokenizer {tokenizer}",
                partial(_python, "-m", "benchmarks.baselines.coco_scores", *files, tokenizer),
                partial(_python, "manage.py", "score_captions", *files, "--tokenizer", tokenizer, "--json"),
                _largest_error,
                turns=1,
            )


def _python(*arguments: str | Path) -> dict[str, float]:
    output = subprocess.check_output([sys.executable, *arguments], cwd=Path(__file__).parents[2])
    return json.loads(output)
