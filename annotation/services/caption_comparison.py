"""Compares rows to import with a campaign's stored captions. It only reads the database."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Max, Q

from annotation.models import Campaign, Caption, Clip, Decision, Revision, Status
from annotation.services.erased_people import load_erased_people
from annotation.services.names import normalize_name
from exporters.release import is_stand_in
from pipeline.progress import Progress, silent
from pipeline.readers.notes import MAX_LISTED, MAX_LISTED_ROWS, format_rows
from pipeline.refusal import Refusal
from pipeline.risk.repeats import REPEAT_WINDOW
from pipeline.spool import Spool
from pipeline.text.normalise import normalise, normalise_phrases
from pipeline.text.template import SLOTS, Phrases

CLIPS_PER_PARTITION = 400
_STATUS_PRIORITY = {Status.APPROVED: 0, Status.PENDING: 0, Status.REJECTED: 1, Status.SURPLUS: 2}


class ImportedCaption(NamedTuple):
    clip: str  # the exact name of a known clip, or of one of the new clips
    phrases: Phrases  # as typed
    worker: str = ""
    where: str = ""  # its row in the file


class StagedRow(NamedTuple):
    clip: str
    worker: str  # empty for an unnamed worker
    where: str
    repeats: int
    typed: Phrases
    phrases: Phrases


class Edit(NamedTuple):
    """A stored caption to correct or approve, if it is still at `version`."""

    caption_id: int
    version: int
    phrases: Phrases


class _StoredCaption(NamedTuple):
    id: int
    version: int
    status: Status
    is_imported: bool
    phrases: Phrases
    original: Phrases  # as its worker, or the latest import that revised it, gave it


class Comparison:
    """Classifies each of `captions` as added, known or changed. `campaign` is None if it does not exist yet.

    The rows are grouped by clip on disk, so memory holds `CLIPS_PER_PARTITION` clips' rows at a time.
    """

    def __init__(
        self,
        campaign: Campaign | None,
        captions: Iterable[ImportedCaption],
        approved: bool,
        progress: Progress = silent,
    ) -> None:
        self.approved, self._campaign = approved, campaign
        self.last_import_id = get_last_import_id(campaign) if campaign else None
        self.known_count = self.approvable_count = 0
        self.worker_names: set[str] = set()
        self._member_ids = get_member_ids(campaign) if campaign else {}
        self._additions, self._edits, self._changes, self._unnamed_changes = (
            Spool(settings.DOKODARE_HOME) for _ in range(4)
        )
        staged = self._stage_rows(captions)
        for partition in staged.list_partitions():
            self._compare_partition(staged.iter_partition(partition))
            progress(
                "Comparing captions", self.added_count + self.known_count + self.changed_count, len(staged)
            )

    @property
    def added_count(self) -> int:
        return len(self._additions)

    @property
    def changed_count(self) -> int:
        return len(self._changes)

    def iter_additions(self) -> Iterator[StagedRow]:
        return map(_load_row, self._additions)

    def iter_edits(self) -> Iterator[Edit]:
        return (Edit(caption_id, version, Phrases(*phrases)) for caption_id, version, phrases in self._edits)

    def list_notes(self) -> list[str]:
        return [*_list_changes("Rows that correct a caption", self._changes), *self._list_unnamed_changes()]

    def require_unchanged(self, file_name: str = "", max_rows: int = MAX_LISTED_ROWS) -> None:
        """Refuse the import if a row differs from what an earlier import stored for its clip and worker."""
        if self._changes:
            lines = (f"{file_name}, {line}.".removeprefix(", ") for (line,) in self._changes)
            heading = f"Rows that differ from an earlier import: {self.changed_count:,}."
            advice = "Nothing was imported. To store these rows as corrections, add --update."
            unnamed = self._list_unnamed_changes()
            listing = format_rows(lines, self.changed_count, max_rows - len(unnamed))
            raise Refusal("\n".join([heading, *listing, *unnamed, advice]))

    def _list_unnamed_changes(self) -> list[str]:
        title = "Rows without a worker cannot correct a caption, and count as further captions"
        return _list_changes(title, self._unnamed_changes)

    def _stage_rows(self, captions: Iterable[ImportedCaption]) -> Spool:
        # Partitions follow the clips' primary keys, so that each transaction changes few index pages.
        clip_names = (
            Clip.objects.filter(campaign=self._campaign).order_by("pk").values_list("name", flat=True)
        )
        clip_indexes = {name: index for index, name in enumerate(clip_names.iterator())}
        recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=REPEAT_WINDOW))
        erased = load_erased_people(self._campaign) if self._campaign else None
        spellings = {normalize_name(name): name for name in self._member_ids}

        @cache
        def resolve_worker(name: str) -> str:
            if not name or is_stand_in(name):
                return ""
            name = unicodedata.normalize("NFC", erased.redact_name(name) if erased else name)
            return name if name in self._member_ids else spellings.setdefault(normalize_name(name), name)

        staged = Spool(settings.DOKODARE_HOME)
        for clip, typed, given_worker, where in captions:
            typed = erased.redact_phrases(typed) if erased else typed
            worker, phrases, repeats = resolve_worker(given_worker), tuple(map(normalise, typed)), 0
            if worker:
                repeats = recent[worker].count(digest := hash(phrases))
                recent[worker].append(digest)
            partition = clip_indexes.setdefault(clip, len(clip_indexes)) // CLIPS_PER_PARTITION
            staged.append(
                (clip, worker, where, repeats, None if typed == phrases else tuple(typed), phrases), partition
            )
        self.worker_names = set(recent)
        return staged

    def _compare_partition(self, spooled_rows: Iterable[tuple[Any, ...]]) -> None:
        by_clip = defaultdict(list)
        for spooled in spooled_rows:
            by_clip[spooled[0]].append(spooled)
        stored = _load_stored_captions(self._campaign, by_clip) if self._campaign else {}
        for clip, additions in by_clip.items():
            if clip in stored:
                remaining = self._compare_clip(list(map(_load_row, additions)), stored[clip])
                additions = [(*row[:4], tuple(row.typed), tuple(row.phrases)) for row in remaining]
            for spooled in additions:
                self._additions.append(spooled)

    def _compare_clip(
        self, rows: list[StagedRow], stored: dict[Any, list[_StoredCaption]]
    ) -> list[StagedRow]:
        """Record the known and changed ones of one clip's `rows`, and return the rest."""
        by_worker = defaultdict(list)
        for row in rows:
            by_worker[self._member_ids.get(row.worker, row.worker) if row.worker else None].append(row)
        additions = []
        for worker, own_rows in by_worker.items():
            for row, caption, is_changed in _pair_rows(own_rows, stored.get(worker, [])):
                if caption is None:
                    additions.append(row)
                elif not is_changed:
                    self.known_count += 1
                    # A reviewer may have reworded the caption, and the file approves only its own text.
                    if self.approved and caption.status == Status.PENDING and caption.phrases == row.phrases:
                        self.approvable_count += 1
                        self._edits.append((caption.id, caption.version, tuple(row.phrases)))
                elif worker is None:
                    additions.append(row)
                    self._unnamed_changes.append((_describe_change(row, caption),))
                else:
                    self._edits.append((caption.id, caption.version, tuple(row.phrases)))
                    self._changes.append((_describe_change(row, caption),))
        return additions


