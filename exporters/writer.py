"""Write all the files of a release."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from exporters.bundle import write_bundle
from exporters.card import write_card
from exporters.croissant import write_croissant
from exporters.formats import FORMATS
from exporters.loading import formats_to_write, loadable_files
from exporters.manifest import write_json, write_manifest
from exporters.release import Release
from exporters.videos import OpenVideo, Videos, choose_videos, copy_videos
from pipeline.progress import Progress, silent
from pipeline.statistics import Statistics, compute_statistics


def write_release(
    release: Release, folder: Path, open_video: OpenVideo, progress: Progress = silent
) -> Videos:
    """Fill an empty folder, and say which videos went in."""
    videos = choose_videos(release)
    formats = formats_to_write(release)
    with _statistics_meanwhile(release, progress) as counting:
        write_bundle(folder)
        copy_videos(release, videos, folder, open_video, progress)
        for done, name in enumerate(formats, start=1):
            if name == "parquet":
                counting.result()  # Arrow needs 120 MB, so it waits for the tokenizers to finish
            FORMATS[name](release, videos, folder)
            progress("Writing formats", done, len(formats))
        statistics = counting.result()
    write_json(folder / "stats.json", statistics)
    loadable = loadable_files(release, formats)
    write_card(release, statistics, videos, loadable, folder)
    write_croissant(release, loadable, folder)
    write_manifest(release, videos, folder, progress)
    return videos


@contextmanager
def _statistics_meanwhile(release: Release, progress: Progress) -> Iterator[Future[Statistics]]:
    """In a thread, which mostly waits for child processes. It gives up when the export fails."""
    abandoned = Event()

    def report(stage: str, done: int, total: int) -> None:
        if abandoned.is_set():
            raise CancelledError
        progress(stage, done, total)

    captions = ((clip.name, caption) for clip in release.clips for caption in clip.captions)
    with ThreadPoolExecutor(1) as background:
        try:
            yield background.submit(compute_statistics, captions, release.settings.tokenizer, report)
        finally:
            abandoned.set()
