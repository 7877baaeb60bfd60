"""Users, and the secrets that they sign in with."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import count
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign, Credential, Membership, Role, User
from annotation.services import log
from annotation.services.locking import writing
from annotation.services.names import clean_name, get_name_key, is_valid_name, normalize_name
from annotation.services.prepared import Prepared
from pipeline.refusal import Refusal

LINK_LIFETIME = timedelta(days=7)


def list_users_named(name: str) -> list[User]:
    """Return the one user that `name` spells most closely, or all that it spells equally closely.

    Several are possible because version 0.1.0 allowed names that differ only by letter case.
    """
    if exact := list(User.objects.filter(username=clean_name(name))):
        return exact
    key = get_name_key(name)
    usernames = [username for username in _list_usernames() if get_name_key(username) == key]
    same_case = [username for username in usernames if normalize_name(username) == normalize_name(name)]
    return list(User.objects.filter(username__in=same_case or usernames).order_by("pk"))


def _list_usernames() -> list[str]:
    return list(User.objects.filter(is_guest=False).values_list("username", flat=True))


def _find_unique_user(name: str) -> User | None:
    users = list_users_named(name)
    if len(users) > 1:
        choices = " or ".join(repr(user.username) for user in users)
        raise Refusal(f"The name {name!r} matches several users. Type it exactly: {choices}.")
    return users[0] if users else None


def find_user(name: str) -> User:
    user = _find_unique_user(name)
    if user is None or not user.is_active:
        raise Refusal(f"There is no user called {name}.")
    return user


def check_name(typed: str) -> str:
    name = clean_name(typed)
    if not is_valid_name(name):
        raise Refusal(
            "A user's name is 1 to 150 letters, digits, spaces or ・@.+-_'=, unlike a pseudonym, "
            f"and {name!r} is not."
        )
    return name


def get_taken_name_keys(campaign: Campaign) -> set[str]:
    """A name from a page or a table must never lead to an existing account or to imported captions."""
    return set(map(get_name_key, [*_list_usernames(), *campaign.members.values_list("name", flat=True)]))


def reserve_name(typed: str, taken_keys: set[str]) -> str:
    """Validate a new account's name, add its key to `taken_keys`, and return the form to store."""
    name = clean_name(typed)
    if not is_valid_name(name):
        raise Refusal(
            _("A name is 1 to 150 letters, digits, spaces or ・@.+-_'=, and must not look like a pseudonym.")
        )
    if get_name_key(name) in taken_keys:
        raise Refusal(_("This name is taken. Choose another."))
    taken_keys.add(get_name_key(name))
    return name


def create_user(name: str, password_hash: str = "", *, is_guest: bool = False) -> User:
    """An account that nobody at the command line has vouched for."""
    defaults = {"password": password_hash or make_password(None), "is_vetted": False, "is_guest": is_guest}
    user, is_new = User.objects.get_or_create(username=name, defaults=defaults)
    if not is_new:
        raise Refusal(_("This name is taken. Choose another."))
    return user


def lock(user: User) -> None:
    """Held while an account's reach is read or widened, so that a manager's link cannot slip in between."""
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))


def enrol(campaign: Campaign, user: User, role: Role) -> Membership:
    """The user's membership, or else a new one with this role, under a name that no other member has."""
    with writing():
        lock(user)
        if member := campaign.members.filter(user=user).first():
            return member
        withdraw_managers_secrets(user)
        name = next(name for name in _numbered(user.username) if not campaign.members.filter(name=name))
        return campaign.members.create(user=user, name=name, role=role)


def add_user(campaign: Campaign, name: str, role: Role) -> User:
    """Give the user, created if need be, this role. Captions imported under their name become theirs."""
    name = check_name(name)
    with writing():
        user = _find_unique_user(name)
        if user is None:
            user = User.objects.get_or_create(username=name, defaults={"password": make_password(None)})[0]
        lock(user)
        own = campaign.members.filter(user=user)
        if not own.exists() or (role == Role.MANAGER and not own.filter(role=role).exists()):
            vet(user)
            withdraw_managers_secrets(user)
        if not own.exists():
            campaign.members.filter(name=name, user=None).update(user=user)
        member = enrol(campaign, user, role)
        give_role(None, member, Role.MANAGER if user.is_owner else role)
    return user


def give_role(actor: User | None, member: Membership, role: Role) -> None:
    if member.role == Role.MANAGER != role:
        revoke_issued_access(actor, member)
    if member.user and role == Role.MANAGER:
        withdraw_managers_secrets(member.user)
    member.role = role
    member.save(update_fields=["role"])
    log.record(actor, member.campaign, "role-given", member=member.pk, role=role)


