"""Checking a platform's submissions against the batches that were done. No batch is valid twice."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from annotation.models import Batch, Membership
from annotation.services import crowd, crowd_identity, log
from annotation.services.bulk_sql import update_rows
from annotation.services.locking import changing
from pipeline.readers.submissions import Submission


class Verdict(TextChoices):
    """In the order that they need a manager's attention."""

    UNKNOWN = "unknown", _("Unknown")
    REUSED = "reused", _("Reused")
    # A short batch with no caption, or with fewer captions than reports.
    INCOMPLETE = "incomplete", _("Incomplete")
    VALID = "valid", _("Valid")
    # The very submission that an earlier check accepted: no cheat, and nothing more to pay.
    CHECKED_BEFORE = "before", _("Accepted before")


@dataclass(frozen=True)
class CheckedCode:
    submission: Submission
    verdict: Verdict
    batch_id: int | None = None
    earlier_row: int | None = None


@dataclass(frozen=True)
class CheckResult:
    codes: list[CheckedCode]
    joined_count: int  # people whose batches this check joined
    surplus_count: int


@dataclass(frozen=True)
class _Source:
    """Keyed digests of what distinguishes a submission from others with the same code."""

    identifiers: dict[str, str]
    fingerprints: list[str]

    def matches(self, batch: Batch) -> bool:
        """Whether this is the submission for which `batch` was accepted."""
        shared = self.identifiers.keys() & batch.accepted_identifiers.keys()
        if not shared:
            return batch.accepted_from in self.fingerprints
        compared = shared - {"sender_name"} or shared  # a sender can change their name between downloads
        return all(self.identifiers[field] == batch.accepted_identifiers[field] for field in compared)


def check(manager: Membership, submissions: Sequence[Submission]) -> CheckResult:
    """Give each submission a verdict, record the accepted ones, and join the batches of each sender."""
    campaign = manager.campaign
    sources = _compute_sources(submissions)
    checked, changed = [], []
    row_by_batch: dict[int, int] = {}
    with changing(campaign):
        batches = list(crowd.get_batches(campaign).order_by("pk"))
        matches = _match_batches(submissions, sources, [batch for batch in batches if batch.finished_at])
        for submission, source, batch in zip(submissions, sources, matches, strict=True):
            if batch is None:
                checked.append(CheckedCode(submission, Verdict.UNKNOWN))
            elif batch.pk in row_by_batch or (batch.accepted_at and not source.matches(batch)):
                checked.append(CheckedCode(submission, Verdict.REUSED, batch.pk, row_by_batch.get(batch.pk)))
            else:
                row_by_batch[batch.pk] = submission.row
                checked.append(CheckedCode(submission, _get_verdict(batch), batch.pk))
                if not batch.accepted_at or source.identifiers.keys() - batch.accepted_identifiers.keys():
                    batch.accepted_from = batch.accepted_from or source.fingerprints[0]
                    batch.accepted_identifiers |= source.identifiers
                    changed.append(batch)
        _save_accepted(changed)
        log.record(manager.user, campaign, "codes-checked", count=len(submissions))
        people = _list_unjoined_people(batches, changed)
        surplus_count = sum(crowd_identity.join_workers(manager, member_ids) for member_ids in people)
        for member_ids in people:
            log.record(manager.user, campaign, "workers-joined", member=min(member_ids))
    return CheckResult(checked, len(people), surplus_count)


def _save_accepted(batches: Sequence[Batch]) -> None:
    rows = [(batch.pk, batch.accepted_from, json.dumps(batch.accepted_identifiers)) for batch in batches]
    update_rows(Batch, ["accepted_from", "accepted_identifiers"], rows)
    update_rows(
        Batch, [], [(batch.pk,) for batch in batches if not batch.accepted_at], accepted_at=timezone.now()
    )


def _get_verdict(batch: Any) -> Verdict:
    if batch.written < batch.link.batch_size and batch.written < max(1, batch.report_count):
        return Verdict.INCOMPLETE
    return Verdict.CHECKED_BEFORE if batch.accepted_at else Verdict.VALID


def _compute_sources(submissions: Sequence[Submission]) -> list[_Source]:
    # A bare code says nothing of who sent it, so only the same whole list counts as the same submission.
    whole_list = _digest(" ".join(sorted(each.code for each in submissions)))
    return [
        _Source(
            {field: _digest(value) for field, value in each.identifiers._asdict().items() if value},
            [_digest(text) if text else whole_list for text in each.fingerprints],
        )
        for each in submissions
    ]


