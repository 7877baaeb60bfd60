"""A backbone's vectors for frames that are already decoded."""

from baselines.features.batching import Batcher


def compute_vectors(backbone, frames_by_clip):
    vectors, batcher = [], Batcher(backbone)
    for frames in frames_by_clip:
        batcher.add_clip(frames[backbone.architecture.inputs(len(frames))], vectors.append)
    batcher.flush()
    return vectors
