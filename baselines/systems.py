"""Training the paper's twelve models, and what every system says about the test clips."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from baselines.device import Device
from baselines.features.presets import MODALITIES
from baselines.features.table import Features
from baselines.model.batches import Examples
from baselines.model.pieces import Pieces
from baselines.model.training import Lesson
from baselines.model.tuning import Plan, best_model
from baselines.release import SENTENCE, SPLITS, TASKS, Release
from baselines.results import MOST_FREQUENT, NEAREST, PHRASE_WISE, SENTENCE_WISE, System
from baselines.run_folder import RunFolder
from baselines.scoring.metrics import corpus_scores
from baselines.scoring.scorer import Scorer
from baselines.yardsticks import most_frequent, nearest_clips, typical_answer
from pipeline.progress import Progress
from pipeline.text.template import SLOTS, Phrases


@dataclass(frozen=True)
class Experiment:
    release: Release
    features: Features  # in the order of the release's clips
    pieces: Pieces
    scorer: Scorer
    device: Device

    @cached_property
    def _splits(self) -> dict[str, Tensor]:
        matrix = torch.from_numpy(self.features.matrix).to(self.device.where)
        return dict(zip(SPLITS, matrix.split(list(map(len, self.release.splits.values()))), strict=True))

    def inputs(self, split: str, modality: str) -> Tensor:
        return self._splits[split][:, self.features.columns(MODALITIES[modality])]

    def widths(self, modality: str) -> list[int]:
        return [self.features.widths[part] for part in MODALITIES[modality]]

    def lesson(self, task: str, modality: str) -> Lesson:
        references = [clip.answers(task) for clip in self.release.dev]
        return Lesson(
            self.pieces,
            self.widths(modality),
            self._examples("train", task, modality),
            self._examples("dev", task, modality) if references else None,
            lambda written: corpus_scores(self.scorer.statistics(written, references))["cider"],
        )

    def _examples(self, split: str, task: str, modality: str) -> Examples:
        clips = self.release.splits[split]
        captions = self.pieces.encode([answer for clip in clips for answer in clip.answers(task)])
        clip_of_caption = [row for row, clip in enumerate(clips) for _ in clip.captions]
        return Examples(self.inputs(split, modality), captions, clip_of_caption)


def train_and_predict(
    experiment: Experiment, plan: Plan, folder: RunFolder, progress: Progress
) -> tuple[dict[System, list[str]], list[dict[str, Any]]]:
    """Each neural system's answers for the test clips, and a description of each model."""
    predictions, models = {}, []
    for modality in experiment.features.modalities:
        for task in TASKS:
            path = folder.model_file(task, modality)
            model = best_model(experiment.lesson(task, modality), plan, experiment.device, path, progress)
            system = System(task, SENTENCE_WISE if task == SENTENCE else PHRASE_WISE, modality)
            predictions[system] = model.write(experiment.inputs("test", modality), experiment.device)
            models.append({"task": task, "modality": modality, **model.description})
            progress("Models", len(models), len(TASKS) * len(experiment.features.modalities))
        slots = (predictions[System(slot, PHRASE_WISE, modality)] for slot in SLOTS)
        sentences = [Phrases(*phrases).sentence for phrases in zip(*slots, strict=True)]
        predictions[System(SENTENCE, PHRASE_WISE, modality)] = sentences
    return predictions, models


def yardstick_predictions(experiment: Experiment) -> dict[System, list[str]]:
    train, test = experiment.release.train, experiment.release.test
    predictions = {System(task, MOST_FREQUENT): [most_frequent(train, task)] * len(test) for task in TASKS}
    for modality in experiment.features.modalities:
        known, queries = experiment.inputs("train", modality), experiment.inputs("test", modality)
        rows = nearest_clips(known, queries, experiment.widths(modality))
        for task in TASKS:
            predictions[System(task, NEAREST, modality)] = [typical_answer(train[row], task) for row in rows]
    return predictions
