"""The terms that people agree to before they write."""

from django.utils.translation import gettext as _

from annotation.models import Campaign, Consent, ConsentText, Membership
from annotation.services import log
from annotation.services.errors import Conflict
from annotation.services.locking import changing


def current_text(campaign: Campaign) -> ConsentText | None:
    return campaign.consent_texts.filter(version=campaign.consent_version).first()


def set_text(manager: Membership, text: str) -> None:
    """Other words are a new version, which everyone is asked about again. No words, and nobody is asked."""
    campaign = manager.campaign
    with changing(campaign):
        latest = campaign.consent_texts.order_by("version").last()
        if text and (latest is None or latest.text != text):
            latest = campaign.consent_texts.create(version=latest.version + 1 if latest else 1, text=text)
        version = latest.version if latest and text else 0
        if version != campaign.consent_version:
            campaign.consent_version = version
            campaign.save(update_fields=["consent_version"])
            log.record(manager.user, campaign, "consent-changed", version=version)


def agree(member: Membership, version: int) -> None:
    with changing(member.campaign):
        text = current_text(member.campaign)
        if text is None or text.version != version:
            raise Conflict(_("The terms have just changed. Please read them again."))
        Consent.objects.get_or_create(member=member, text=text)
        member.consent_version = version
        member.save(update_fields=["consent_version"])
