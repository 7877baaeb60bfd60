"""A whole run: features, training, scores and the report."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import torch

from baselines.device import Device
from baselines.features.sources import FeatureSource
from baselines.files import short_digest, write_json, write_text
from baselines.model.pieces import Pieces, train_pieces
from baselines.model.settings import default_settings
from baselines.model.tuning import Plan
from baselines.release import Release
from baselines.report.examples import best_and_worst
from baselines.report.formats import as_latex, as_markdown
from baselines.report.notes import notes_on
from baselines.report.page import as_page
from baselines.results import paired_tests, result_rows, score_systems
from baselines.run_folder import RunFolder
from baselines.scoring.coco import write_results
from baselines.scoring.scorer import Scorer
from baselines.systems import Experiment, train_and_predict, yardstick_predictions
from pipeline.atomic_files import write_atomically
from pipeline.progress import Progress
from pipeline.refusal import Refusal


@dataclass(frozen=True)
class Request:
    release: Release
    source: FeatureSource
    folder: RunFolder
    tokenizer: str
    settings: dict[str, float]  # those that the user gave
    trials: int


def run_baselines(request: Request, device: Device, progress: Progress) -> dict[str, Any]:
    """Fills the run's folder, and returns what results.json holds."""
    scorer = Scorer(request.tokenizer)
    _check_splits(request.release, request.trials)
    identity = {
        "captions": short_digest([(c.id, c.captions) for c in request.release.train + request.release.dev]),
        "tokenizer": scorer.signature,
        "options": request.settings,
    }
    with request.folder.locked():
        request.folder.check(identity)  # before hours of extraction, and again with the features
        features = request.source.features(request.release.clips, device, progress)
        release = request.release.only(set(features.clips))
        _check_splits(release, request.trials)
        with ThreadPoolExecutor(1) as background:  # SentencePiece releases the interpreter's lock
            pieces = background.submit(_pieces, release, request.folder)
            request.folder.begin(identity | {"features": features.digest}, features.backbones)
            import_module("torch._dynamo")  # takes seconds, and the first optimiser would wait for it
        experiment = Experiment(release, features, pieces.result(), scorer, device)
        return _train_and_report(experiment, request, progress)


def _check_splits(release: Release, trials: int) -> None:
    for name, purpose in (("train", "learn from"), ("test", "score")):
        if not release.splits[name]:
            sizes = ", ".join(f"{split} {len(clips)}" for split, clips in release.splits.items())
            raise Refusal(
                f"The {name} split has no clips to {purpose} ({sizes}). Export again when there are more, "
                "or with --split-by clip if they come from only a few source videos."
            )
    if trials > 1 and len(release.dev) < 2:
        raise Refusal(
            f"--trials chooses by CIDEr on dev, which takes two clips, and dev has {len(release.dev)}."
        )


def _pieces(release: Release, folder: RunFolder) -> Pieces:
    if not folder.has_models:
        pieces = train_pieces(release.training_texts)
        with write_atomically(folder.pieces_file) as file:
            file.write(pieces.serialized_model_proto())
    return Pieces(model_proto=folder.pieces_file.read_bytes())


def _train_and_report(experiment: Experiment, request: Request, progress: Progress) -> dict[str, Any]:
    release, folder, scorer = experiment.release, request.folder, experiment.scorer
    settings = default_settings(release.training_captions, **request.settings)
    plan = Plan(settings, request.settings.keys(), request.trials)
    predictions, models = train_and_predict(experiment, plan, folder, progress)
    predictions |= yardstick_predictions(experiment)
    for system, written in predictions.items():
        by_clip = {clip.id: caption for clip, caption in zip(release.test, written, strict=True)}
        write_results(folder.predictions_file(*system), by_clip)

    statistics = score_systems(release.test, predictions, scorer)
    left_out = sorted({clip.id for clip in request.release.clips} - set(experiment.features.clips))
    results = {
        "rows": result_rows(release.test, statistics, scorer),
        "paired_tests": paired_tests(release.test, statistics),
        "signature": scorer.signature,
        "notes": notes_on(release, left_out),
        "release": release.folder.resolve().name,
        "clips": {name: len(clips) for name, clips in release.splits.items()},
        "left_out": left_out,
        "features": {"sizes": experiment.features.widths, "networks": experiment.features.backbones},
        "pieces": len(experiment.pieces),
        "device": str(experiment.device),
        "torch": torch.__version__,
        "models": models,
    }
    write_json(folder.path / "results.json", results)
    write_text(folder.path / "tables.md", as_markdown(results))
    write_text(folder.path / "tables.tex", as_latex(results))
    examples = best_and_worst(release.test, predictions, statistics, request.source.videos)
    write_text(folder.path / "report.html", as_page(results, examples))
    return results