def get_last_import_id(campaign: Campaign) -> int | None:
    return campaign.imports.filter(published=True).aggregate(last=Max("pk"))["last"]


def get_member_ids(campaign: Campaign) -> dict[str, int]:
    """Map each member's name and pseudonym to their id. A name wins over another member's pseudonym."""
    return dict(campaign.members.values_list("pseudonym", "pk")) | dict(
        campaign.members.values_list("name", "pk")
    )


def _load_row(spooled: tuple[Any, ...]) -> StagedRow:
    clip, worker, where, repeats, typed, texts = spooled
    phrases = Phrases._make(texts)
    return StagedRow(clip, worker, where, repeats, Phrases._make(typed) if typed else phrases, phrases)


def _list_changes(title: str, changes: Spool) -> list[str]:
    lines = format_rows((f"{line}." for (line,) in changes), len(changes), MAX_LISTED)
    return [f"{title}: {len(changes):,}.", *lines] if lines else []


def _describe_change(row: StagedRow, caption: _StoredCaption) -> str:
    subject = f"{row.clip} by {row.worker}" if row.worker else row.clip
    new, old = (" / ".join(phrases) for phrases in (row.phrases, caption.phrases))
    return f'{row.where}: {subject} is "{new}" in the file, and "{old}" in the campaign'


