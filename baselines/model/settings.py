"""What can be set about a model, and defaults that follow the size of the training set."""

import math
from dataclasses import dataclass
from typing import Any

SMALL_CORPUS = 10_000  # captions
FEWEST_EPOCHS = 10
FEWEST_STEPS = 400


@dataclass(frozen=True)
class Settings:
    # The paper's seven hyperparameters.
    hidden_size: int
    layers: int
    learning_rate: float
    weight_decay: float
    dropout: float
    beam_width: int
    length_penalty: float

    epochs: int
    batch_size: int
    seed: int


def default_settings(captions: int, **given: float) -> Settings:
    """A small corpus gets small batches and more epochs, so that it too is trained for enough steps."""
    small = captions < SMALL_CORPUS
    batch_size = int(given.get("batch_size", min(max(captions // 300, 32), 256)))
    settings: dict[str, Any] = {
        "hidden_size": 256 if small else 512,
        "layers": 1,
        "learning_rate": 3e-3 if small else 1e-3,
        "weight_decay": 0.01,
        "dropout": 0.2,
        "beam_width": 5,
        "length_penalty": 0.7,
        "epochs": max(FEWEST_EPOCHS, math.ceil(FEWEST_STEPS / math.ceil(captions / batch_size))),
        "batch_size": batch_size,
        "seed": 0,
        **given,
    }
    return Settings(**settings)
