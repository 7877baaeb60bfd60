"""Recognising an erased name in imported data, from the digests that its erasure recorded."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils import timezone

from annotation.models import Campaign, Caption, Membership
from annotation.models.erasures import Erasure
from annotation.services.names import clean_name, get_name_key
from pipeline.text.normalise import normalise
from pipeline.text.template import FALLBACKS, Phrases

NAME_REPLACEMENT = FALLBACKS["person"][0]


@dataclass
class ErasedPeople:
    campaign: Campaign
    erasures: list[Erasure]
    _redacted_names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._phrase_spans = [each.phrase_spans for each in self.erasures if each.phrase_spans]

    def redact_name(self, name: str) -> str:
        """Return the pseudonym if `name` is an erased member's, and `name` otherwise."""
        if not (self.erasures and name):
            return name
        if name not in self._redacted_names:
            digest = _digest_name(self.campaign, name)
            matches = (each for each in self.erasures if each.name_digest == digest)
            pseudonyms = (each.pseudonym for each in matches if not self._means_namesake(name, each))
            self._redacted_names[name] = next(pseudonyms, name)
        return self._redacted_names[name]

    def redact_phrases(self, phrases: Phrases) -> Phrases:
        """Repeat the replacements that erasures made in these very phrases."""
        return Phrases(*map(self._redact_phrase, phrases)) if self._phrase_spans else phrases

    def _redact_phrase(self, phrase: str) -> str:
        for spans_by_digest in self._phrase_spans:
            normalised = normalise(phrase)
            for start, end in reversed(spans_by_digest.get(_digest_text(self.campaign, normalised), [])):
                phrase = normalised = normalised[:start] + NAME_REPLACEMENT + normalised[end:]
        return phrase

    def _means_namesake(self, name: str, erasure: Erasure) -> bool:
        """A current member keeps `name`, unless they took it from an erased member whom tables name."""
        members = self.campaign.members.select_related("user")
        namesake = members.filter(name=clean_name(name)).first()
        if namesake is None:
            return False
        joined_later = namesake.user and namesake.user.date_joined > erasure.created_at
        captions = Caption.objects.filter(worker__in=members.filter(pseudonym=erasure.pseudonym))
        return not (joined_later and captions.exclude(batch=None).exists())


def load_erased_people(campaign: Campaign) -> ErasedPeople:
    return ErasedPeople(campaign, list(Erasure.objects.filter(campaign_slug=campaign.slug).order_by("pk")))


def record_erasure(
    member: Membership, pattern: re.Pattern[str], phrases: Iterable[str], *, in_notes: bool, in_captions: bool
) -> None:
    """Call it before `member` is renamed. `pattern` matches the name in `phrases`, which will be redacted."""
    campaign = member.campaign
    erasure, _ = Erasure.objects.get_or_create(
        campaign_slug=campaign.slug,
        pseudonym=member.pseudonym,
        defaults={"created_at": timezone.now()},
    )
    if member.standing != Membership.Standing.ERASED:
        erasure.name_digest = _digest_name(campaign, member.name)
    erasure.in_notes |= in_notes
    erasure.in_captions |= in_captions
    for phrase in set(map(normalise, phrases)):
        if spans := [match.span() for match in pattern.finditer(phrase)]:
            erasure.phrase_spans[_digest_text(campaign, phrase)] = spans
    erasure.save()


def _digest_name(campaign: Campaign, name: str) -> str:
    return _digest_text(campaign, get_name_key(name))


def _digest_text(campaign: Campaign, text: str) -> str:
    # Not keyed by SECRET_KEY, which a restore replaces.
    return hashlib.sha256(f"{campaign.slug}\0{text}".encode(errors="surrogatepass")).hexdigest()