def _load_stored_captions(
    campaign: Campaign, names: Collection[str]
) -> dict[str, dict[Any, list[_StoredCaption]]]:
    """Return the published captions of the clips called `names`, by clip name and worker id."""
    clips = dict(Clip.objects.filter(campaign=campaign, name__in=list(names)).values_list("pk", "name"))
    captions = Caption.objects.filter(clip__in=list(clips))
    rows = list(captions.values_list("pk", "clip", "worker", "version", "status", "batch", *SLOTS))
    originals = {}
    if any(version > 1 for _, _, _, version, *_ in rows):
        from_file = Q(version=1) | Q(decision__kind=Decision.Kind.IMPORT, decision__undone_by=None)
        revisions = Revision.objects.filter(from_file, caption__clip__in=list(clips), caption__version__gt=1)
        for pk, _, *texts in sorted(revisions.values_list("caption", "version", *SLOTS)):
            originals[pk] = normalise_phrases(Phrases(*texts))
    stored: dict[str, dict[Any, list[_StoredCaption]]] = defaultdict(lambda: defaultdict(list))
    for pk, clip, worker, version, status, batch, *texts in rows:
        phrases = Phrases(*texts)
        caption = _StoredCaption(pk, version, status, batch is not None, phrases, originals.get(pk, phrases))
        stored[clips[clip]][worker].append(caption)
    return stored


def _pair_rows(
    rows: list[StagedRow], captions: list[_StoredCaption]
) -> list[tuple[StagedRow, _StoredCaption | None, bool]]:
    """Pair one worker's rows for a clip one-to-one with their stored captions, and say which pairs differ.

    A row takes a caption with its text if there is one, and otherwise an imported caption that no row has.
    """
    captions = sorted(
        captions, key=lambda each: (_STATUS_PRIORITY[each.status], each.phrases != each.original)
    )
    unpaired = {caption.id: caption for caption in captions}
    ids_by_text: dict[Phrases, deque[int]] = defaultdict(deque)
    for caption in captions:
        for text in {caption.phrases, caption.original}:
            ids_by_text[text].append(caption.id)

    def take_caption(text: Phrases) -> _StoredCaption | None:
        while ids_by_text[text]:
            if caption := unpaired.pop(ids_by_text[text].popleft(), None):
                return caption
        return None

    equal = [take_caption(row.phrases) for row in rows]
    leftovers = deque(caption for caption in unpaired.values() if caption.is_imported)
    unmatched_count = equal.count(None)
    pairs: list[tuple[StagedRow, _StoredCaption | None, bool]] = []
    for row, match in zip(rows, equal, strict=True):
        # A row that exists only as surplus has not yet corrected the caption that holds the worker's slot.
        is_only_surplus = match and match.status == Status.SURPLUS and not unmatched_count
        if leftovers and (match is None or (is_only_surplus and not _STATUS_PRIORITY[leftovers[0].status])):
            pairs.append((row, leftovers.popleft(), True))
        else:
            pairs.append((row, match, False))
    return pairs
