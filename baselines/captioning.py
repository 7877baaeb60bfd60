"""Captions for new videos, from a finished run's models and the networks that gave its features."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from baselines.device import Device
from baselines.features.backbones import find_backbone
from baselines.features.extraction import Extractor
from baselines.features.presets import MODALITIES
from baselines.model.checkpoint import Model, load_model
from baselines.release import SENTENCE
from baselines.results import PHRASE_WISE
from baselines.run_folder import RunFolder
from pipeline.progress import Progress
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS, Phrases


@dataclass(frozen=True)
class VideoCaptioner:
    extractor: Extractor
    models: dict[str, Model]  # by task
    device: Device


def load_captioner(
    folder: RunFolder, system: str, modality: str, moved: dict[str, str | None], device: Device
) -> VideoCaptioner:
    """`moved` names the networks that are no longer where the run found them."""
    recorded = folder.backbones()
    if not recorded:
        raise Refusal(
            f"{folder.path} was trained on your own features, so it cannot make those of a new video."
        )
    files = {
        task: folder.model_file(task, modality) for task in (SLOTS if system == PHRASE_WISE else [SENTENCE])
    }
    if not all(file.is_file() for file in files.values()):
        raise Refusal(f"{folder.path} has no finished {system} {modality} model. Resume the run first.")
    backbones = {}
    for part in MODALITIES[modality]:
        backbones[part] = find_backbone(part, moved[part] or recorded[part]["name"], device)
        if backbones[part].digest != recorded[part]["digest"]:
            raise Refusal(
                f"{backbones[part].name} does not have the weights that this run used, from "
                f"{recorded[part]['name']}. Name a copy of those with --{part}-model."
            )
    models = {task: load_model(file, device) for task, file in files.items()}
    return VideoCaptioner(Extractor(backbones), models, device)


def caption_videos(
    captioner: VideoCaptioner, videos: Sequence[Path], progress: Progress
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Each video's sentence, with its phrases if they were written apart, and why any others have none."""
    extraction = captioner.extractor.extract({str(video): video for video in videos}, progress)
    captions: dict[str, dict[str, str]] = {video: {} for video in extraction.features.clips}
    if captions:
        features = torch.from_numpy(extraction.features.matrix).to(captioner.device.where)
        for task, model in captioner.models.items():
            for caption, written in zip(
                captions.values(), model.write(features, captioner.device), strict=True
            ):
                caption[task] = written
    for caption in captions.values():
        if SENTENCE not in caption:
            caption[SENTENCE] = Phrases(**caption).sentence
    return captions, list(extraction.failures.values())
