from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management import base
from annotation.management.commands.stats import add_tokenizer_argument
from annotation.services import log
from annotation.services.campaigns import find_campaign
from annotation.services.releases import export_release
from annotation.services.splits import SplitRequest
from exporters.formats import FORMATS, with_jsonl
from exporters.release import Release, Settings
from exporters.videos import Videos
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal
from pipeline.splits import SPLIT_METHODS


class Command(base.Command):
    help = (
        "Write a release: the approved captions in three splits, with statistics, a card and the baselines."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("out", metavar="OUT", type=Path, help="a new or empty folder")
        base.add_campaign_argument(parser)
        add(
            "--format",
            action="append",
            default=[],
            choices=FORMATS,
            help="may be repeated; jsonl is always written",
        )
        add("--with-videos", action="store_true", help="copy the videos in, except those of STAIR Actions")
        add(
            "--own-use",
            action="store_true",
            help="this copy will not be passed on: include STAIR's videos too",
        )
        add("--include-unreviewed", action="store_true", help="include captions that wait for review")
        add("--split-by", choices=SPLIT_METHODS, help="default: as in the first export, or source")
        add("--seed", type=int, metavar="N", help="default: as in the first export, or 0")
        add("--new-split", action="store_true", help="forget the stored split and deal every clip again")
        add(
            "--licence",
            "--license",
            default="",
            metavar="ID",
            help="the captions' licence, such as CC-BY-4.0",
        )
        add_tokenizer_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["own_use"] and not options["with_videos"]:
            raise Refusal("--own-use is about videos. Add --with-videos, or leave it out.")
        campaign = find_campaign(options["campaign"])
        settings = Settings(
            formats=with_jsonl(options["format"]),
            include_unreviewed=options["include_unreviewed"],
            with_videos=options["with_videos"],
            own_use=options["own_use"],
            tokenizer=options["tokenizer"],
            caption_licence=options["licence"],
        )
        request = SplitRequest(options["seed"], options["split_by"], options["new_split"])
        with terminal_progress() as progress:
            release, videos = export_release(campaign, Path(options["out"]), settings, request, progress)
        log.record(None, campaign, "release-made", count=sum(len(clip.captions) for clip in release.clips))
        self.stdout.write(f"Wrote the release to {options['out']}")
        self._summarise(release, videos)

    def _summarise(self, release: Release, videos: Videos) -> None:
        for split, count in release.counts().items():
            self.stdout.write(f"  {split + ':':7}{count['clips']:,} clips, {count['captions']:,} captions")
        if release.settings.with_videos:
            self.stdout.write(
                f"  Videos: {', '.join(f'{n:,} {kind}' for kind, n in videos.counts().items())}"
            )
        if videos.withheld:
            self.stderr.write(
                "STAIR Actions' videos may not be passed on, so those clips have video: null. "
                "If this copy is for your own use, add --own-use."
            )
        if left_out := sorted(release.review.left_out.items()):
            self.stdout.write(f"  Captions left out: {', '.join(f'{n:,} {why}' for why, n in left_out)}")