def _match_batches(
    submissions: Sequence[Submission], sources: Sequence[_Source], finished: Sequence[Batch]
) -> list[Batch | None]:
    """Return each submission's batch: by its code, or by its participant's id where it has no code."""
    by_code = {batch.code: batch for batch in finished}
    by_participant = defaultdict(list)
    for batch in finished:
        if batch.platform_id and batch.link.return_url:
            by_participant[batch.platform_id.lower()].append(batch)
    participants = [
        "" if each.code else next(filter(by_participant.__contains__, _get_ids(each)), "")
        for each in submissions
    ]
    rows_left = Counter(participants)
    taken: set[Batch] = set()
    matches = []
    for submission, source, participant in zip(submissions, sources, participants, strict=True):
        match = by_code.get(submission.code)
        if participant and (candidates := _filter_by_study(submission, by_participant[participant])):
            free = [batch for batch in candidates if batch not in taken]
            match = _choose_batch(source, free, rows_left[participant]) or candidates[0]
            taken.add(match)
        rows_left[participant] -= 1
        matches.append(match)
    return matches


def _get_ids(submission: Submission) -> list[str]:
    return [each for each in map(crowd.normalize_platform_id, submission.cells) if each]


def _filter_by_study(submission: Submission, batches: list[Batch]) -> list[Batch]:
    """Narrow one participant's batches by the row's submission id, or else by its study's code."""
    ids = set(_get_ids(submission))
    if exact := [batch for batch in batches if batch.submission_id in ids]:
        return exact
    if submission.identifiers.submission_id:
        batches = [batch for batch in batches if not batch.submission_id]
    return [batch for batch in batches if ids & _get_study_codes(batch)] or batches


def _get_study_codes(batch: Batch) -> set[str]:
    return {code.lower() for code in parse_qs(urlsplit(batch.link.return_url).query).get("cc", [])}


def _choose_batch(source: _Source, batches: list[Batch], rows_left: int) -> Batch | None:
    """Choose between a batch accepted for a row like this one and a batch that was never accepted.

    Without a submission id, the participant's last rows get the new batches, as in a cumulative export.
    """
    unaccepted = [batch for batch in batches if not batch.accepted_at]
    accepted = [batch for batch in batches if batch.accepted_at and source.matches(batch)]
    is_certain = any(
        "submission_id" in batch.accepted_identifiers.keys() & source.identifiers for batch in accepted
    )
    prefers_accepted = is_certain or rows_left > len(unaccepted)
    return next(iter(accepted + unaccepted if prefers_accepted else unaccepted + accepted), None)


def _list_unjoined_people(batches: Sequence[Batch], newly_identified: Sequence[Batch]) -> list[set[int]]:
    """Return the membership ids of each person who still counts as several workers.

    A sender is joined only when a batch of theirs is first identified, so that a separation lasts.
    """
    ids_by_name = defaultdict(set)
    for batch in batches:
        if batch.accepted_identifiers.keys() >= {"sender_id", "sender_name"}:
            ids_by_name[batch.accepted_identifiers["sender_name"]].add(
                batch.accepted_identifiers["sender_id"]
            )

    def get_person_key(batch: Batch) -> tuple[str, str]:
        if batch.platform_id:
            return "", batch.platform_id.lower()
        name = batch.accepted_identifiers.get("sender_name", "")
        ids = ids_by_name.get(name, ())
        sender = batch.accepted_identifiers.get("sender_id") or (min(ids) if len(ids) == 1 else name)
        return batch.link.platform, sender

    workers_by_key = defaultdict(set)
    for batch in batches:
        if batch.worker.standing != Membership.Standing.ERASED:
            workers_by_key[get_person_key(batch)].add(batch.worker)
    due_keys = set(map(get_person_key, newly_identified))
    return [
        {worker.pk for worker in workers}
        for (platform, sender), workers in workers_by_key.items()
        if sender
        and (not platform or (platform, sender) in due_keys)
        and len({worker.primary_id or worker.pk for worker in workers}) > 1
    ]


def _digest(text: str) -> str:
    """Keyed, because a sender may be a person's name."""
    return salted_hmac("submission", text, algorithm="sha256").hexdigest()