def withdraw_managers_secrets(user: User) -> None:
    """For when an account comes to reach further than the manager who holds them."""
    user.credentials.exclude(issuer=None).delete()


def _get_issued_access(manager: Membership) -> dict[str, QuerySet[Any]]:
    """Return the links and tokens that `manager` issued in their campaign and that still work, by kind."""
    campaign, now = manager.campaign, timezone.now()
    is_open = {"issuer": manager.user, "is_closed": False, "expires_at__gt": now, "uses__lt": F("most_uses")}
    credentials = Credential.objects.filter(issuer=manager.user, user__memberships__campaign=campaign)
    return {
        "invitations": campaign.invitation_set.filter(**is_open),
        "crowd_links": campaign.crowdlink_set.filter(**is_open),
        "sign_in_links": credentials.filter(kind=Credential.Kind.LINK, created_at__gt=now - LINK_LIFETIME),
        "tokens": credentials.filter(kind=Credential.Kind.TOKEN),
    }


def count_issued_access(manager: Membership) -> dict[str, int]:
    """Count what `revoke_issued_access` would revoke, by kind, omitting zeros."""
    issued = _get_issued_access(manager) if manager.user else {}
    return {kind: row_count for kind, rows in issued.items() if (row_count := rows.count())}


def revoke_issued_access(actor: User | None, manager: Membership) -> None:
    """Close and log the links and tokens of a member who stops managing the campaign."""
    if counts := count_issued_access(manager):
        for rows in _get_issued_access(manager).values():
            if rows.model is Credential:
                rows.delete()
            else:
                rows.update(is_closed=True)
        log.record(actor, manager.campaign, "access-revoked", member=manager.pk, **counts)


def vet(user: User) -> None:
    """Shut out the stranger who may have chosen this name, or the manager who may have used its link."""
    if not user.is_vetted:
        sign_out_everywhere(user, is_vetted=True)


def sign_out_everywhere(user: User, *, is_vetted: bool) -> None:
    """End the password, the sessions (which depend on its hash), the API tokens and the sign-in links."""
    user.set_unusable_password()
    user.is_vetted = is_vetted
    with writing():
        user.save(update_fields=["password", "is_vetted"])
        user.credentials.all().delete()


def owner() -> User:
    """The installation's owner, created on first use."""
    with writing():
        if existing := User.objects.filter(is_superuser=True).order_by("pk").first():
            return existing
        name = next(name for name in _numbered("owner") if not list_users_named(name))
        return User.objects.create_superuser(name)


def admit_owner(campaign: Campaign, user: User) -> Membership:
    """The owner manages every campaign, and becomes a member on first looking at it."""
    return enrol(campaign, user, Role.MANAGER)


def set_password(user: User, password: str) -> None:
    user.set_password(password)
    with writing():
        user.save(update_fields=["password"])


def issue(user: User, kind: Credential.Kind, by: User | None = None) -> str:
    """A new secret. A new sign-in link replaces the user's earlier ones."""
    secret = secrets.token_hex(20)
    issuer = None if by is None or by.is_owner else by
    with writing():
        if kind == Credential.Kind.LINK:
            user.credentials.filter(kind=kind).delete()
        Credential.objects.create(user=user, kind=kind, digest=_digest(secret), issuer=issuer)
    return secret


def filter_valid_secrets(candidates: Sequence[str]) -> set[str]:
    """Return the secrets in `candidates` that have not been used, replaced or revoked."""
    by_digest = {_digest(secret): secret for secret in candidates}
    return {by_digest[each.digest] for each in Credential.objects.filter(digest__in=by_digest)}


@Prepared
def _token_holders(digest: str) -> QuerySet[User]:
    return User.objects.filter(
        credentials__kind=Credential.Kind.TOKEN, credentials__digest=digest, is_active=True
    )


def user_with_token(token: str) -> User | None:
    return next(iter(_token_holders(_digest(token))), None)


def redeem_link(secret: str) -> User | None:
    with writing():
        links = Credential.objects.filter(
            kind=Credential.Kind.LINK, created_at__gt=timezone.now() - LINK_LIFETIME
        )
        link = links.filter(digest=_digest(secret), user__is_active=True).select_related("user").first()
        return link.user if link and link.delete()[0] else None


def _numbered(name: str) -> Iterator[str]:
    return (f"{name}{number if number > 1 else ''}" for number in count(1))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
