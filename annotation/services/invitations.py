"""Links by which people join a campaign on their own."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Entrance, Invitation, Membership, Role, User
from annotation.services import accounts, log, people
from annotation.services.locking import changing
from pipeline.refusal import Refusal


def open_entrance[AnyEntrance: Entrance](
    manager: Membership, kind: type[AnyEntrance], days: int, **fields: Any
) -> AnyEntrance:
    role = people.check_grantable(manager, fields.get("role", Role.WORKER))
    expires_at = timezone.now() + timedelta(days=days)
    entrance = kind(campaign=manager.campaign, issuer=manager.user, expires_at=expires_at, **fields)
    with changing(manager.campaign):
        entrance.save()
        event = "invitation-made" if kind is Invitation else "crowd-link-made"
        log.record(manager.user, manager.campaign, event, role=role, count=entrance.most_uses)
    return entrance


def close(manager: Membership, entrance: Entrance) -> None:
    with changing(manager.campaign):
        entrance.is_closed = True
        entrance.save(update_fields=["is_closed"])
        log.record(manager.user, manager.campaign, "link-closed")


def use(entrance: Entrance) -> None:
    """Call it inside `changing`, which keeps two people from sharing the last use."""
    entrance.refresh_from_db(fields=["uses", "is_closed"])
    if not entrance.is_open:
        raise Refusal(_("This link no longer works"))
    entrance.uses += 1
    entrance.save(update_fields=["uses"])


def sign_up(invitation: Invitation, name: str, password: str) -> User:
    password_hash = make_password(password)  # slow, so it comes before the lock
    with changing(invitation.campaign):
        name = accounts.reserve_name(name, accounts.get_taken_name_keys(invitation.campaign))
        user = accounts.create_user(name, password_hash)
        accept(invitation, user)
    return user


def accept(invitation: Invitation, user: User) -> None:
    """It never changes the role or standing of someone who is a member already."""
    campaign = invitation.campaign
    with changing(campaign):
        if not user.is_owner and not campaign.members.filter(user=user).exists():
            use(invitation)
            member = accounts.enrol(campaign, user, Role(invitation.role))
            log.record(user, campaign, "joined", role=member.role)
