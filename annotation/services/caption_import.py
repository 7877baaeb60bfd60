"""Importing captions: all or nothing, without holding up workers.

Rows go in as short transactions under an unpublished batch, which hides them, and one small commit
publishes the batch. What a killed import left hidden is removed by the next one. Corrections and approvals
of stored captions follow as revisions, and the same import run again completes them.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import batched
from operator import attrgetter

from django.conf import settings
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from annotation.models import (
    COUNTED,
    Basis,
    Campaign,
    Caption,
    CaptionImport,
    Clip,
    Decision,
    Lane,
    Membership,
    Revision,
    Status,
)
from annotation.models.campaigns import PSEUDONYM, new_pseudonym
from annotation.services import jobs, slots
from annotation.services.bulk_sql import insert_rows
from annotation.services.campaigns import new_edition
from annotation.services.caption_comparison import (
    Comparison,
    Edit,
    ImportedCaption,
    StagedRow,
    get_last_import_id,
    get_member_ids,
)
from annotation.services.clips import NewClip
from annotation.services.findings import rule_ids, rule_settings
from annotation.services.locking import ROWS_PER_TURN, changing, in_turns
from annotation.services.revisions import State, as_typed, revise, stored
from annotation.services.search import indexed_sentence
from pipeline.checks import Finding, RuleSettings, check_phrase
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS, Slot

CACHED_PHRASE_COUNT = 250_000  # most of the distinct phrases at the paper's size
_OVERTAKEN = "Another import into this campaign has started. Nothing was imported: run this again."


@dataclass
class ImportReport:
    added: int = 0  # with the surplus ones
    surplus: int = 0
    with_findings: int = 0
    known: int = 0  # already in the campaign, so not added
    approved: int = 0  # of the known ones
    updated: int = 0
    overtaken: int = 0  # not updated or approved, because a reviewer changed them during the import

    def list_notes(self) -> list[str]:
        note = f"Captions left as a reviewer changed them during the import: {self.overtaken:,}."
        return [note] if self.overtaken else []


def lock_imports(slug: str) -> BaseFileLock:
    """Return the lock to hold from a comparison until its captions are stored."""
    return FileLock(settings.DOKODARE_HOME / f"import-{slug}.lock")


def import_captions(
    campaign: Campaign,
    captions: Iterable[ImportedCaption],
    new_clips: Sequence[NewClip] = (),
    *,
    approved: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    with lock_imports(campaign.slug):
        comparison = Comparison(campaign, captions, approved)
        comparison.require_unchanged()
        return store_captions(campaign, comparison, new_clips, progress=progress)


def store_captions(
    campaign: Campaign,
    comparison: Comparison,
    new_clips: Iterable[NewClip],
    member: Membership | None = None,
    progress: Progress = silent,
) -> ImportReport:
    """Apply all of `comparison`. Its edits are one decision of `member`, who is None for a command."""
    batch = _start_import(campaign, comparison.last_import_id)
    _create_clips(batch, new_clips)
    worker_ids = _create_workers(campaign, comparison.worker_names)
    report = ImportReport(known=comparison.known_count)
    cached_check = lru_cache(CACHED_PHRASE_COUNT)(check_phrase)
    for rows in batched(comparison.iter_additions(), ROWS_PER_TURN):
        _insert_captions(batch, rows, worker_ids, comparison.approved, cached_check, report)
        progress("Writing captions", report.added, comparison.added_count)
    with changing(campaign):
        _check_still_running(batch)
        CaptionImport.objects.filter(pk=batch.pk).update(published=True)
        jobs.request(jobs.IMPORTED_SLOTS, batch.pk)
        jobs.request(jobs.ASSESSMENT, campaign.pk)
        new_edition(campaign)
    for job in jobs.find(jobs.IMPORTED_SLOTS, batch.pk):
        jobs.run(job.pk)
    _apply_edits(campaign, comparison, member, report, progress)
    return report


def fill_slots(batch_id: int) -> bool:
    """The job that takes the clips which an import has filled out of the queue."""
    campaign = Campaign.objects.get(imports=batch_id)
    clips = Caption.with_hidden.filter(batch=batch_id).values_list("clip", flat=True).distinct()
    for part in in_turns(sorted(clips)):
        with changing(campaign):
            slots.recount(campaign, part, Lane.FRESH)
    return False


def _start_import(campaign: Campaign, last_import_id: int | None) -> CaptionImport:
    with changing(campaign):
        if get_last_import_id(campaign) != last_import_id:
            raise Refusal(_OVERTAKEN)
        batch = CaptionImport.objects.create(campaign=campaign)
    for unfinished in campaign.imports.filter(published=False, pk__lt=batch.pk):
        _discard(unfinished)
    return batch


def _check_still_running(batch: CaptionImport) -> None:
    """The file lock keeps one machine's imports apart. Between machines, the later one wins."""
    if CaptionImport.objects.filter(campaign=batch.campaign, pk__gt=batch.pk).exists():
        raise Refusal(_OVERTAKEN)


def _discard(batch: CaptionImport) -> None:
    campaign = batch.campaign
    for part in in_turns(list(Caption.with_hidden.filter(batch=batch).values_list("pk", flat=True))):
        with changing(campaign):
            Revision.objects.filter(caption__in=part).delete()
            Caption.with_hidden.filter(pk__in=part).only("pk").delete()
    for part in in_turns(list(Clip.with_hidden.filter(batch=batch).values_list("pk", flat=True))):
        with changing(campaign):
            Clip.with_hidden.filter(pk__in=part, batch=batch).delete()
    with changing(campaign):
        has_written = Exists(Caption.with_hidden.filter(worker=OuterRef("pk")))
        campaign.members.filter(~has_written, user=None, claimed_at=None).delete()
        # A worker's hidden captions may have carried their cursors past clips that are open to them again.
        campaign.members.update(retry_cursor=0, fresh_cursor=0)
        batch.delete()


