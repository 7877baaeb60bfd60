"""What each kind of transfer does, in a scratch folder that holds its uploads. The commands call the same."""

import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from annotation.models import Transfer
from annotation.services import allowed_folders, log
from annotation.services.caption_files import ImportOptions, open_caption_file
from annotation.services.clip_import import import_clips
from annotation.services.releases import export_release
from annotation.services.splits import SplitRequest
from annotation.services.transfers import LINES_KEPT, assign_release_number
from annotation.services.uploads import CLIPS
from exporters.release import Settings
from pipeline.progress import Progress
from pipeline.readers import stair
from pipeline.readers.notes import format_rows
from pipeline.refusal import Refusal

ALREADY_COMPRESSED = (".mp4", ".parquet")


@dataclass
class Outcome:
    """Filled in as the work goes, so that a refusal leaves what was found before it."""

    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    product: Path | None = None


def _tables(scratch: Path, purpose: str) -> list[Path]:
    return sorted(scratch.glob(f"{purpose}/*/*"))


def _clips_from_folder(transfer: Transfer, scratch: Path, outcome: Outcome, progress: Progress) -> None:
    allowed = transfer.options["folder"]
    folder = allowed_folders.locate(transfer.campaign, allowed, transfer.options["below"])
    progress("Looking for videos", 0, 0)
    if left_out := allowed_folders.mirror(folder, allowed, scratch / CLIPS):
        outcome.notes += ["Left out, as links that are not followed or as unreadable:", *left_out]
    classes = folder.parent / stair.CLASS_LIST
    if allowed_folders.leads_inside(classes, allowed):
        (scratch / stair.CLASS_LIST).symlink_to(classes)
    _clips(transfer, scratch, outcome, progress)


def _clips(transfer: Transfer, scratch: Path, outcome: Outcome, progress: Progress) -> None:
    (scratch / CLIPS).mkdir(exist_ok=True)
    report = import_clips(
        transfer.campaign,
        scratch / CLIPS,
        prefix=transfer.options["id_prefix"],
        lists=_tables(scratch, "lists"),
        excludes=_tables(scratch, "excludes"),
        sources=_tables(scratch, "sources"),
        progress=progress,
    )
    log.record(transfer.started_by.user, transfer.campaign, "clips-imported", count=report.added)
    outcome.counts = report.get_counts()
    outcome.errors += report.format_errors()
    outcome.notes += report.format_notes(max_names=LINES_KEPT // 2)
    if report.refused and not (report.added or report.known):
        raise Refusal("No file could be imported.")


def _captions(transfer: Transfer, scratch: Path, outcome: Outcome, progress: Progress) -> None:
    given = {name: transfer.options[name] for name in asdict(ImportOptions()) if name in transfer.options}
    options = ImportOptions(**given, sources=_tables(scratch, "sources"))
    max_rows = LINES_KEPT - 2  # a refusal also has a heading and advice
    progress("Reading captions", 0, 0)
    [path] = _tables(scratch, "captions")
    with open_caption_file(transfer.campaign.slug, path, options, progress) as file:
        plan = file.plan
        if plan.bad_count:
            outcome.product = scratch / "bad-rows.csv"
            file.write_bad_rows(outcome.product)
        outcome.notes += file.validate(max_rows)
        outcome.errors += format_rows(file.iter_bad_row_lines(), plan.bad_count, max_rows)
        outcome.counts = {"new_clips": file.new_clip_count, "bad_rows": plan.bad_count}
        if transfer.options["dry_run"]:
            comparison = file.comparison
            expected = {
                "good_rows": plan.good_count,
                "known": comparison.known_count,
                "updated": comparison.changed_count,
                "approved": comparison.approvable_count,
            }
            outcome.counts |= {name: count for name, count in expected.items() if count}
            return
        report = file.import_rows(transfer.started_by)
    outcome.counts |= asdict(report)
    outcome.notes += report.list_notes()


def _release(transfer: Transfer, scratch: Path, outcome: Outcome, progress: Progress) -> None:
    campaign, options, folder = transfer.campaign, transfer.options, scratch / "release"
    settings = Settings(**options["settings"] | {"formats": tuple(options["settings"]["formats"])})
    release, videos = export_release(campaign, folder, settings, SplitRequest(**options["split"]), progress)
    splits = release.counts()
    captions = sum(split["captions"] for split in splits.values())
    assign_release_number(transfer)
    _zip(folder, scratch / "release.zip", transfer.release_name, progress)
    log.record(transfer.started_by.user, campaign, "release-made", count=captions)
    outcome.product = scratch / "release.zip"
    outcome.counts = {
        "captions": captions,
        **{name: split["clips"] for name, split in splits.items()},
        **{f"videos_{kind}": count for kind, count in videos.counts().items()},
        "left_out": sum(release.review.left_out.values()),
    }


def _zip(folder: Path, target: Path, name: str, progress: Progress) -> None:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    with zipfile.ZipFile(target, "w", compresslevel=3, strict_timestamps=False) as archive:
        for done, path in enumerate(paths):
            progress("Packing the zip", done, len(paths))
            method = zipfile.ZIP_STORED if path.suffix in ALREADY_COMPRESSED else zipfile.ZIP_DEFLATED
            archive.write(path, Path(name, path.relative_to(folder)), method)
            path.unlink()  # so that the videos are not on the disk twice


WORK: dict[str, Callable[[Transfer, Path, Outcome, Progress], None]] = {
    Transfer.Kind.UPLOAD: _clips,
    Transfer.Kind.FOLDER: _clips_from_folder,
    Transfer.Kind.CAPTIONS: _captions,
    Transfer.Kind.RELEASE: _release,
}
