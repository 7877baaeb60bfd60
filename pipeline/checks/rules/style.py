"""Endings that are good Japanese, but unlike the other captions."""

import re
from collections.abc import Iterator

from pipeline.checks.parsed import Parsed, Span
from pipeline.checks.rule import Message, Rule
from pipeline.checks.rules.verb_phrase import ROUNDABOUT_ENDING, hedge_start

_ROUNDABOUT = re.compile(ROUNDABOUT_ENDING)
_MAY_BE_POLITE = re.compile("ま[すしせ]|で[すし]")
_AFTER_A_VOWEL_STEM = {"ました": "た", "ません": "ない", "ませんでした": "なかった"}


def _find_roundabout(phrase: Parsed) -> Iterator[Span]:
    ending = _ROUNDABOUT.search(phrase.text)
    if ending and hedge_start(phrase) == ending.start():
        yield ending.span()


def _find_polite(phrase: Parsed) -> Iterator[Span]:
    if _MAY_BE_POLITE.search(phrase.text):
        for index, morpheme in enumerate(phrase.morphemes):
            if morpheme.kind == "助動詞" and morpheme.lemma in ("ます", "です") and index > 0:
                yield phrase.span(index, -1)


def _make_plain(phrase: Parsed, span: Span) -> str | None:
    if span[0] not in phrase.starts[1:]:  # a word from the campaign's own list
        return None
    index = phrase.starts.index(span[0]) - 1
    verb, before, ending = (
        phrase.morphemes[index],
        phrase.text[: phrase.starts[index]],
        phrase.text[span[0] :],
    )
    if ending == "ます":
        return before + ("いる" if verb.base == "おる" else verb.base)
    if ending in _AFTER_A_VOWEL_STEM and verb.base in (verb.surface + "る", "する"):
        return before + verb.surface + _AFTER_A_VOWEL_STEM[ending]
    return None


ROUNDABOUT = Rule(
    id="roundabout",
    level="warning",
    slots=("action",),
    title=Message("Roundabout ending", "回りくどい終わり方"),
    message=Message(
        "Please stop at the verb: 読んでいる rather than 読んでいるところだ.",
        "「読んでいるところだ」ではなく「読んでいる」のように、動詞で終えてください。",
    ),
    find=_find_roundabout,
    fix=Parsed.without,
    good=(("action", "本を読んでいる"),),
    bad=(("action", "本を読んでいるところです"), ("action", "ボールを投げた瞬間だ")),
)

POLITE = Rule(
    id="polite",
    level="warning",
    slots=("action",),
    title=Message("Polite style", "です・ます調"),
    message=Message(
        "Please use the plain style: 読んでいる rather than 読んでいます.",
        "「読んでいます」ではなく「読んでいる」のように、です・ますを付けずに書いてください。",
    ),
    find=_find_polite,
    fix=_make_plain,
    good=(("action", "本を読んでいる"), ("action", "目を覚ます")),
    bad=(("action", "本を読んでいます"), ("action", "座ります"), ("action", "料理をしました")),
)
