"""Training and beam search against their plain versions: sentences, a GRU of 512, and 8,000 pieces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import torch

from baselines.device import choose_device
from baselines.model.batches import Examples
from baselines.model.beam import Search, beam_search
from baselines.model.network import Decoder
from baselines.model.settings import default_settings
from baselines.model.training import LARGEST_GRADIENT, Trainer
from baselines.release import SENTENCE
from baselines.systems import Experiment
from benchmarks.baselines.generated import generated_features, generated_release
from benchmarks.baselines.learning import experiment_on
from benchmarks.baselines.plain_model import padded_loss, search_one_clip
from benchmarks.baselines.timing import Comparison, compare

SETTINGS = default_settings(320_000)
TRAINED_CAPTIONS, SEARCHED_CLIPS = 2560, 600


@cache
def _experiment() -> Experiment:
    release = generated_release(9000, 0, SEARCHED_CLIPS)
    return replace(
        experiment_on(release, generated_features(release.clips, 2048)), device=choose_device("cpu")
    )


def _unwatched(step: int, steps: int) -> None:
    pass


def training() -> Iterator[Comparison]:
    experiment = _experiment()
    captions = experiment.pieces.encode(
        [c.captions[0].sentence for c in experiment.release.train[:TRAINED_CAPTIONS]]
    )
    features = experiment.inputs("train", "I+M")[:TRAINED_CAPTIONS]
    examples = Examples(features, captions, range(TRAINED_CAPTIONS))
    lesson = replace(experiment.lesson(SENTENCE, "I+M"), train=examples)
    trainer = Trainer(lesson, SETTINGS, experiment.device)
    network = Trainer(lesson, SETTINGS, experiment.device).network
    optimiser = torch.optim.AdamW(network.parameters(), SETTINGS.learning_rate)

    def plain_epoch() -> None:
        for rows in torch.randperm(TRAINED_CAPTIONS).split(SETTINGS.batch_size):
            optimiser.zero_grad()
            padded_loss(network, features[rows], [captions[row] for row in rows]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
            optimiser.step()

    yield compare(
        f"Training, {TRAINED_CAPTIONS:,} captions in batches of {SETTINGS.batch_size}",
        plain_epoch,
        partial(trainer.run_epoch, 1, _unwatched),
        lambda *_: f"{len(experiment.pieces):,} pieces, {examples.lengths.mean():.1f} a caption",
    )


def beam() -> Iterator[Comparison]:
    """The model is trained for an epoch first, because an untrained one never ends a caption."""
    experiment = _experiment()
    lesson = experiment.lesson(SENTENCE, "I+M")
    trainer = Trainer(lesson, replace(SETTINGS, epochs=1, learning_rate=3e-3), experiment.device)
    trainer.run_epoch(1, _unwatched)
    search = Search(SETTINGS.beam_width, SETTINGS.length_penalty, int(lesson.train.lengths.max()))
    features = experiment.inputs("test", "I+M")
    for device in dict.fromkeys([experiment.device, choose_device("cpu", "fp32")]):
        yield compare(
            f"Beam {search.width}, {SEARCHED_CLIPS} clips, {device.precision}",
            lambda: [search_one_clip(trainer.network, clip, search) for clip in features],
            partial(beam_search, Decoder(trainer.network, device.dtype), features, search),
            lambda plain, ours: f"{sum(a == b for a, b in zip(plain, ours, strict=True))} captions identical",
        )
