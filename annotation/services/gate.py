"""Whether a member may write just now. It reads only rows that a request has already loaded."""

from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Role
from annotation.services.errors import Barred

EXPLANATIONS = {
    "suspended": _("Your work in this campaign is suspended."),
    "consent": _("Sign in and agree to this campaign's terms before you write."),
    "practice": _("Sign in and finish the practice round before you write."),
}


def obstacle(member: Membership) -> str | None:
    """The first key of EXPLANATIONS that applies."""
    campaign = member.campaign
    if member.is_suspended:
        return "suspended"
    if member.consent_version < campaign.consent_version and not member.manages:
        return "consent"
    if campaign.practice_size and member.role == Role.WORKER and not member.has_practised:
        return "practice"
    return None


def refuse_obstacle(member: Membership) -> None:
    if found := obstacle(member):
        raise Barred(EXPLANATIONS[found], found)


def refuse_suspended(member: Membership) -> None:
    if member.is_suspended:
        refuse_obstacle(member)
