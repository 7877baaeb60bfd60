"""The work of a decoding process: a video's cached vectors, or else the networks' inputs. No torch."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from baselines.features.frames import View, read_frames
from baselines.files import file_digest
from pipeline.refusal import Refusal


@dataclass(frozen=True)
class InputSpecification:
    view: View
    select_frames: Callable[[int], np.ndarray]  # from a frame count to each input's frame indices
    cache_directory: Path | None


@dataclass(frozen=True)
class DecodedInputs:
    """Pixels travel as a file: a pipe needs the receiver's interpreter, and containers limit /dev/shm."""

    input_file: Path
    cache_file: Path | None

    def take_pixels(self) -> np.ndarray:
        pixels = np.load(self.input_file)
        self.input_file.unlink()
        return pixels


def decode_video(
    specifications: dict[str, InputSpecification], scratch_directory: Path, path: Path
) -> dict[str, np.ndarray | DecodedInputs]:
    """Return the cached vector or the decoded inputs for each modality. `Refusal` names an unusable video."""
    try:
        digest = file_digest(path)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}") from error
    results: dict[str, np.ndarray | DecodedInputs] = {}
    cache_files = {
        modality: specification.cache_directory / digest[:2] / f"{digest}.npy"
        for modality, specification in specifications.items()
        if specification.cache_directory
    }
    for modality, cache_file in cache_files.items():
        with suppress(FileNotFoundError, ValueError, EOFError):  # absent, or cut short by a power failure
            results[modality] = np.load(cache_file)

    if uncached := {modality: value for modality, value in specifications.items() if modality not in results}:
        views = [specification.view for specification in uncached.values()]
        for modality, frames in zip(uncached, read_frames(path, views), strict=True):
            with tempfile.NamedTemporaryFile(dir=scratch_directory, delete=False) as file:
                np.save(file, frames[uncached[modality].select_frames(len(frames))])
            results[modality] = DecodedInputs(Path(file.name), cache_files.get(modality))
    return results
