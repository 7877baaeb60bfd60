"""Where free text holds a person's name, and taking it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Model, Q, QuerySet

from annotation.models import Campaign, Caption, Revision
from pipeline.text.template import SLOTS

EXCERPT_MARGIN = 20

# Rows, and those of their fields that hold text or JSON with text in it.
Texts = tuple[QuerySet[Any], tuple[str, ...]]


def notes(campaign: Campaign) -> list[Texts]:
    """What managers and reviewers wrote."""
    return [
        (Campaign.objects.filter(pk=campaign.pk), ("name", "guidelines", "examples")),
        (campaign.past_guidelines.all(), ("guidelines", "examples")),
        (campaign.consent_texts.all(), ("text",)),
        (campaign.invitation_set.all(), ("note",)),
        (campaign.crowdlink_set.all(), ("note",)),
        (campaign.decisions.filter(details__has_any_keys=["reason", "find"]), ("details",)),
    ]


def rejections(campaign: Campaign) -> list[Texts]:
    """Copies of the reasons that decisions hold."""
    return [(rows.exclude(rejection=""), ("rejection",)) for rows in _captions_and_revisions(campaign)]


def _captions_and_revisions(campaign: Campaign) -> tuple[QuerySet[Caption], QuerySet[Revision]]:
    return Caption.with_hidden.filter(campaign=campaign), Revision.objects.filter(caption__campaign=campaign)


@dataclass(frozen=True)
class Name:
    text: str

    @property
    def pattern(self) -> re.Pattern[str]:
        """ken is not in "broken". 山田_太郎 may be written with a space or with none."""
        parts = r"[_\s]?".join(re.escape(part) for part in self.parts)
        return re.compile(f"(?<![A-Za-z0-9]){parts}(?![A-Za-z0-9])", re.IGNORECASE)

    @property
    def parts(self) -> list[str]:
        return re.findall(r"[^_\s]+", self.text) or [self.text]

    def phrases(self, campaign: Campaign) -> tuple[Texts, Texts]:
        """In captions as they are now, and in every state that they have had."""
        likely = reduce(or_, (Q(**{f"{slot}__icontains": max(self.parts, key=len)}) for slot in SLOTS))
        captions, revisions = _captions_and_revisions(campaign)
        return (captions.filter(likely), SLOTS), (revisions.filter(likely), SLOTS)

    def excerpts(self, sources: list[Texts]) -> list[str]:
        found = [
            text[max(0, match.start() - EXCERPT_MARGIN) : match.end() + EXCERPT_MARGIN]
            for rows, fields in sources
            for values in rows.values_list(*fields)
            for text in _strings(list(values))
            for match in self.pattern.finditer(text)
        ]
        return list(dict.fromkeys(found))

    def replace(self, texts: Texts, stand_in: str, **also: Any) -> None:
        """`also` sets other fields of each row that changes."""
        rows, fields = texts
        model: type[Model] = rows.model
        for pk, *values in rows.values_list("pk", *fields):
            if (replaced := self._replaced(values, stand_in)) != values:
                model._base_manager.filter(pk=pk).update(**dict(zip(fields, replaced, strict=True)), **also)

    def _replaced(self, value: Any, stand_in: str) -> Any:
        if isinstance(value, dict):
            return value | {key: self._replaced(value[key], stand_in) for key in _FREE_KEYS if key in value}
        if isinstance(value, list):
            return [self._replaced(each, stand_in) for each in value]
        return self.pattern.sub(stand_in, value)


# The keys of an example, and of a decision's details, that hold what somebody typed.
_FREE_KEYS = ("sentence", "why", "reason", "find", "replace")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for each in value if isinstance(value, list) else (value.get(key, "") for key in _FREE_KEYS):
            yield from _strings(each)
