"""Erasing a person. Their captions, decisions and pay stay, under the pseudonym."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from annotation.models import Campaign, Membership, PracticeQuestion, Summary, User
from annotation.models.erasures import Erasure
from annotation.services import (
    database_copies,
    erased_people,
    erased_releases,
    jobs,
    log,
    mentions,
    people,
    transfers,
)
from annotation.services.campaigns import new_edition
from annotation.services.locking import changing
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS

CHECKPOINT_PATIENCE_MS = 3000


@dataclass(frozen=True)
class Mentions:
    in_notes: list[str]
    in_captions: list[str]


class _Scope(NamedTuple):
    """Which free text the name is replaced in."""

    in_notes: bool
    in_captions: bool


def _list_memberships(member: Membership) -> list[Membership]:
    """Return the memberships of `member`'s account, in every campaign."""
    return list(member.user.memberships.order_by("campaign")) if member.user else [member]


def _name(member: Membership) -> mentions.Name:
    return mentions.Name(member.user.username if member.user else member.name)


def find_mentions(member: Membership) -> Mentions:
    """For a manager to judge, because a name such as 林 is also an ordinary word."""
    name, campaigns = _name(member), [each.campaign for each in _list_memberships(member)]
    return Mentions(
        name.excerpts([texts for campaign in campaigns for texts in mentions.notes(campaign)]),
        name.excerpts([name.phrases(campaign)[1] for campaign in campaigns]),
    )


def erase(manager: Membership, member: Membership, *, in_notes: bool, in_captions: bool) -> None:
    """Erase `member` and their aliases from every campaign that they are in. It is safe to repeat."""
    scope = _Scope(in_notes, in_captions)
    clean_release_ids = _find_clean_releases(member, scope)  # reads the zips, so before any lock is taken
    with people.acting_on(manager, member, people.holds_account):
        _erase_person(manager.user, member, scope, clean_release_ids)
        transaction.on_commit(_remove_traces_from_disk)


def repeat_erasures(erasures: list[Erasure]) -> int:
    """Store `erasures` in a restored database, and erase the members again. Return how many it held."""
    erased_count = 0
    for erasure in erasures:
        values = model_to_dict(erasure, exclude=["id"])
        key = {name: values.pop(name) for name in ("campaign_slug", "pseudonym")}
        Erasure.objects.update_or_create(values, **key)
        members = Membership.objects.filter(campaign__slug=erasure.campaign_slug, pseudonym=erasure.pseudonym)
        # A membership that is named by its pseudonym has been erased, or comes from an imported release.
        if member := members.exclude(name=erasure.pseudonym).first():
            scope = _Scope(erasure.in_notes, erasure.in_captions)
            _erase_person(None, member, scope, _find_clean_releases(member, scope))
            erased_count += 1
    if erased_count:
        transaction.on_commit(_rewrite_database_file, robust=True)
    return erased_count


def _find_clean_releases(member: Membership, scope: _Scope) -> list[int]:
    # Notes reach a release only through its card, which also quotes captions.
    suffixes = {".md", ".jsonl"} if scope.in_captions else {".md"} if scope.in_notes else set()
    pattern, campaigns = _name(member).pattern, [each.campaign for each in _list_memberships(member)]
    return [pk for each in campaigns for pk in erased_releases.find_clean_releases(each, pattern, suffixes)]


def _erase_person(
    actor: User | None, member: Membership, scope: _Scope, clean_release_ids: list[int]
) -> None:
    for alias in member.list_aliases():
        name = _name(alias)
        for each in _list_memberships(alias):
            with changing(each.campaign):
                _redact_texts(each, name, scope)
                if any(scope):
                    erased_releases.delete_other_releases(each.campaign, clean_release_ids)
                _erase_member(actor, each, name)
                transfers.forget_caption_imports(each.campaign)
                log.record(actor, each.campaign, "erased", member=each.pk)
        if alias.user:
            _erase_account(alias.user, alias.pseudonym)


def _redact_texts(member: Membership, name: mentions.Name, scope: _Scope) -> None:
    campaign = member.campaign
    revisions, slots = name.phrases(campaign)[1]
    phrases = chain.from_iterable(revisions.values_list(*slots)) if scope.in_captions else ()
    erased_people.record_erasure(member, name.pattern, phrases, **scope._asdict())
    if scope.in_notes:
        for texts in mentions.notes(campaign) + mentions.rejections(campaign):
            name.replace(texts, member.pseudonym)
    if scope.in_captions:
        _reword_captions(campaign, name)


def _reword_captions(campaign: Campaign, name: mentions.Name) -> None:
    """The one change that leaves no revision, since a revision would keep the name."""
    captions, revisions = name.phrases(campaign)
    name.replace(captions, erased_people.NAME_REPLACEMENT, sentence="", assessed_under=0)
    name.replace(revisions, erased_people.NAME_REPLACEMENT)
    Summary.objects.filter(campaign=campaign).delete()
    jobs.request(jobs.ASSESSMENT, campaign.pk)
    new_edition(campaign)


def _erase_member(actor: User | None, member: Membership, name: mentions.Name) -> None:
    people.stand_down(member, Membership.Standing.ERASED, actor)
    member.name = member.pseudonym
    member.save(update_fields=["name"])
    member.batches.update(platform_id="", submission_id="")
    name.replace((PracticeQuestion.objects.filter(round__worker=member), SLOTS), member.pseudonym)


def _erase_account(user: User, pseudonym: str) -> None:
    """The row stays, without a name or a way in, because the log refers to it."""
    for attempts in (AccessAttempt, AccessFailureLog, AccessLog):
        attempts.objects.filter(username__iexact=user.username).delete()
    own = [each.pk for each in Session.objects.all() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()
    user.credentials.all().delete()
    user.username, user.is_active, user.last_login = f"{pseudonym}-{user.pk}", False, None
    user.set_unusable_password()
    user.save()


def _remove_traces_from_disk() -> None:
    try:
        _rewrite_database_file()
    finally:
        database_copies.replace_copies()  # afterwards, because a copy includes the free pages


def _rewrite_database_file() -> None:
    """SQLite leaves old text in free pages and in its write-ahead log."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        # Writers wait while the checkpoint waits for readers, so it must not outlast a long export.
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_PATIENCE_MS}")
        try:
            is_blocked = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    if is_blocked:
        raise Refusal(
            _("The name is erased, but a running export keeps a trace of it on disk. Erase again later.")
        )
