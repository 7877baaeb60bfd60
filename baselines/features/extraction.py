"""Features for many videos: processes decode, networks run on full batches, threads write the cache."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from baselines.features.backbones import Backbone
from baselines.features.batching import Batcher
from baselines.features.decoding import DecodedInputs, InputSpecification, decode_video
from baselines.features.table import Features
from baselines.processes import count_usable_cpus, open_process_pool
from pipeline.atomic_files import write_atomically
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal

MAX_DECODING_PROCESSES = 32
PREFETCHED_VIDEOS_PER_PROCESS = 4  # bounded, because decoded frames are large
CACHE_WRITER_THREADS = 8  # they mostly wait for the disk


@dataclass(frozen=True)
class Extraction:
    features: Features  # of the videos that could be decoded
    failures: dict[str, str]  # why, for each of the others


@dataclass(frozen=True)
class Extractor:
    backbones: dict[str, Backbone]  # by modality, image first
    cache: Path | None = None

    def extract(self, videos: dict[str, Path], progress: Progress = silent) -> Extraction:
        clips, failures = list[str](), {}
        matrices: dict[str, np.ndarray] = {}  # by modality; a width is known from the first vector
        batchers = {modality: Batcher(backbone) for modality, backbone in self.backbones.items()}

        with self._decode_videos(videos.values()) as decodings, _open_cache_writer() as write_cache_file:

            def store_vector(modality: str, row: int, cache_file: Path | None, vector: np.ndarray) -> None:
                if modality not in matrices:
                    matrices[modality] = np.empty((len(videos), len(vector)), np.float32)
                matrices[modality][row] = vector
                if cache_file:
                    write_cache_file(cache_file, vector)

            for clip, decoding in zip(videos, decodings, strict=True):
                try:
                    results = decoding.result()
                except Refusal as refusal:
                    failures[clip] = str(refusal)
                else:
                    for modality, result in results.items():
                        if isinstance(result, DecodedInputs):
                            on_vector = partial(store_vector, modality, len(clips), result.cache_file)
                            batchers[modality].add_clip(result.take_pixels(), on_vector)
                        else:
                            store_vector(modality, len(clips), None, result)
                    clips.append(clip)
                progress("Extracting features", len(clips) + len(failures), len(videos))
            for batcher in batchers.values():
                batcher.flush()

        widths = {modality: matrices[modality].shape[1] for modality in self.backbones if clips}
        parts = [matrices[modality][: len(clips)] for modality in widths]
        matrix = np.hstack(parts) if parts else np.empty((0, 0), np.float32)
        names = {modality: {"name": b.name, "digest": b.digest} for modality, b in self.backbones.items()}
        return Extraction(Features(clips, matrix, widths, names), failures)

    @contextmanager
    def _decode_videos(
        self, paths: Iterable[Path]
    ) -> Iterator[Iterator[Future[dict[str, np.ndarray | DecodedInputs]]]]:
        """Yield the futures of `decode_video`, in the order of `paths`."""
        specifications = {
            modality: InputSpecification(
                backbone.architecture.view,
                backbone.architecture.inputs,
                self.cache / f"{modality}-{backbone.cache_key}" if self.cache else None,
            )
            for modality, backbone in self.backbones.items()
        }
        # On a CPU the networks need the cores; a GPU needs them all to keep it fed.
        on_cpu = all(backbone.device.is_cpu for backbone in self.backbones.values())
        process_count = min(max(count_usable_cpus() // (4 if on_cpu else 1), 1), MAX_DECODING_PROCESSES)
        with (
            TemporaryDirectory(prefix="dokodare-frames-") as scratch,
            open_process_pool(process_count) as pool,
        ):
            decode = partial(decode_video, specifications, Path(scratch))
            yield _prefetch_results(pool, decode, paths, PREFETCHED_VIDEOS_PER_PROCESS * process_count)


def _prefetch_results[Result](
    pool: Executor, function: Callable[[Path], Result], paths: Iterable[Path], max_pending: int
) -> Iterator[Future[Result]]:
    pending: deque[Future[Result]] = deque()
    for path in paths:
        pending.append(pool.submit(function, path))
        if len(pending) > max_pending:
            yield pending.popleft()
    yield from pending


@contextmanager
def _open_cache_writer() -> Iterator[Callable[[Path, np.ndarray], None]]:
    """Yield a function that queues a write. A failed write is raised by a later call, or at the end."""
    pending: deque[Future[None]] = deque()

    def queue_write(path: Path, vector: np.ndarray) -> None:
        pending.append(pool.submit(_write_vector, path, vector))
        while pending and pending[0].done():
            pending.popleft().result()

    with ThreadPoolExecutor(CACHE_WRITER_THREADS) as pool:
        yield queue_write
        for write in pending:
            write.result()


def _write_vector(path: Path, vector: np.ndarray) -> None:
    with write_atomically(path) as file:
        np.save(file, vector)
