"""A particle at either end of a phrase, where the template brings its own, or one typed twice."""

import re
from collections.abc import Iterator

from pipeline.checks.parsed import Parsed, Span, is_hiragana, is_verb
from pipeline.checks.rule import Message, Rule, matches
from pipeline.checks.rules.noun_phrase import ends_in_a_noun, is_tagged_as_noun
from pipeline.checks.rules.verb_phrase import ends_in_a_verb, hedge_start
from pipeline.text.morphology import Morpheme

# Before a kanji, since はしる and でかける only begin like particles.
_find_first_or_doubled = matches("""
    ^を | ^(?:が|で|は(?![磨ブ])|に|の|と|も|へ)(?![ぁ-ゖー]) | ^が(?=が) | (?<=を)を
  | (?<=[一-鿿ァ-ー]が)[がを](?![ぁ-ゖ]) | (?<=[一-鿿ァ-ー][をでに])[がを](?![ぁ-ゖ])
  | (?<=[一-鿿ァ-ー]([にでの]))\\1(?![ぁ-ゖ])
""")
# Whatever the tagger makes of a word in kana, hardly a place ends in で or a person in が.
_TEMPLATES_OWN = {
    "place": re.compile("(?:(?<![台いの]そ)(?<!かえ)(?<!もう)(?<!ま)で|にて|を)$"),
    "person": re.compile("[がを]+$"),
}


def _is_particle(morpheme: Morpheme) -> bool:
    return morpheme.kind == "助詞" or (morpheme.kind == "助動詞" and morpheme.surface in ("で", "に"))


def _find_last(phrase: Parsed) -> Iterator[Span]:
    morphemes = phrase.morphemes
    first = len(morphemes)  # of the particles at the end
    while first > 1 and _is_particle(morphemes[first - 1]) and not is_tagged_as_noun(morphemes[:first]):
        first -= 1
    has_particles = first < len(morphemes)
    if phrase.slot == "action":
        if has_particles and ends_in_a_verb(morphemes[:first]) and hedge_start(phrase) is None:
            yield phrase.span(first, -1)
    elif has_particles and is_tagged_as_noun(morphemes[:first]) and not ends_in_a_noun(phrase):
        yield phrase.span(first, -1)
    elif is_hiragana(phrase.text[-2:]) and (own := _TEMPLATES_OWN[phrase.slot].search(phrase.text)):
        rest = Parsed(phrase.slot, phrase.without(own.span()))
        if not has_particles or ends_in_a_noun(rest):
            yield own.span()


def _opens_with_a_particle_and_a_verb(phrase: Parsed) -> bool:
    """がおどっている, but not でかける, which the tagger may also cut after its first kana."""
    if len(phrase.morphemes) < 2 or phrase.morphemes[0].surface not in ("が", "で"):
        return False
    verb = phrase.morphemes[1]
    return is_verb(verb) and len(verb.base) > 2 and verb.base not in ("かける", "あるく", "むかえる")


def _find(phrase: Parsed) -> Iterator[Span]:
    yield from _find_last(phrase)
    yield from _find_first_or_doubled(phrase)
    if _opens_with_a_particle_and_a_verb(phrase):
        yield phrase.span(0)


PARTICLE = Rule(
    id="particle",
    level="error",
    title=Message("Stray particle", "余分な助詞"),
    message=Message(
        "Please remove this particle. で and が are added for you.",
        "この助詞は消してください。「で」と「が」は自動で付きます。",
    ),
    find=_find,
    fix=Parsed.without,
    good=(("place", "レンガでできた建物の前"), ("person", "髪が長い女性"), ("action", "はさみで切っている")),
    bad=(("place", "部屋で"), ("person", "男性が"), ("action", "が走っている"), ("action", "本をを読む")),
)
