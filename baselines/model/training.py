"""Training one model, with its state saved at evaluations so that it resumes to the same result."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from baselines.device import Device
from baselines.model.batches import Batch, Examples
from baselines.model.checkpoint import Model, load_tensors, save_tensors
from baselines.model.network import Captioner
from baselines.model.pieces import Pieces
from baselines.model.settings import Settings
from pipeline.refusal import Refusal

EVALUATIONS = 10
WARM_UP = 0.05  # of all steps
LARGEST_GRADIENT = 1.0
# The state is four times the size of the weights, which is too much to write after each of a GPU's epochs.
MIN_SAVE_INTERVAL_SECONDS = 120


@dataclass(frozen=True)
class Lesson:
    """Everything that training and tuning may see. The test split is no part of it."""

    pieces: Pieces
    widths: list[int]  # of each modality's features
    train: Examples
    dev: Examples | None
    dev_cider: Callable[[list[str]], float]


def train(
    lesson: Lesson, settings: Settings, device: Device, state_file: Path, progress: Callable[[int, int], None]
) -> Model:
    """Keeps the weights with the best CIDEr on dev: the later ones on a tie, the last if there is no dev."""
    trainer = Trainer(lesson, settings, device)
    model = Model(trainer.network, lesson.pieces, settings, int(lesson.train.lengths.max()))
    kept_weights = _resume(state_file, trainer, model)
    evaluated = {math.ceil(settings.epochs * (point + 1) / EVALUATIONS) for point in range(EVALUATIONS)}
    saved_at = time.monotonic()

    for epoch in range(model.curve[-1]["epoch"] + 1 if model.curve else 1, settings.epochs + 1):
        train_loss = trainer.run_epoch(epoch, progress)
        if epoch not in evaluated:
            continue
        point = {"epoch": epoch, "train_loss": train_loss, "dev_loss": None, "dev_cider": None}
        if lesson.dev:
            point["dev_loss"] = trainer.loss_on(lesson.dev)
            point["dev_cider"] = lesson.dev_cider(model.write(lesson.dev.features, device))
        model.curve.append(point)
        if (point["dev_cider"] or 0) >= (model.kept.get("dev_cider") or 0):
            model.kept = point
            kept_weights = {name: weight.clone() for name, weight in model.network.state_dict().items()}
        if time.monotonic() - saved_at >= MIN_SAVE_INTERVAL_SECONDS:
            _save(state_file, trainer, model, kept_weights)
            saved_at = time.monotonic()

    model.network.load_state_dict(kept_weights)
    return model


class Trainer:
    def __init__(self, lesson: Lesson, settings: Settings, device: Device) -> None:
        self._examples, self._settings, self._dtype = lesson.train, settings, device.dtype
        torch.manual_seed(settings.seed)
        self.network = Captioner(sum(lesson.widths), len(lesson.pieces), settings).to(device.where)
        self.network.standardise.fit(lesson.train.features, lesson.widths)
        self.optimiser = torch.optim.AdamW(
            self.network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
        )

    def run_epoch(self, epoch: int, progress: Callable[[int, int], None]) -> float:
        """The mean loss for a piece. Order and dropout depend only on the seed and the epoch."""
        seed = (self._settings.seed, epoch)
        torch.manual_seed(np.random.default_rng(seed).integers(2**62))
        per_epoch = math.ceil(len(self._examples) / self._settings.batch_size)
        steps = per_epoch * self._settings.epochs
        self.network.train()
        losses = []
        batches = self._examples.batches(self._settings.batch_size, seed)
        for step, batch in enumerate(batches, (epoch - 1) * per_epoch):
            schedule = min((step + 1) / (WARM_UP * steps), (1 + math.cos(math.pi * step / steps)) / 2)
            losses.append(self.step(batch, self._settings.learning_rate * schedule))
            progress(step + 1, steps)
        return _mean_loss(losses, self._examples)

    def step(self, batch: Batch, learning_rate: float) -> Tensor:
        """Nothing here reads a value back, so the host never waits for a GPU."""
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.zero_grad()
        loss = self.network.loss(batch, self._dtype)
        (loss / len(batch.targets)).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT)
        self.optimiser.step()
        return loss.detach()

    @torch.no_grad()
    def loss_on(self, examples: Examples) -> float:
        self.network.eval()
        return _mean_loss(
            [self.network.loss(batch, self._dtype) for batch in examples.batches(512, [0])], examples
        )


def _mean_loss(losses: list[Tensor], examples: Examples) -> float:
    loss = torch.stack(losses).sum().item() / int(examples.lengths.sum())
    if not math.isfinite(loss):
        raise Refusal("Training diverged. Try a lower --learning-rate, with another --out.")
    return loss


def _save(path: Path, trainer: Trainer, model: Model, kept_weights: dict[str, Tensor]) -> None:
    groups: dict[Any, dict[str, Tensor]] = {
        "latest": model.network.state_dict(),
        "kept": kept_weights,
        **trainer.optimiser.state_dict()["state"],  # by the number of the parameter
    }
    tensors = {f"{group}/{name}": tensor for group in groups for name, tensor in groups[group].items()}
    save_tensors(path, tensors, model.description)


def _resume(path: Path, trainer: Trainer, model: Model) -> dict[str, Tensor]:
    """Continue from a state that was saved with these settings, and return the weights kept so far."""
    if not path.exists():
        return {}
    tensors, description = load_tensors(path)
    if description["settings"] != asdict(model.settings):
        return {}
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        group, name = key.split("/")
        groups[group][name] = tensor
    model.network.load_state_dict(groups.pop("latest"))
    model.curve, model.kept = description["curve"], description["kept"]
    kept_weights = groups.pop("kept")
    state = {int(number): moments for number, moments in groups.items()}
    trainer.optimiser.load_state_dict(trainer.optimiser.state_dict() | {"state": state})
    return kept_weights
