"""The features of many clips, and the .npz files in which shards and users hand them over."""

import hashlib
import json
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched, chain
from pathlib import Path
from typing import Any

import numpy as np

from baselines.features.presets import IMAGE, MODALITIES, MOTION
from baselines.files import a_few
from pipeline.atomic_files import write_atomically
from pipeline.refusal import Refusal

ROWS_PER_COPY = 256
LAYOUT = 'It must be an .npz file with "clips" (ids, as text) and "image", "motion" or both (a row a clip).'


@dataclass(frozen=True)
class Features:
    """One matrix, image before motion, so that any split in any modality is a view of it and not a copy."""

    clips: list[str]
    matrix: np.ndarray
    widths: dict[str, int]
    backbones: dict[str, dict[str, str]]  # the name and digest of each; empty for a user's own features

    @property
    def modalities(self) -> list[str]:
        return [name for name, parts in MODALITIES.items() if self.widths.keys() >= set(parts)]

    def columns(self, parts: Sequence[str]) -> slice:
        start = 0 if IMAGE in parts else self.widths.get(IMAGE, 0)
        return slice(start, start + sum(self.widths[part] for part in parts))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.matrix.data).hexdigest()[:16]


def write_features(path: Path, features: Features) -> None:
    arrays: dict[str, Any] = {part: features.matrix[:, features.columns([part])] for part in features.widths}
    with write_atomically(path) as file:
        np.savez(
            file, clips=np.array(features.clips, str), backbones=json.dumps(features.backbones), **arrays
        )


def read_features(paths: Sequence[Path], wanted: Sequence[str]) -> Features:
    """The wanted clips that the files have, in the order asked. A folder stands for its .npz files."""
    files = [file for path in paths for file in (sorted(path.glob("[!.]*.npz")) if path.is_dir() else [path])]
    ids = {file: _clip_ids(file) for file in files}
    times = Counter(chain(*ids.values()))
    if repeated := [clip for clip in wanted if times[clip] > 1]:
        raise Refusal(f"The features have more than one row for {a_few(repeated)}.")
    row_of = {clip: row for row, clip in enumerate(clip for clip in wanted if clip in times)}
    if not row_of:
        has = f"Their ids are like {a_few(list(times), 2)}" if times else "They are empty"
        raise Refusal(
            f"The features in {a_few(list(map(str, paths)))} name no clip of the release. "
            f"{has}; the release has {a_few(wanted, 2)}."
        )

    features = None
    for file in files:
        used = [index for index, clip in enumerate(ids[file]) if clip in row_of]
        if not used:
            continue
        widths, backbones = _describe(file, len(ids[file]))
        if features is None:
            matrix = np.empty((len(row_of), sum(widths.values())), np.float32)
            features = Features(list(row_of), matrix, widths, backbones)
        if (widths, _digests(backbones)) != (features.widths, _digests(features.backbones)):
            raise Refusal(f"{file} was made with other networks or sizes than the files before it.")
        for part in widths:
            _copy(file, part, {index: row_of[ids[file][index]] for index in used}, features)
    assert features is not None
    return features


@contextmanager
def _opened(file: Path) -> Iterator[np.lib.npyio.NpzFile]:
    try:
        with file.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as arrays:
            yield arrays
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise Refusal(f"Cannot read the features in {file}: {error}. {LAYOUT}") from error


def _clip_ids(file: Path) -> list[str]:
    with _opened(file) as arrays:
        return [unicodedata.normalize("NFC", clip) for clip in arrays["clips"].astype(str).ravel().tolist()]


def _describe(file: Path, clips: int) -> tuple[dict[str, int], dict[str, dict[str, str]]]:
    with _opened(file) as arrays:
        shapes = {part: _read_shape(arrays, part) for part in (IMAGE, MOTION) if part in arrays}
        if not shapes or any(
            len(shape) != 2 or shape[0] != clips or not shape[1] for shape in shapes.values()
        ):
            raise ValueError(f"it has {clips:,} clips and the shapes {shapes}")
        return {part: shape[1] for part, shape in shapes.items()}, json.loads(
            str(arrays.get("backbones", {}))
        )


def _read_shape(arrays: np.lib.npyio.NpzFile, name: str) -> tuple[int, ...]:
    """Read the array's header alone: its values may be gigabytes."""
    assert arrays.zip
    with arrays.zip.open(f"{name}.npy") as stream:
        np.lib.format.read_magic(stream)
        return np.lib.format.read_array_header_1_0(stream)[0]


def _copy(file: Path, part: str, row_of_index: dict[int, int], features: Features) -> None:
    with _opened(file) as arrays:
        vectors, columns = arrays[part], features.matrix[:, features.columns([part])]
        for pairs in batched(row_of_index.items(), ROWS_PER_COPY):
            indices, rows = np.transpose(pairs)
            columns[rows] = block = vectors[indices].astype(np.float32, copy=False)
            if len(invalid_rows := rows[~np.isfinite(block).all(axis=1)]):
                clip = features.clips[invalid_rows[0]]
                raise Refusal(f"{file}: the {part} features of {clip} are not all finite numbers.")


def _digests(backbones: dict[str, dict[str, str]]) -> list[str]:
    return [backbone["digest"] for backbone in backbones.values()]
