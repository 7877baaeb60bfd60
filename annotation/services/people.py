"""What a manager does to a member, and how far a manager's power over an account goes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import (
    Caption,
    Credential,
    Decision,
    Membership,
    ReviewLease,
    Role,
    Status,
    User,
)
from annotation.services import accounts, bulk_review, log, queue
from annotation.services.errors import Forbidden
from annotation.services.locking import changing
from pipeline.readers.people import ListedPerson
from pipeline.refusal import Refusal

Standing = Membership.Standing


class NewAccount(NamedTuple):
    member: Membership
    link_secret: str


def account_of(member: Membership) -> User:
    if member.user is None:
        raise Refusal(_("This person is known only from imported captions, and has no account."))
    return member.user


def grantable_roles(manager: Membership) -> list[Role]:
    """A manager who could make and unmake managers could also take over another's account."""
    return [role for role in Role if role != Role.MANAGER or account_of(manager).is_owner]


def check_grantable(manager: Membership, role: str) -> Role:
    if role not in grantable_roles(manager):
        raise Forbidden(_("Only the owner appoints managers."))
    return Role(role)


def outranks(manager: Membership, member: Membership) -> bool:
    """Whether the manager may change this person's role and standing in the campaign."""
    is_owner = member.user is not None and member.user.is_owner
    return not is_owner and member.role in grantable_roles(manager)


def holds_account(manager: Membership, member: Membership) -> bool:
    """Whether the manager may reset or erase it: only the owner may, once it reaches another campaign."""
    elsewhere = Membership.objects.filter(user=member.user).exclude(pk=member.pk)
    return outranks(manager, member) and (
        account_of(manager).is_owner or member.user is None or not elsewhere.exists()
    )


def holds_tokens(manager: Membership, member: Membership) -> bool:
    return member == manager or holds_account(manager, member)


@contextmanager
def acting_on(
    manager: Membership, member: Membership, may: Callable[[Membership, Membership], bool]
) -> Iterator[None]:
    """A transaction in which the manager's power over the member is established, and cannot change."""
    with changing(manager.campaign):
        member.refresh_from_db()
        member.campaign = manager.campaign
        if member.user:
            accounts.lock(member.user)
        if not may(manager, member):
            raise Forbidden(_("Only the owner can do that to this account."))
        yield


def _record(manager: Membership, member: Membership, event: str, **details: int) -> None:
    log.record(manager.user, manager.campaign, event, member=member.pk, **details)


def _require_not_erased(member: Membership) -> None:
    if member.standing == Standing.ERASED:
        raise Refusal(_("This person has been erased."))


def _living_account(member: Membership) -> User:
    _require_not_erased(member)
    return account_of(member)


def change_role(manager: Membership, member: Membership, role: str) -> None:
    with acting_on(manager, member, outranks):
        if _living_account(member).is_guest:
            raise Refusal(_("A crowd worker's role cannot be changed."))
        accounts.give_role(manager.user, member, check_grantable(manager, role))


def suspend(manager: Membership, member: Membership, *, review_again: bool) -> None:
    """Suspend `member` and their aliases. With `review_again`, their approved captions become pending."""
    with acting_on(manager, member, outranks):
        _require_not_erased(member)
        aliases = member.list_aliases()
        for alias in aliases:
            if alias.standing == Standing.ACTIVE:
                _record(manager, alias, "suspended")
                stand_down(alias, Standing.SUSPENDED, manager.user)
        approved = Caption.objects.filter(worker__in=aliases, status=Status.APPROVED)
        if review_again and (caption_ids := list(approved.values_list("pk", flat=True))):
            bulk_review.decide(manager, Decision.Kind.REOPEN, caption_ids, timezone.now())


def stand_down(member: Membership, standing: Membership.Standing, actor: User | None = None) -> None:
    """Free whatever the member holds. Call it inside `changing`."""
    member.standing = standing
    member.save(update_fields=["standing"])
    queue.release_leases(member)
    ReviewLease.objects.filter(reviewer=member).delete()
    accounts.revoke_issued_access(actor, member)


def reinstate(manager: Membership, member: Membership) -> None:
    with acting_on(manager, member, outranks):
        _require_not_erased(member)
        for alias in member.list_aliases():
            if alias.standing == Standing.SUSPENDED:
                alias.standing = Standing.ACTIVE
                alias.save(update_fields=["standing"])
                _record(manager, alias, "reinstated")


def set_practised(manager: Membership, member: Membership, has_practised: bool) -> None:
    with acting_on(manager, member, outranks):
        member.has_practised = has_practised
        member.save(update_fields=["has_practised"])
        _record(manager, member, "practice-waived" if has_practised else "practice-required")


def reset_password(manager: Membership, member: Membership) -> str:
    """End the password, every session and every API token, and return the secret of a sign-in link."""
    with acting_on(manager, member, holds_account):
        user = _living_account(member)
        accounts.sign_out_everywhere(user, is_vetted=account_of(manager).is_owner)
        _record(manager, member, "password-reset")
        return accounts.issue(user, Credential.Kind.LINK, manager.user)


def issue_token(manager: Membership, member: Membership) -> str:
    with acting_on(manager, member, holds_tokens):
        _record(manager, member, "token-issued")
        issuer = None if member == manager else manager.user
        return accounts.issue(_living_account(member), Credential.Kind.TOKEN, issuer)


def revoke_token(manager: Membership, member: Membership, token_id: int) -> None:
    with acting_on(manager, member, holds_tokens):
        if account_of(member).credentials.filter(kind=Credential.Kind.TOKEN, pk=token_id).delete()[0]:
            _record(manager, member, "token-revoked")


def validate_people(manager: Membership, people: Sequence[ListedPerson], role: Role) -> list[ListedPerson]:
    """Return `people` with the names and roles that their accounts would have. `role` is the default."""
    taken_keys = accounts.get_taken_name_keys(manager.campaign)
    validated, problems = [], []
    for person in people:
        try:
            given = check_grantable(manager, person.role or role)
            validated.append(
                ListedPerson(person.where, accounts.reserve_name(person.name, taken_keys), given)
            )
        except Refusal as refusal:
            problems.append(f"{person.where} ({person.name[:40]}): {refusal}")
    if problems:
        raise Refusal("\n".join([_("No account was made, because of these rows:"), *problems]))
    return validated


def create_accounts(manager: Membership, people: Sequence[ListedPerson], role: Role) -> list[NewAccount]:
    """Create an account and a sign-in link for each of `people`, or for none. `role` is the default."""
    made = []
    with changing(manager.campaign):
        for person in validate_people(manager, people, role):
            user = accounts.create_user(person.name)
            member = manager.campaign.members.create(user=user, name=person.name, role=person.role)
            made.append(NewAccount(member, accounts.issue(user, Credential.Kind.LINK, manager.user)))
            _record(manager, member, "account-made")
    return made
