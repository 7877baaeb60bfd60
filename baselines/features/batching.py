"""Filling a network's batches across clips, and pooling its outputs into one vector for each clip."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from baselines.features.backbones import Backbone

CPU_FRAMES_PER_BATCH, GPU_FRAMES_PER_BATCH = 16, 256


@dataclass
class _PendingClip:
    input_count: int
    on_vector: Callable[[np.ndarray], None]
    outputs: list[np.ndarray] = field(default_factory=list)


class Batcher:
    """Every batch has one shape, the last too, so that a vector's rounding does not depend on other clips."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self._pending: deque[_PendingClip] = deque()
        self._row_count = 0

        architecture, device = backbone.architecture, backbone.device
        input_shape = architecture.inputs(1).shape[1:]  # empty where an input is a single frame
        frames_per_batch = CPU_FRAMES_PER_BATCH if device.is_cpu else GPU_FRAMES_PER_BATCH
        batch_size, side = frames_per_batch // int(np.prod(input_shape)), architecture.view.size
        self._batch: Tensor = torch.zeros(
            (batch_size, *input_shape, side, side, 3), dtype=torch.uint8, device=device.where
        )

    def add_clip(self, inputs: np.ndarray, on_vector: Callable[[np.ndarray], None]) -> None:
        """`on_vector` is called with the mean output, during this call, a later one or `flush`."""
        self._pending.append(_PendingClip(len(inputs), on_vector))
        while len(inputs):
            count = min(len(inputs), len(self._batch) - self._row_count)
            self._batch[self._row_count : self._row_count + count] = torch.from_numpy(inputs[:count])
            self._row_count, inputs = self._row_count + count, inputs[count:]
            if self._row_count == len(self._batch):
                self.flush()

    def flush(self) -> None:
        if not self._row_count:
            return
        for output in self._backbone.compute_outputs(self._batch)[: self._row_count]:
            clip = self._pending[0]
            clip.outputs.append(output)
            if len(clip.outputs) == clip.input_count:
                self._pending.popleft().on_vector(np.mean(clip.outputs, axis=0))
        self._row_count = 0
