"""Treating a crowd worker's memberships, one for each browser, as one person.

Aliases share the queue's history, the limits, suspension and a pseudonym in releases. They never share an
account: a session reads only its own captions and codes, because anyone can claim a platform id.
"""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from annotation.models import COUNTED, Campaign, Caption, Decision, Membership, Status
from annotation.services import log, people, revisions
from annotation.services.campaigns import new_edition

Standing = Membership.Standing


def get_aliases(member_ids: Collection[int]) -> QuerySet[Membership]:
    """Return the memberships in `member_ids` and all of their aliases, the earliest first."""
    primaries = Membership.objects.filter(pk__in=member_ids).values("primary")
    return Membership.objects.filter(Q(pk__in=member_ids) | Q(primary__in=primaries)).order_by("pk")


def join_workers(actor: Membership, member_ids: Collection[int]) -> int:
    """Make the memberships aliases of each other. Call it inside `changing`.

    Returns the number of captions made surplus, because the person had already captioned their clips.
    """
    campaign = actor.campaign
    aliases = list(get_aliases(member_ids))
    _set_primary(campaign, aliases)
    if any(alias.standing == Standing.SUSPENDED for alias in aliases):
        for alias in aliases:
            if alias.standing == Standing.ACTIVE:
                people.stand_down(alias, Standing.SUSPENDED)
    captions = Caption.objects.filter(worker__in=aliases, status__in=COUNTED).order_by("pk")
    first_by_clip: dict[int, int] = {}
    edits = [
        (caption, caption.state.with_verdict(Status.SURPLUS))
        for caption in revisions.stored(captions)
        if first_by_clip.setdefault(caption.clip_id, caption.id) != caption.id
    ]
    if edits:
        decision = Decision.objects.create(
            campaign=campaign, reviewer=actor, kind=Decision.Kind.JOIN, changed=len(edits)
        )
        revisions.revise(decision, edits)
    return len(edits)


def can_separate(member: Membership) -> bool:
    """Two senders can share a name, so a join by sender can be wrong. A join by platform id cannot."""
    return member.primary_id is not None and not member.batches.exclude(platform_id="").exists()


def separate_worker(manager: Membership, member: Membership) -> None:
    """Reverse `join_workers` for `member`. Undoing its decision then restores the surplus captions."""
    with people.acting_on(manager, member, people.outranks):
        if can_separate(member):
            _set_primary(manager.campaign, [alias for alias in member.list_aliases() if alias != member])
            _set_primary(manager.campaign, [member])
            log.record(manager.user, manager.campaign, "worker-separated", member=member.pk)


def _set_primary(campaign: Campaign, aliases: list[Membership]) -> None:
    primary = aliases[0] if len(aliases) > 1 else None
    Membership.objects.filter(pk__in=[alias.pk for alias in aliases]).update(primary=primary)
    new_edition(campaign)
