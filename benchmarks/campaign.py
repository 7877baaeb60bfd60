"""Generates a data folder with one campaign of the paper's size, as 125 workers would have left it.

    python -m benchmarks.campaign FOLDER [--clips 79822] [--captioned 60000]

With DATABASE_URL set, the rows go there. The clips share the demo's twelve videos.
"""

import argparse
import hashlib
import os
import random
import subprocess
import sys
import tempfile
from datetime import timedelta
from itertools import batched
from pathlib import Path

from benchmarks.phrases import generate_captions
from pipeline.progress import Progress, terminal_progress

PAPER_CLIPS = 79_822
PAPER_CAPTIONED = 60_000
WORKERS = 125
LABELS = 100
DAYS = 120


def use_home(home: Path) -> None:
    """Make Django ready on this data folder. Models can be imported only afterwards."""
    import django

    os.environ |= {"DOKODARE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "dokodare.settings"}
    django.setup()
    from annotation.management.base import prepare_database

    prepare_database()


def generate_home(home: Path, clips: int, captioned: int | None = None) -> None:
    """In a process of its own, which gives its memory back before anything is measured."""
    options = ["--clips", str(clips), *([] if captioned is None else ["--captioned", str(captioned)])]
    subprocess.run([sys.executable, "-m", "benchmarks.campaign", home, *options], check=True)


def generate(clips: int, captioned: int, progress: Progress) -> None:
    from annotation.models import Role
    from annotation.services import accounts, assessment
    from annotation.services.campaigns import open_campaign

    campaign = open_campaign("default")
    _add_clips(campaign, clips, progress)
    for number in range(WORKERS):
        accounts.add_user(campaign, f"worker{number:03}", Role.WORKER)
    _add_captions(campaign, captioned, progress)
    for role in (Role.REVIEWER, Role.MANAGER):
        accounts.add_user(campaign, role.value, role)
    total = assessment.waiting(campaign).count()
    done = 0
    while assessment.assess_some(campaign.pk):
        done += assessment.CAPTIONS_PER_RUN
        progress("Scoring", min(done, total), total)


def _add_clips(campaign, count: int, progress: Progress) -> None:
    from django.conf import settings

    from annotation.services.campaigns import open_campaign
    from annotation.services.clip_import import import_clips
    from annotation.services.clips import NewClip, add_clips
    from annotation.services.stored_files import load_records, save_records
    from pipeline.demo import write_demo_clips

    with tempfile.TemporaryDirectory() as folder:
        write_demo_clips(Path(folder))
        import_clips(drawn := open_campaign("drawn"), Path(folder))
    records, new_records = load_records(), []
    originals = [
        [(file, records[file.relative_to(settings.MEDIA_ROOT).as_posix()]) for file in files]
        for sha256 in drawn.clips.values_list("sha256", flat=True)
        if (files := list(settings.MEDIA_ROOT.glob(f"*/*/{sha256}.*")))
    ]
    drawn.clips.all().delete()
    drawn.log.all().delete()
    drawn.delete()

    def new_clip(number: int) -> NewClip:
        sha256 = hashlib.sha256(str(number).encode()).hexdigest()
        for file, record in originals[number % len(originals)]:
            link = file.parents[1] / sha256[:2] / f"{sha256}{file.suffix}"
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(Path("..", file.parent.name, file.name))
            new_records.append(record._replace(name=link.relative_to(settings.MEDIA_ROOT).as_posix()))
        label = f"action{number % LABELS:03}"
        source = f"source{number // (4 * LABELS)}-{label}"
        return NewClip(
            f"{label}/{number:07}", label, source=source, sha256=sha256, seconds=5, width=640, height=360
        )

    for numbers in batched(range(count), 1000):
        add_clips(campaign, [new_clip(number) for number in numbers])
        save_records(new_records)
        new_records.clear()
        progress("Clips", numbers[-1] + 1, count)


def _add_captions(campaign, captioned: int, progress: Progress) -> None:
    """In the order of the queue. The first nine tenths have been approved."""
    from django.utils import timezone

    from annotation.models import Assignment, Basis, Caption, Lane, Revision, Status
    from annotation.services import slots
    from annotation.services.bulk_sql import insert_rows
    from annotation.services.locking import changing
    from pipeline.text.template import SLOTS

    chance = random.Random(0)
    workers = list(campaign.members.values_list("pk", flat=True))
    clips = list(campaign.clips.order_by("ticket").values_list("pk", flat=True)[:captioned])
    per_clip = campaign.captions_per_clip
    texts = (phrases for _, phrases in generate_captions(len(clips), per_clip))
    parts = list(batched(clips, max(1, len(clips) // DAYS)))
    for day, part in enumerate(parts):
        when = timezone.now() - timedelta(days=len(parts) - day)
        seats = [(clip, *seat) for clip in part for seat in enumerate(chance.sample(workers, per_clip))]
        rows = [(clip, worker, chance.lognormvariate(3.2, 0.5), *next(texts)) for clip, _, worker in seats]
        verdict = {"status": Status.APPROVED, "basis": Basis.READ} if day < 0.9 * len(parts) else {}
        with changing(campaign):
            insert_rows(Assignment, ["clip", "slot", "worker"], seats, state="submitted", leased_at=when)
            names = ["clip", "worker", "seconds", *SLOTS]
            insert_rows(Caption, names, rows, campaign=campaign, created_at=when, changed_at=when, **verdict)
            written = Caption.objects.filter(clip__in=part).values_list("pk", *SLOTS)
            insert_rows(Revision, ["caption", *SLOTS], written, **verdict)
            slots.recount(campaign, part, Lane.FRESH)
        progress("Captions", day + 1, len(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=int, default=PAPER_CLIPS)
    parser.add_argument("--captioned", type=int, help="clips that have their captions (default: about 75%%)")
    options = parser.parse_args()
    if options.folder.exists() and any(options.folder.iterdir()):
        parser.error(f"{options.folder} is not empty")
    if options.captioned is None:
        options.captioned = options.clips * PAPER_CAPTIONED // PAPER_CLIPS
    use_home(options.folder)
    with terminal_progress() as progress:
        generate(options.clips, options.captioned, progress)


if __name__ == "__main__":
    main()
