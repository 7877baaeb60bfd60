"""Importing a caption file, for the command and the page alike: read, validate, and only then write."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from django.conf import settings

from annotation.models import Campaign, Clip, Membership, PracticeClip
from annotation.services import log
from annotation.services.campaigns import check_campaign, open_campaign
from annotation.services.caption_comparison import Comparison, ImportedCaption
from annotation.services.caption_import import ImportReport, lock_imports, store_captions
from annotation.services.clip_attributes import AttributeChanges
from annotation.services.clips import NewClip
from exporters.formats.spreadsheet import defuse
from pipeline.garbage import collecting_seldom
from pipeline.progress import Progress
from pipeline.readers.caption_plan import CaptionPlan
from pipeline.readers.captions import CaptionReader, CaptionRow
from pipeline.readers.clip_names import ClipNames, label_of
from pipeline.readers.notes import MAX_LISTED_ROWS, format_list, format_rows
from pipeline.readers.sources import Sources, read_sources
from pipeline.readers.stair import licence_of
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS

ROWS_PER_PROGRESS_REPORT = 5000


@dataclass(frozen=True)
class ImportOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    sources: Sequence[Path] = ()
    create_clips: bool = False
    approved: bool = False
    update: bool = False
    skip_invalid: bool = False


@contextmanager
def open_caption_file(
    slug: str, path: Path, options: ImportOptions, progress: Progress
) -> Iterator[CaptionFile]:
    """Read `path`, and hold the campaign's import lock until the block ends."""
    check_campaign(slug)
    with lock_imports(slug), collecting_seldom():
        yield CaptionFile(slug, path, options, progress)


class CaptionFile:
    """Call `validate` before `import_rows`, which alone writes to the database."""

    def __init__(self, slug: str, path: Path, options: ImportOptions, progress: Progress) -> None:
        self.slug, self.path, self._options, self._progress = slug, path, options, progress
        self._clips = Clip.objects.filter(campaign__slug=slug)
        self._known = set(self._clips.values_list("name", flat=True).iterator())
        practice = PracticeClip.objects.filter(clip__campaign__slug=slug).values_list("clip__name", flat=True)
        self._reader = CaptionReader(path, options.columns)
        self.plan = CaptionPlan(
            self._iter_rows(), self._known, options.create_clips, set(practice), settings.DOKODARE_HOME
        )
        self.new_clip_count = sum(name not in self._known for name in self.plan.clips)

    @cached_property
    def comparison(self) -> Comparison:
        campaign = Campaign.objects.filter(slug=self.slug).first()
        rows = self.plan.iter_good_rows()
        captions = (ImportedCaption(clip, row.phrases, row.worker, row.where) for clip, row in rows)
        return Comparison(campaign, captions, self._options.approved, self._progress)

    def validate(self, max_rows: int = MAX_LISTED_ROWS) -> list[str]:
        """Refuse the import, listing at most `max_rows` rows, or return notes for the user."""
        self._require_good_rows(max_rows)
        attribute_notes = self._attribute_changes.notes
        if not self._options.update:
            self.comparison.require_unchanged(str(self.path), max_rows)
        notes = [*self._reader.notes, *attribute_notes, *self.comparison.list_notes()]
        if self._options.sources:
            notes.append(str(self._sources))
        removed = self._clips.filter(state=Clip.State.REMOVED).values_list("name", flat=True)
        if listed := format_list(name for name in removed if name in self.plan.clips):
            notes.append(f"Removed clips, whose captions are stored but not released: {listed}.")
        resolution = self.plan.resolution
        lookalikes = (
            f"{resolution.clips[reference]} (there is {similar})"
            for reference, similar in resolution.similar_clips.items()
            if reference in resolution.clips
        )
        if listed := format_list(lookalikes):
            notes.append(f"New clips that resemble another: {listed}.")
        return notes

    def iter_bad_row_lines(self) -> Iterator[str]:
        return (f"{self.path}, {row.where}: {cause}." for row, cause in self.plan.iter_bad_rows())

    def write_bad_rows(self, path: Path) -> None:
        """A new table, to correct and import."""
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["clip", *SLOTS, "worker", "label", "source", "split", "found at", "problem"])
            for row, cause in self.plan.iter_bad_rows():
                # Cells that may have shifted would look sound here, and go in with the corrections.
                cells = (
                    [""] * 7 if row.problem else [*row.phrases, row.worker, row.label, row.source, row.split]
                )
                writer.writerow(map(defuse, [row.clip, *cells, row.where, cause]))

    def import_rows(self, member: Membership | None) -> ImportReport:
        campaign = open_campaign(self.slug)
        # Before the captions appear, so that no export can split their clips without knowing this.
        self._attribute_changes.apply(campaign)
        report = store_captions(campaign, self.comparison, self._iter_new_clips(), member, self._progress)
        log.record(member.user if member else None, campaign, "captions-imported", count=report.added)
        return report

    @cached_property
    def _sources(self) -> Sources:
        if not self._options.sources:
            return Sources()
        return read_sources(self._options.sources, ClipNames(self._known | self.plan.clips.keys()))

    @cached_property
    def _attribute_changes(self) -> AttributeChanges:
        return AttributeChanges(self.slug, self.plan, self._sources.by_clip, self._options.update)

    def _iter_rows(self) -> Iterator[CaptionRow]:
        row_count = 0
        for row_count, row in enumerate(self._reader, 1):
            if row_count % ROWS_PER_PROGRESS_REPORT == 0:
                self._progress("Reading captions", row_count, self._reader.estimate_row_count(row_count))
            yield row
        self._progress("Reading captions", row_count, row_count)

    def _iter_new_clips(self) -> Iterator[NewClip]:
        for name, given in self.plan.clips.items():
            if name not in self._known:
                yield NewClip(
                    name=name,
                    label=given.label if self.plan.is_release else given.label or label_of(name),
                    source=self._sources.by_clip.get(name, given.source),
                    licence=given.licence or licence_of(name),
                    split=given.split,
                )

    def _require_good_rows(self, max_rows: int) -> None:
        plan, resolution = self.plan, self.plan.resolution
        if plan.good_count and (self._options.skip_invalid or not plan.bad_count):
            return
        if not plan.bad_count:
            raise Refusal(" ".join([f"{self.path} holds no captions.", *self._reader.notes]))
        advice = "Nothing was imported. Correct these rows" + (
            ", or add --skip-invalid." if plan.good_count else "."
        )
        if resolution.unknown_count:
            advice += " For unknown clips, " + (
                "correct their ids, or import their videos first."
                if resolution.similar_clips
                else "import their videos first, or add --create-clips."
            )
        heading = f"Bad rows: {plan.bad_count:,} of {plan.bad_count + plan.good_count:,}."
        listing = format_rows(self.iter_bad_row_lines(), plan.bad_count, max_rows)
        raise Refusal("\n".join([" ".join([heading, *self._reader.notes]), *listing, advice]))
