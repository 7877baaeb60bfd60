"""Where a run's features come from, and what happens when some clips have none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from baselines.device import Device
from baselines.features.backbones import find_backbone
from baselines.features.extraction import Extractor
from baselines.features.table import Features, read_features, write_features
from baselines.files import a_few
from baselines.release import Clip, Release
from baselines.run_folder import RunFolder
from pipeline.progress import Progress
from pipeline.refusal import Refusal

FIND_VIDEOS = (
    "Name the folder of the originals with --videos DIR (and --prefix, if they were imported with one), "
    "export again with --with-videos, or bring --features."
)


@dataclass(frozen=True)
class FeatureSource:
    videos: dict[str, Path]
    networks: dict[str, str | None]  # by modality
    cache: Path
    files: Sequence[Path] = ()  # if there are any, nothing is extracted
    skip_missing: bool = False

    def features(self, clips: Sequence[Clip], device: Device, progress: Progress) -> Features:
        ids = [clip.id for clip in clips]
        if self.files:
            features = read_features(self.files, ids)
            missing = sorted(set(ids) - set(features.clips))
            self._allow(missing, ids, "are not in the features", "Name every shard, or the folder of them.")
            return features

        self._allow([clip for clip in ids if clip not in self.videos], ids, "have no video", FIND_VIDEOS)
        # Motion first: the paper preset's missing file should be reported before a large download.
        found = {part: find_backbone(part, name, device) for part, name in reversed(self.networks.items())}
        extractor = Extractor({part: found[part] for part in self.networks}, self.cache)
        extraction = extractor.extract(
            {clip: self.videos[clip] for clip in ids if clip in self.videos}, progress
        )
        causes = [f"\n  {cause}" for cause in extraction.failures.values()]
        self._allow(causes, ids, "cannot be decoded", "Replace them; the others' features are cached.")
        return extraction.features

    def _allow(self, lacking: list[str], ids: list[str], problem: str, remedy: str) -> None:
        """Scores on a subset would pass for scores on the release, so that takes the user's word."""
        some_left = len(lacking) < len(ids)
        if lacking and not (self.skip_missing and some_left):
            skip = " Or leave them out with --skip-missing." if some_left else ""
            raise Refusal(
                f"{len(lacking):,} of {len(ids):,} clips {problem}: {a_few(lacking)}.\n{remedy}{skip}"
            )


def write_shard(
    release: Release,
    source: FeatureSource,
    shard: tuple[int, int],
    folder: RunFolder,
    device: Device,
    progress: Progress,
) -> Path:
    """Shares go by clip id and not by split, so they also serve an export with another seed."""
    number, count = shard
    clips = sorted(release.clips, key=lambda clip: clip.id)[number - 1 :: count]
    file = folder.shard_file(number, count)
    write_features(file, source.features(clips, device, progress))
    return file
