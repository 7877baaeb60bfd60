"""Every rule, in the order in which they speak: of two findings on one mistake, the earlier is kept."""

from pipeline.checks.rule import Rule
from pipeline.checks.rules.banned import BANNED
from pipeline.checks.rules.fallback_variant import FALLBACK_VARIANT
from pipeline.checks.rules.guess import GUESS
from pipeline.checks.rules.insult import INSULT
from pipeline.checks.rules.length import EMPTY, TOO_LONG
from pipeline.checks.rules.noise import NOISE
from pipeline.checks.rules.non_answer import NON_ANSWER
from pipeline.checks.rules.noun_phrase import NOUN_PHRASE
from pipeline.checks.rules.opinion import OPINION
from pipeline.checks.rules.particle import PARTICLE
from pipeline.checks.rules.personal import PERSONAL
from pipeline.checks.rules.punctuation import PUNCTUATION
from pipeline.checks.rules.script import LATIN_WORD, NO_JAPANESE, ROMAJI
from pipeline.checks.rules.sentence import SENTENCE
from pipeline.checks.rules.style import POLITE, ROUNDABOUT
from pipeline.checks.rules.unseen import UNSEEN
from pipeline.checks.rules.verb_phrase import VERB_PHRASE
from pipeline.checks.rules.video import VIDEO
from pipeline.checks.rules.wrong_slot import WRONG_SLOT

RULES: dict[str, Rule] = {
    rule.id: rule
    for rule in (
        EMPTY,
        TOO_LONG,
        NON_ANSWER,
        NO_JAPANESE,
        NOISE,
        ROMAJI,
        SENTENCE,
        PUNCTUATION,
        PARTICLE,
        NOUN_PHRASE,
        VERB_PHRASE,
        BANNED,
        INSULT,
        PERSONAL,
        FALLBACK_VARIANT,
        VIDEO,
        GUESS,
        UNSEEN,
        OPINION,
        WRONG_SLOT,
        LATIN_WORD,
        ROUNDABOUT,
        POLITE,
    )
}
