"""The dataset card, README.md, written from the data."""

from pathlib import Path

from exporters.card import making, overview, terms
from exporters.card.header import header
from exporters.loading import LoadableFiles
from exporters.release import Release
from exporters.videos import Videos
from pipeline.statistics import Statistics


def write_card(
    release: Release, statistics: Statistics, videos: Videos, files: LoadableFiles, folder: Path
) -> None:
    blocks = [
        header(release, files),
        *overview.introduction(release, statistics),
        *overview.usage(files),
        *overview.table_1(statistics),
        *overview.splits(release),
        *making.guidelines(release),
        *making.workers(release),
        *making.review(release),
        *making.agreement(release),
        *terms.licences(release, videos),
        *terms.limits(release, statistics),
    ]
    (folder / "README.md").write_bytes(("\n\n".join(blocks) + "\n").encode())
