"""How close a practice answer is to the model answers."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from rapidfuzz import fuzz

from pipeline.risk.disagreement import WordWeights, is_specific
from pipeline.text.morphology import words
from pipeline.text.template import SLOTS, Phrases, Slot

# People differ most in which detail of the room or the clothes they mention.
_SLOT_WEIGHTS: dict[Slot, float] = {"place": 0.25, "person": 0.25, "action": 0.5}
# A fallback is never wrong, and never as good as looking.
_FALLBACK_CLOSENESS = 0.5
# Two good answers share about this much, so sharing more earns nothing.
_ENOUGH_SHARED = 0.6
# For naming the same thing and saying something else about it: 背の高い男性 beside 青い服の男性.
_SAME_HEAD_CLOSENESS = 0.7
_ROOMS = ("台所", "居間", "寝室", "浴室", "事務所", "教室")
_COPY_RATIO = 90

# Everyday words for one thing that share no character. Each is read as the first of its line.
_SYNONYMS = """
    台所 キッチン 厨房
    居間 リビング
    寝室 ベッドルーム
    浴室 バスルーム 風呂場 お風呂
    部屋 室内 屋内
    屋外 野外
    海辺 ビーチ 砂浜 浜辺
    事務所 オフィス
    校庭 グラウンド 運動場
    男性 男の人 おじさん おじいさん お兄さん 青年 少年
    女性 女の人 おばさん おばあさん お姉さん 少女
    子供 子ども こども 幼児
    服 シャツ セーター
    机 テーブル デスク
    携帯電話 スマートフォン スマホ
    料理 調理
    走って ランニングして ジョギングして
    跳んで ジャンプして 飛び跳ねて
    踊って ダンスして ダンスをして
    寝て 眠って 横になって 横たわって
    倒れて 転んで
    座って 腰掛けて 腰かけて
    話して しゃべって 喋って
"""
_PLAIN_WORD = {word: line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}
_ANY_SYNONYM = re.compile("|".join(sorted(_PLAIN_WORD, key=len, reverse=True)))
_EVEN = WordWeights(Counter(), 0)


def _phrase_closeness(slot: Slot, phrase: str, model: str) -> float:
    """By content words and their kanji. Grammar, which all Japanese shares, counts for nothing."""
    ours, theirs = (_ANY_SYNONYM.sub(lambda word: _PLAIN_WORD[word[0]], each) for each in (phrase, model))
    vector = _EVEN.vector(theirs)
    cosine = math.fsum(weight * vector.get(term, 0) for term, weight in _EVEN.vector(ours).items())
    same_head = slot != "action" and _have_one_head(ours, theirs)
    return max(min(1.0, cosine / _ENOUGH_SHARED), _SAME_HEAD_CLOSENESS * same_head)


def _have_one_head(ours: str, theirs: str) -> bool:
    """A noun phrase ends with what it names, and a kitchen is a room too."""
    is_a_room = any(a.endswith("部屋") and b.endswith(_ROOMS) for a, b in permutations((ours, theirs)))
    return is_a_room or words(ours)[-1:] == words(theirs)[-1:]


def closeness(answer: Phrases, models: Sequence[Phrases]) -> dict[Slot, float]:
    """From 0 to 1 for each slot, against whichever model answer suits it best."""
    result = {}
    for slot, phrase, theirs in zip(SLOTS, answer, zip(*models, strict=True), strict=True):
        best = max(_phrase_closeness(slot, phrase, model) for model in theirs)
        if not is_specific(slot, phrase):
            best = 1.0 if phrase in theirs else _FALLBACK_CLOSENESS
        elif not any(is_specific(slot, model) for model in theirs):
            best = 1.0  # the models say nothing that it could contradict
        result[slot] = best
    return result


def score(answer: Phrases, models: Sequence[Phrases]) -> int:
    """From 0 to 100."""
    return round(100 * sum(_SLOT_WEIGHTS[slot] * part for slot, part in closeness(answer, models).items()))


def is_copy(answer: Phrases, models: Sequence[Phrases]) -> bool:
    return any(fuzz.ratio(answer.sentence, model.sentence) >= _COPY_RATIO for model in models)
