"""Words that a campaign spells in more than one way, for find and replace."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from pipeline.checks import MAX_LENGTH
from pipeline.text.morphology import Morpheme, analyse

_LETTER_NAMES = """
    エー ビー シー ディー イー エフ ジー エイチ アイ ジェー ケー エル エム
    エヌ オー ピー キュー アール エス ティー ユー ブイ ダブリュー エックス ワイ ゼット
"""
_SPELLED_OUT = str.maketrans(dict(zip(ascii_uppercase, _LETTER_NAMES.split(), strict=True)))
# Where writers of loanwords differ. UniDic's lemmas are no guide here: it files シーツ under シート.
_SAME_SOUND = {
    "(?<=...)ー$": "",  # ソファー
    "(?<=[ァィ])ー": "",  # ソファーベッド
    "(?<=[エケセテネヘメレゲゼデベペェ])イ": "ー",  # プレイヤー
    "(?<=ド)ウ": "",  # ウインドウ
    "ッ(?=ツ|ティ)": "",  # ドーナッツ
    "(?<=.)フォ": "ホ",  # ユニフォーム
    "ウィ": "ウイ",
    "ウェ": "ウエ",
    "ウォ": "ウオ",
}
_LOANWORD = re.compile("[A-Za-zァ-ー]+")
_KANJI = re.compile("[一-鿿]")
_HEADCOUNT = re.compile(r"(?<![\d一二三四五六七八九十百])(?:([1-9一二三四五六七八九])人|(ひとり|ふたり))")
_NUMBER_OF = {**dict(zip("一二三四五六七八九", "123456789", strict=True)), "ひとり": "1", "ふたり": "2"}
# In kana, each of these is several everyday words, and the tagger can only guess which.
_HOMOPHONES = re.compile(
    "はし|かみ|はな|あめ|くも|かき|かわ|かた|いし|いま|のり|つる|たこ|こま|まめ|かいて|きて|ひいて|ふいて|さして"
)


@dataclass(frozen=True)
class Spelling:
    text: str
    count: int  # of captions


class _Word(NamedTuple):
    lemma: str
    sound: str


@lru_cache(maxsize=20_000)
def _loanword(reading: str) -> _Word:
    sound = reading.upper().translate(_SPELLED_OUT)
    for pattern, replacement in _SAME_SOUND.items():
        sound = re.sub(pattern, replacement, sound)
    return _Word("", sound)


def _is_loanword(morpheme: Morpheme) -> bool:
    """By its lemma, since メガネ is not one and 煙草 is."""
    return morpheme.kind != "補助記号" and bool(_LOANWORD.match(morpheme.lemma))


def _text(morphemes: Iterable[Morpheme]) -> str:
    return "".join(morpheme.surface for morpheme in morphemes)


def _native_words(morphemes: Sequence[Morpheme]) -> Iterator[tuple[_Word, str]]:
    """Each with the affixes or the ending that make it safe to replace: みがいて, not the みが of ごみが."""
    for index, word in enumerate(morphemes):
        before, after = morphemes[index - 1] if index else None, morphemes[index + 1 : index + 2]
        parts = [word]
        if word.kind in ("動詞", "形容詞"):
            parts += [ending for ending in after if ending.lemma in ("て", "た", "ながら", "ます")]
        elif word.kind == "接尾辞" and before and before.kind == "名詞":
            yield _Word(before.surface + word.lemma, before.sound + word.sound), before.surface + word.surface
            continue
        elif word.kind != "名詞" or "固有名詞" in word.pos or _HEADCOUNT.fullmatch(word.surface):
            continue
        elif before and before.kind == "接頭辞":
            parts = [before, word, *(suffix for suffix in after if suffix.kind == "接尾辞")]
        if word.sound:
            yield (
                _Word("".join(part.lemma for part in parts), "".join(part.sound for part in parts)),
                _text(parts),
            )


def _words(phrase: str) -> Iterator[tuple[_Word, str]]:
    for headcount in _HEADCOUNT.finditer(phrase):
        number = headcount[1] or headcount[2]
        yield _Word("", _NUMBER_OF.get(number, number)), headcount[0]
    for is_loanword, run in groupby(analyse(phrase), _is_loanword):
        morphemes = list(run)
        if is_loanword:
            reading = "".join(
                part.surface if _LOANWORD.match(part.surface) else part.reading for part in morphemes
            )
            yield _loanword(reading), _text(morphemes)
        else:
            yield from _native_words(morphemes)


def _same_word(spellings: Iterable[str], kana_is_ambiguous: bool) -> list[list[str]]:
    """UniDic gives 撮る and 取る one lemma. Spellings of one word differ only in how much is in kana."""
    kanji = {text: frozenset(_KANJI.findall(text)) for text in spellings}
    fullest = {each for each in kanji.values() if not any(each < other for other in kanji.values())}
    groups = defaultdict(list)
    for text, its_kanji in kanji.items():
        homes = [full for full in fullest if its_kanji <= full]
        is_unsure = not its_kanji and (kana_is_ambiguous or len(text) == 1 or _HOMOPHONES.fullmatch(text))
        groups[homes[0] if len(homes) == 1 and not is_unsure else its_kanji].append(text)
    return list(groups.values())


def spelling_variants(counts: Mapping[str, int]) -> list[tuple[Spelling, ...]]:
    """From one slot's phrases and their counts, each word that has several spellings, commonest first."""
    uses: defaultdict[_Word, Counter[str]] = defaultdict(Counter)
    for phrase, count in counts.items():
        for word, text in set(_words(phrase[:MAX_LENGTH])):
            if text in phrase:  # not so where a space parts two Latin words
                uses[word][text] += count
    lemmas_that_sound = Counter(word.sound for word in uses if word.lemma)
    variants = set()
    for word, spellings in uses.items():
        if len(spellings) < 2:
            continue
        groups = _same_word(spellings, lemmas_that_sound[word.sound] > 1) if word.lemma else [list(spellings)]
        for group in groups:
            ranked = sorted(group, key=lambda text: (-spellings[text], text))
            variants.add(tuple(Spelling(text, spellings[text]) for text in ranked))
    return sorted(
        (group for group in variants if len(group) > 1),
        key=lambda group: (-sum(spelling.count for spelling in group), group[0].text),
    )
