"""Phrases that are not in Japanese script, wholly or in part."""

import re
from collections.abc import Iterator

from pipeline.checks.parsed import Parsed, Span, is_hiragana
from pipeline.checks.rule import Message, Rule, word_list
from pipeline.checks.rules.personal import CONTACT

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_KANJI = re.compile("[㐀-鿿\U00020000-\U0003ffff]")
_WRITTEN_IN_LATIN = re.compile(r"OL|DJ|CA|MC|ATM|\d?L?DK|YouTuber")

# Capitals mark a name or an abbreviation, and a digit marks an id or a unit: only what has neither counts.
_LOWER_CASE_WORD = re.compile(r"(?<![A-Za-z0-9])(?<![A-Za-z0-9][-_.])[a-z]+(?![-_.]?[A-Za-z0-9])")
_SYLLABLE = "(?:[kgsztnhbpmr]y|[sc]h|j|y)[auo]|(?:[sc]h|j)[ie]|tsu|fu|w[ao]|[kgsztdnhbpmr]?[aiueo]"
# Possessive: nya is also n-ya, and trying both at every syllable would take for ever.
_ROMAJI = re.compile(f"(?:{_SYLLABLE}|n(?![aiueo])|([kstpc])(?=\\1))++")
_VOWEL = re.compile("[aiueo]")
_ROMAJI_PARTICLES = word_list("wo ga de ni no to ha wa")
_PARTICLES = tuple("をがでにのとはやへも")
_QUOTED = re.compile('[」』"”]|と書|という|の(?:文字|ロゴ|マーク)')
_USUAL_IN_LATIN = frozenset(
    word_list("""
        pc tv cd dvd usb vr cm mm km kg ml led atm dj ol ds psp sns wifi web iphone ipad ipod imac mac
        macbook android kindle wii switch nintendo xbox youtube line zoom tiktok instagram twitter google
        nike puma adidas fila sony yamaha honda toyota lego uno
    """)
)


def _is_chinese(text: str) -> bool:
    return any(kanji in "个孩們這" or not kanji.encode("cp932", "ignore") for kanji in _KANJI.findall(text))


def _find_no_japanese(phrase: Parsed) -> Iterator[Span]:
    text = phrase.text
    if _KANA.search(text) or _WRITTEN_IN_LATIN.fullmatch(text):
        return
    if not _KANJI.search(text) or _is_chinese(text):
        yield phrase.whole


def _latin_words(text: str) -> list[re.Match[str]]:
    if not _LOWER_CASE_WORD.search(text) or CONTACT.search(text):
        return []
    words = _LOWER_CASE_WORD.finditer(text)
    return [word for word in words if word[0] not in _USUAL_IN_LATIN and not _QUOTED.match(text, word.end())]


def _is_unconverted(word: str, before: str, after: str) -> bool:
    if word in _ROMAJI_PARTICLES:
        return bool(before)
    if before and not is_hiragana(before) and not after:  # perhaps a label, as in 部屋demo
        return False
    if len(word) >= 4 and _ROMAJI.fullmatch(word):
        return True
    if not before and len(word) > 1 and after == "を" and _ROMAJI.fullmatch(word):
        return True
    if word == "n" and _KANJI.match(before) and after in ("で", "だ"):  # 読nでいる
        return True
    # A few keys that the IME left in the middle or at the end of a word: 歩いていr, よんdえいる.
    in_a_word = is_hiragana(after) and after not in _PARTICLES
    return (len(word) <= 3 or not _VOWEL.search(word)) and (in_a_word or (is_hiragana(before) and not after))


def _find_romaji(phrase: Parsed) -> Iterator[Span]:
    for word in _latin_words(phrase.text):
        start, end = word.span()
        if _is_unconverted(word[0], phrase.text[:start][-1:], phrase.text[end : end + 1]):
            yield start, end


def _find_latin_word(phrase: Parsed) -> Iterator[Span]:
    for word in _latin_words(phrase.text):
        if len(word[0]) > 1 or word.end() == len(phrase.text):  # one letter may be a shape: tシャツ, v字
            yield word.span()


NO_JAPANESE = Rule(
    id="no-japanese",
    level="error",
    title=Message("Not Japanese", "日本語ではない"),
    message=Message(
        "Please write in Japanese. Check that Japanese input is switched on.",
        "日本語で書いてください。日本語入力がオンになっているか確かめてください。",
    ),
    find=_find_no_japanese,
    good=(("person", "Tシャツの男性"), ("person", "2人")),
    bad=(("place", "kitchen"), ("person", "dansei"), ("action", "123")),
)

ROMAJI = Rule(
    id="romaji",
    level="error",
    title=Message("Unconverted romaji", "ローマ字が残っている"),
    message=Message(
        "Some romaji was left unconverted. Please retype that part in kana or kanji.",
        "ローマ字のままの部分があります。かなや漢字に直してください。",
    ),
    find=_find_romaji,
    good=(("action", "iPadを使っている"), ("person", "白いtシャツの男性"), ("place", "部屋a12")),
    bad=(("action", "歩いていr"), ("action", "本をyondeiru"), ("place", "部屋no中")),
)

LATIN_WORD = Rule(
    id="latin-word",
    level="warning",
    title=Message("A word in Latin letters", "アルファベットの単語"),
    message=Message(
        "Are these letters meant? If the word has a usual Japanese spelling, please use that.",
        "このアルファベットは入力ミスではありませんか。日本語で書ける言葉は日本語にしてください。",
    ),
    find=_find_latin_word,
    good=(("action", "PCを使っている"), ("action", "500mlの水を飲んでいる")),
    bad=(("action", "bookを読んでいる"), ("person", "男性g")),
)
