"""How far a caption's words are from the others of its clip, by TF-IDF."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from pipeline.checks import MAX_LENGTH
from pipeline.text.morphology import Morpheme, analyse
from pipeline.text.template import FALLBACKS, SLOTS, Phrases, Slot

Vector = dict[str, float]

_GRAMMAR = ("助詞", "助動詞", "補助記号", "空白")
_LIGHT_VERBS = ("居る", "為る", "有る")
_KANJI = re.compile("[一-鿿]")
_KATAKANA_PAIR = re.compile("(?=([ァ-ー]{2}))")

# As if the campaign held this many more captions, and every word were in a few of them. Otherwise, among a
# handful of captions, the words that all of them share would count for nothing.
_PRIOR_CAPTIONS = 200
_PRIOR_USES = 5

# People agree on what happens far more than on which detail of the room or the clothes to mention.
_SLOT_WEIGHTS: dict[Slot, float] = {"place": 0.15, "person": 0.15, "action": 0.7}


@lru_cache(maxsize=20_000)
def _terms_of_word(word: Morpheme) -> Vector:
    """Its lemma, and the parts that it shares with related words: 男 in 男性 and 男の子, スケ in スケボー."""
    if word.kind in _GRAMMAR or word.lemma in _LIGHT_VERBS:
        return {}
    return {
        **dict.fromkeys(_KATAKANA_PAIR.findall(word.surface), 0.5),
        **dict.fromkeys(_KANJI.findall(word.surface + word.lemma), 1.0),
        f"={word.lemma}": 1.0 if word.kind == "名詞" else 0.6,
    }


def _terms(phrase: str) -> Vector:
    terms: Vector = {}
    for word in analyse(phrase):
        terms |= _terms_of_word(word)
    return terms or {f"={phrase}": 1.0}  # a bare いる still agrees with another


def sample_for_weights[Item](captions: Sequence[Item]) -> list[Item]:
    """Enough of a campaign's captions, or of their ids, to tell rare words from common ones."""
    return random.Random(0).sample(captions, min(len(captions), 20_000))


class WordWeights:
    """How rare each term is in a campaign: sharing a rare one is better evidence of agreement."""

    def __init__(self, uses: Counter[str], captions: int) -> None:
        total = captions + _PRIOR_CAPTIONS
        self._unseen = math.log(total / _PRIOR_USES)
        self._weights = {term: math.log(total / (count + _PRIOR_USES)) for term, count in uses.items()}
        self._cached_vector = lru_cache(maxsize=20_000)(self._unit_vector)

    @classmethod
    def fit(cls, captions: Iterable[Phrases]) -> Self:
        terms_of = lru_cache(maxsize=20_000)(_terms)
        uses: Counter[str] = Counter()
        count = 0
        for phrases in captions:
            uses.update({term for phrase in phrases for term in terms_of(phrase[:MAX_LENGTH])})
            count += 1
        return cls(uses, count)

    def vector(self, phrase: str) -> Vector:
        return self._cached_vector(phrase[:MAX_LENGTH])

    def _unit_vector(self, phrase: str) -> Vector:
        weight_of, unseen = self._weights.get, self._unseen
        vector = {term: share * weight_of(term, unseen) for term, share in _terms(phrase).items()}
        length = math.hypot(*vector.values())
        return {term: weight / length for term, weight in vector.items()}


def is_specific(slot: Slot, phrase: str) -> bool:
    return bool(phrase) and phrase not in FALLBACKS.get(slot, ())


def _distances(vectors: Sequence[Vector]) -> list[float]:
    """One minus the cosine between each unit vector and the sum of the others, in linear time."""
    total: Vector = {}
    for vector in vectors:
        for term, weight in vector.items():
            total[term] = total.get(term, 0.0) + weight
    total_squared = math.hypot(*total.values()) ** 2
    distances = []
    for vector in vectors:
        with_total = sum([weight * total[term] for term, weight in vector.items()])
        cosine = (with_total - 1) / math.sqrt(total_squared - 2 * with_total + 1)
        distances.append(min(1.0, max(0.0, 1 - cosine)))
    return distances


def disagreements(captions: Sequence[Phrases], weights: WordWeights) -> list[float]:
    """From 0 to 1 for each caption of one clip. A fallback contradicts nobody, so it is left out."""
    sums, shares = [0.0] * len(captions), [0.0] * len(captions)
    for slot, phrases in zip(SLOTS, zip(*captions, strict=True), strict=False):
        specific = [index for index, phrase in enumerate(phrases) if is_specific(slot, phrase)]
        if len(specific) < 2:
            continue
        distances = _distances([weights.vector(phrases[index]) for index in specific])
        for index, distance in zip(specific, distances, strict=True):
            # A cubic mean, so that two agreeing phrases do not hide a third that is far off.
            sums[index] += _SLOT_WEIGHTS[slot] * distance**3
            shares[index] += _SLOT_WEIGHTS[slot]
    return [(total / share) ** (1 / 3) if share else 0.0 for total, share in zip(sums, shares, strict=True)]
