"""A crowd worker's batch, from the link to the completion code."""

import re
import secrets
import unicodedata
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from django.db.models import Exists, F, Func, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotation.models import (
    COUNTED,
    Assignment,
    Batch,
    Campaign,
    Caption,
    Clip,
    CrowdLink,
    Membership,
    Report,
    Role,
    User,
)
from annotation.services import accounts, crowd_identity, invitations, queue
from annotation.services.locking import changing
from pipeline.completion_codes import new_code
from pipeline.refusal import Refusal

PLATFORM_ID = re.compile(r"[a-z0-9_.-]{1,64}")
CAPTIONS_PER_HELD_CLIP = 3


class BlockingReason(StrEnum):
    """Why a visitor cannot start a batch."""

    SUSPENDED = auto()
    UNFINISHED_ELSEWHERE = auto()
    BATCH_LIMIT = auto()
    LINK_CLOSED = auto()
    NO_CLIPS = auto()


@dataclass(frozen=True)
class Arrival:
    """A browser at a crowd link. Only `guest` is authenticated: anyone can edit the ids in an address."""

    link: CrowdLink
    guest: User | None
    platform_id: str
    submission_id: str
    # A secret that the browser holds until it is signed in, or empty.
    browser_key: str

    def get_member(self) -> Membership | None:
        return self.link.campaign.members.filter(user=self.guest).first() if self.guest else None

    def list_aliases(self) -> list[Membership]:
        """Return the person's memberships: the session's, those with the platform id, and their aliases."""
        campaign, member = self.link.campaign, self.get_member()
        member_ids = {member.pk} if member else set()
        if self.platform_id:
            batches = Batch.objects.filter(link__campaign=campaign, platform_id__iexact=self.platform_id)
            member_ids.update(batches.values_list("worker", flat=True))
        return list(crowd_identity.get_aliases(member_ids))

    def get_guest_name(self) -> str:
        seed = f"{self.link.key} {self.platform_id} {self.browser_key or secrets.token_hex()}"
        return f"crowd-{salted_hmac('guest', seed, algorithm='sha256').hexdigest()[:10]}"

    def find_undelivered_guest(self) -> User | None:
        """Return the unused guest that this browser created, if the response that signs it in was lost."""
        unused = User.objects.filter(is_guest=True, is_active=True, memberships__claimed_at=None)
        return None if self.guest else unused.filter(username=self.get_guest_name()).first()


def normalize_platform_id(text: str) -> str:
    """Return `text` in lower case and half width, or "" if it is no id, such as an unfilled placeholder."""
    folded = unicodedata.normalize("NFKC", text).strip().lower().removesuffix("@email.prolific.com")
    return folded if PLATFORM_ID.fullmatch(folded) else ""


def get_batches(campaign: Campaign) -> QuerySet[Any]:
    """Return the campaign's batches, each finished one with the `report_count` of clips reported in it."""
    reports = Report.objects.filter(
        worker=OuterRef("worker"), created_at__range=(OuterRef("started_at"), OuterRef("finished_at"))
    )
    report_count = Subquery(reports.values(count=Func(F("pk"), function="COUNT")))
    batches = Batch.objects.filter(link__campaign=campaign).select_related("link", "worker__primary")
    return batches.annotate(report_count=report_count)


def get_blocking_reason(arrival: Arrival) -> BlockingReason | None:
    link, aliases = arrival.link, arrival.list_aliases()
    if any(alias.is_suspended for alias in aliases):
        return BlockingReason.SUSPENDED
    batches = list(link.batches.filter(worker__in=aliases))
    if len(batches) >= link.batches_per_person:
        is_finished = all(batch.finished_at for batch in batches)
        return BlockingReason.BATCH_LIMIT if is_finished else BlockingReason.UNFINISHED_ELSEWHERE
    if not link.is_open:
        return BlockingReason.LINK_CLOSED
    seen = Assignment.objects.filter(clip=OuterRef("pk"), worker__in=aliases)
    open_clips = Clip.objects.filter(campaign=link.campaign, ticket__isnull=False)
    unseen_clips = open_clips.exclude(Exists(seen.exclude(state=Assignment.State.EXPIRED)))
    if link.campaign.state != Campaign.State.RUNNING or not unseen_clips.exists():
        return BlockingReason.NO_CLIPS
    return None


