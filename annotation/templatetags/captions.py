"""Template tags that every page has."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation import navigation
from annotation.language import current_language
from pipeline.checks import RULES, Message
from pipeline.text.template import FALLBACKS, PARTICLES, SLOTS

register = template.Library()

SLOT_QUESTIONS = {"place": _("Where?"), "person": _("Who?"), "action": _("Doing what?")}
SLOT_HINTS = {
    "place": _("A noun phrase, such as 白い壁の台所"),
    "person": _("A noun phrase, such as 赤い服を着た女性"),
    "action": _("A verb phrase, such as 野菜を切っている"),
}


@dataclass(frozen=True)
class Question:
    slot: str
    text: Any
    hint: Any
    particle: str
    fallbacks: list[tuple[int, str]]  # each with the number of its key


@register.simple_tag
def questions() -> list[Question]:
    keys = [word for words in FALLBACKS.values() for word in words]
    return [
        Question(
            slot,
            SLOT_QUESTIONS[slot],
            SLOT_HINTS[slot],
            PARTICLES[slot],
            [(keys.index(word) + 1, word) for word in FALLBACKS.get(slot, ())],
        )
        for slot in SLOTS
    ]


@register.filter
def question(slot: str) -> Any:
    return SLOT_QUESTIONS[slot]


@register.filter
def said(message: Message) -> str:
    return message.in_language(current_language())


@register.filter
def rule_title(rule_id: str) -> str:
    return said(RULES[rule_id].title)


@register.filter
def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"


@register.simple_tag(takes_context=True)
def menu(context: template.Context) -> navigation.Menu:
    return navigation.menu(context["member"], context["request"])
