"""A campaign's own guidelines and examples, and which version of them each worker has seen."""

from typing import TypedDict

from annotation.models import Membership
from annotation.services import campaigns
from annotation.services.locking import changing, writing


class Example(TypedDict):
    is_good: bool
    sentence: str
    why: str


def revise(manager: Membership, text: str, examples: list[Example]) -> None:
    campaign = manager.campaign
    with changing(campaign):
        campaigns.configure(campaign, manager.user, guidelines=text, examples=examples)
        mark_seen(manager, campaign.guidelines_version)


def mark_seen(member: Membership, version: int) -> None:
    version = min(version, member.campaign.guidelines_version)
    with writing():
        Membership.objects.filter(pk=member.pk, guidelines_seen__lt=version).update(guidelines_seen=version)
