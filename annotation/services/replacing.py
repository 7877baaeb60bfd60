"""Find and replace within one slot."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import COUNTED, Caption, Status
from annotation.services.search import holds
from pipeline.checks import RuleSettings, check_phrase
from pipeline.text.normalise import normalise
from pipeline.text.template import Phrases, Slot


class PhraseChange(NamedTuple):
    old: str
    new: str
    caption_count: int
    # The new phrase would have an error that the old one lacks, so the old one stays.
    is_blocked: bool


@dataclass(frozen=True)
class ReplacementPlan:
    changes: list[PhraseChange]  # those that will be made first, then by descending `caption_count`
    # Of the captions that will change, and the approved ones among them.
    caption_count: int
    approved_count: int

    @property
    def blocked_count(self) -> int:
        return sum(change.caption_count for change in self.changes if change.is_blocked)


@dataclass(frozen=True)
class Replacement:
    slot: Slot
    find: str
    replace: str

    def build_plan(self, captions: QuerySet[Caption], rules: RuleSettings) -> ReplacementPlan:
        """Compute what `apply` would do to the pending and approved captions among `captions`."""
        counts = Counter(self._filter_matches(captions).values_list(self.slot, "status"))
        changes = []
        for old in {phrase for phrase, _ in counts}:
            if (new := self.replaced(old)) != old:
                count = sum(counts[old, status] for status in COUNTED)
                changes.append(PhraseChange(old, new, count, _adds_error(self.slot, old, new, rules)))
        changes.sort(key=lambda change: (change.is_blocked, -change.caption_count, change.old))
        made = [change for change in changes if not change.is_blocked]
        return ReplacementPlan(
            changes,
            sum(change.caption_count for change in made),
            sum(counts[change.old, Status.APPROVED] for change in made),
        )

    def list_caption_ids(self, captions: QuerySet[Caption], rules: RuleSettings) -> list[int]:
        """Return the ids of the captions that `build_plan` counts."""
        phrases = {change.old for change in self.build_plan(captions, rules).changes if not change.is_blocked}
        rows = self._filter_matches(captions).values_list("pk", self.slot)
        return [pk for pk, phrase in rows if phrase in phrases]

    def _filter_matches(self, captions: QuerySet[Caption]) -> QuerySet[Caption]:
        return captions.filter(holds(self.slot, self.find), status__in=COUNTED)

    def replaced(self, phrase: str) -> str:
        """Where the replacement holds the text to find (ソファ to ソファー), what is already right stays."""
        if self.find not in self.replace:
            return normalise(phrase.replace(self.find, self.replace))
        parts = (part.replace(self.find, self.replace) for part in phrase.split(self.replace))
        return normalise(self.replace.join(parts))

    def apply(self, phrases: Phrases, rules: RuleSettings) -> Phrases:
        old = getattr(phrases, self.slot)
        new = self.replaced(old)
        return phrases if _adds_error(self.slot, old, new, rules) else phrases._replace(**{self.slot: new})


# A preview's pages, its confirmation and its job all ask about more phrases than `check_phrase` caches.
@lru_cache(maxsize=200_000)
def _adds_error(slot: Slot, old: str, new: str, rules: RuleSettings) -> bool:
    def find_errors(phrase: str) -> set[str]:
        return {each.rule for each in check_phrase(slot, phrase, rules) if each.level == "error"}

    new_errors = find_errors(new)
    return bool(new_errors and new_errors - find_errors(old))