def _create_clips(batch: CaptionImport, new_clips: Iterable[NewClip]) -> None:
    clips, names = Clip.with_hidden.filter(campaign=batch.campaign), [each.name for each in fields(NewClip)]
    for part in in_turns(new_clips):
        with changing(batch.campaign):
            _check_still_running(batch)
            known = set(clips.filter(name__in=[new.name for new in part]).values_list("name", flat=True))
            rows = map(attrgetter(*names), (new for new in part if new.name not in known))
            insert_rows(Clip, names, rows, campaign=batch.campaign, batch=batch)


def _create_workers(campaign: Campaign, names: Collection[str]) -> dict[str, int]:
    """Add a member for each unknown name, and return all members' ids. A pseudonym stays one."""
    with changing(campaign):
        Membership.objects.bulk_create(
            Membership(
                campaign=campaign, name=name, pseudonym=name if PSEUDONYM.fullmatch(name) else new_pseudonym()
            )
            for name in sorted(set(names) - get_member_ids(campaign).keys())
        )
        return get_member_ids(campaign)


def _get_verdict(approved: bool) -> tuple[str, str]:
    return (Status.APPROVED.value, Basis.IMPORT.value) if approved else (Status.PENDING.value, "")


def _insert_captions(
    batch: CaptionImport,
    rows: Sequence[StagedRow],
    worker_ids: dict[str, int],
    approved: bool,
    check: Callable[[Slot, str, RuleSettings], tuple[Finding, ...]],
    report: ImportReport,
) -> None:
    campaign, now, verdict = batch.campaign, timezone.now(), _get_verdict(approved)
    rules = rule_settings(campaign)
    # Checking is most of the work, so it happens before the lock is taken.
    findings = [
        [each for slot, text in zip(SLOTS, row.phrases, strict=True) for each in check(slot, text, rules)]
        for row in rows
    ]
    clips = Clip.with_hidden.filter(campaign=campaign, name__in={row.clip for row in rows})
    clip_ids = dict(clips.values_list("name", "pk"))
    on_clips = Caption.with_hidden.filter(clip__in=list(clip_ids.values()))
    with changing(campaign):
        _check_still_running(batch)
        counted = on_clips.filter(status__in=COUNTED)
        answered: set[tuple[int, int | None]] = set(counted.values_list("clip", "worker"))
        captions, originals = [], []
        for row, found in zip(rows, findings, strict=True):
            clip, worker = clip_ids[row.clip], worker_ids[row.worker] if row.worker else None
            is_surplus = worker is not None and (clip, worker) in answered
            answered.add((clip, worker))
            state = (Status.SURPLUS.value, "") if is_surplus else verdict
            derived = indexed_sentence(row.phrases), rule_ids(found) if found else ""
            captions.append((clip, worker, row.repeats, *derived, *row.phrases, *state))
            originals.append((*as_typed(row.typed), *state))
            report.surplus += is_surplus
            report.with_findings += bool(found)
        state_names = [*SLOTS, "status", "basis"]
        names = ["clip", "worker", "repeats", "sentence", "rules", *state_names]
        insert_rows(Caption, names, captions, campaign=campaign, batch=batch, created_at=now, changed_at=now)
        # The previous transaction may have written some of the first clip's captions.
        caption_ids = sorted(on_clips.filter(batch=batch).values_list("pk", flat=True))[-len(rows) :]
        revisions = [(pk, *original) for pk, original in zip(caption_ids, originals, strict=True)]
        insert_rows(Revision, ["caption", *state_names], revisions)
    report.added += len(rows)


def _apply_edits(
    campaign: Campaign,
    comparison: Comparison,
    member: Membership | None,
    report: ImportReport,
    progress: Progress,
) -> None:
    decision, done = None, 0
    for part in in_turns(comparison.iter_edits()):
        edits = {edit.caption_id: edit for edit in part}
        with changing(campaign):
            if decision and Decision.objects.filter(undoes=decision).exists():
                raise Refusal("This import's corrections and approvals were undone while it was running.")
            captions = stored(Caption.with_hidden.filter(pk__in=list(edits)))
            current = [each for each in captions if each.version == edits[each.id].version]
            if states := [
                (each, _edit_state(each.state, edits[each.id], comparison.approved)) for each in current
            ]:
                decision = decision or Decision.objects.create(
                    campaign=campaign, reviewer=member, kind=Decision.Kind.IMPORT
                )
                changed_count = revise(decision, states)
                Decision.objects.filter(pk=decision.pk).update(changed=F("changed") + changed_count)
        updated_count = sum(edits[each.id].phrases != each.state.phrases for each in current)
        report.updated += updated_count
        report.approved += len(current) - updated_count
        report.overtaken += len(edits) - len(current)
        done += len(edits)
        progress("Updating captions", done, comparison.changed_count + comparison.approvable_count)


def _edit_state(state: State, edit: Edit, approved: bool) -> State:
    """A new text has not been reviewed, so it loses the old text's verdict and its reviewer's correction."""
    if edit.phrases != state.phrases:
        state = state.with_phrases(edit.phrases)._replace(corrected=False)
    return state if state.status == Status.SURPLUS else state.with_verdict(*_get_verdict(approved))