def start_batch(arrival: Arrival) -> User:
    """Start a batch unless the browser has an unfinished one, and return the user to sign it in as."""
    link, campaign = arrival.link, arrival.link.campaign
    with changing(campaign):
        if undelivered := arrival.find_undelivered_guest():
            return undelivered
        if (member := arrival.get_member()) and member.batch_left and arrival.guest:
            return arrival.guest
        if get_blocking_reason(arrival):
            raise Refusal(_("No batch can be started just now."))
        invitations.use(link)
        aliases = arrival.list_aliases()
        user = arrival.guest or _create_guest(arrival.get_guest_name())
        member = accounts.enrol(campaign, user, Role.WORKER)
        link.batches.create(
            worker=member, platform_id=arrival.platform_id, submission_id=arrival.submission_id
        )
        member.batch_left = link.batch_size
        member.save(update_fields=["batch_left"])
        if len(member_ids := {alias.pk for alias in [*aliases, member]}) > 1:
            crowd_identity.join_workers(member, member_ids)
    return user


def _create_guest(name: str) -> User:
    is_taken = User.objects.filter(username=name).exists()
    return accounts.create_user(f"crowd-{secrets.token_hex(5)}" if is_taken else name, is_guest=True)


def resume_batch(arrival: Arrival, worker: Membership) -> bool:
    """Return whether the worker's unfinished batch is this link's.

    A participant who restarts a study gets a new submission id, under which the batch will be listed.
    """
    unfinished = worker.batches.filter(link=arrival.link, finished_at=None)
    if arrival.submission_id:
        with changing(arrival.link.campaign):
            unfinished.update(submission_id=arrival.submission_id)
    return unfinished.exists()


def count_caption(worker: Membership) -> None:
    """Call it inside the worker's turn, which saves `batch_left`."""
    if worker.batch_left:
        worker.batch_left -= 1
        if not worker.batch_left:
            _finish(worker, unwritten=0)


def may_hold_reported_clip(worker: Membership) -> bool:
    """Whether a new report by `worker` takes its clip out of the queue until a reviewer has seen it.

    Anyone with the link can be a crowd worker, so the number of clips that one holds grows with their work.
    """
    if not worker.is_crowd_worker:
        return True
    aliases = worker.list_aliases()
    held = Report.objects.filter(worker__in=aliases, settled_by=None, clip__state=Clip.State.REPORTED)
    caption_count = Caption.with_hidden.filter(worker__in=aliases, status__in=COUNTED).count()
    return held.count() <= caption_count // CAPTIONS_PER_HELD_CLIP


def finish_early(worker: Membership) -> None:
    """Give a code for a short batch when the queue has nothing for `worker`, unless they only reported."""
    with changing(worker.campaign):
        if queue.claim(worker):
            raise Refusal(_("There are clips for you again. Please carry on."))
        if worker.batch_left:
            batch = worker.batches.get(finished_at=None)
            has_reported = worker.reports.filter(created_at__gte=batch.started_at).exists()
            if has_reported and worker.batch_left == batch.link.batch_size:
                raise Refusal(
                    _(
                        "You reported your clips and wrote no caption, so there is no completion code. "
                        "Wait for more clips, or return the task."
                    )
                )
            _finish(worker, unwritten=worker.batch_left)
            worker.batch_left = 0
            worker.save(update_fields=["batch_left"])


def list_unfinished_memberships(user: User) -> list[Membership]:
    return list(user.memberships.filter(batch_left__gt=0).select_related("campaign"))


def abandon_batch(worker: Membership) -> None:
    """Free the worker's clips at once. The batch stays unfinished, and so earns no code."""
    with changing(worker.campaign):
        queue.release_leases(worker)


def _finish(worker: Membership, unwritten: int) -> None:
    batch = Batch.objects.select_related("link").get(worker=worker, finished_at=None)
    batch.finished_at, batch.written, batch.code = (
        timezone.now(),
        batch.link.batch_size - unwritten,
        new_code(),
    )
    batch.save()
