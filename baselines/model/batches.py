"""Captions as batches without padding. An epoch is laid out in advance and sent to the device once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from baselines.model.pieces import END


@dataclass(frozen=True)
class Batch:
    """Captions from longest to shortest, packed: every first piece, then every second piece, and so on."""

    features: Tensor  # for each caption
    inputs: Tensor
    targets: Tensor
    step_sizes: list[int]  # how many captions are still going at each step


class Examples:
    """The captions of some clips and those clips' features, kept on the device."""

    def __init__(self, features: Tensor, captions: Sequence[Sequence[int]], clip_of_caption: Sequence[int]):
        self.features = features
        self.lengths = np.array([len(caption) + 1 for caption in captions])  # counting END
        self._starts = np.cumsum(self.lengths) - self.lengths
        self._clip = np.array(clip_of_caption)
        # END stands before and after each caption, so a piece's target is always the next piece.
        stream = np.fromiter((piece for caption in (*captions, ()) for piece in (END, *caption)), np.int64)
        self._stream = torch.from_numpy(stream).to(features.device)

    def __len__(self) -> int:
        return len(self.lengths)

    def batches(self, size: int, seed: Sequence[int]) -> Iterator[Batch]:
        order = np.random.default_rng(seed).permutation(len(self))
        clips, positions, step_sizes = [], [], []
        for captions in np.array_split(order, math.ceil(len(self) / size)):
            captions = captions[np.argsort(-self.lengths[captions], kind="stable")]
            steps = np.arange(self.lengths[captions[0]])[:, None]
            going = steps < self.lengths[captions]
            clips.append(self._clip[captions])
            positions.append((self._starts[captions] + steps)[going])
            step_sizes.append(going.sum(axis=1).tolist())
        for clip, position, sizes in zip(self._send(clips), self._send(positions), step_sizes, strict=True):
            yield Batch(self.features[clip], self._stream[position], self._stream[position + 1], sizes)

    def _send(self, parts: list[np.ndarray]) -> Sequence[Tensor]:
        return torch.from_numpy(np.concatenate(parts)).to(self.features.device).split(list(map(len, parts)))
