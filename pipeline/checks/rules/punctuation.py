"""Marks and emoji that would end up in the middle of the sentence."""

import re

from pipeline.checks.parsed import Parsed, Span
from pipeline.checks.rule import Message, Rule
from pipeline.checks.rules.personal import CONTACT

_MARK = re.compile(r"[\W_]|(?<![A-Za-z0-9])(?:w{2,}|orz)$|(?<=[るたすだ])ー+$")
_IN_ITS_PLACE = re.compile(
    r"""
    (?<=[\w」』)])[、,・&](?=[\w「『])            # between words
  | (?<=[A-Za-z0-9])[ .:/+'’×=](?=[A-Za-z0-9])  # 1.5, Wi Fi
  | (?<=\w)[-‐−_#〜](?=[A-Za-z0-9一二三四五六七八九十])  # 2〜3人, 部屋-12
  | (?<=\d)[%°℃㎡㎝㎏] | (?<=[ァ-ヺ])[―—‐−─-]     # a unit; a dash typed for ー
  | [○×△□]+(?=[印のをと形]|ゲーム|マーク)
  | (?<=[一-鿿])[\ufe00-\ufe02\U000e0100-\U000e01ef]  # picks a kanji's glyph
  | (?: 「[^「」]+」 | 『[^『』]+』 | "[^"]+" | “[^“”]+” )(?=\w)  # a quotation inside the phrase
  | (?<=\w)\((?![笑泣汗怒爆涙]\)|_)[\w、・〜]+\)(?=\w)
    """,
    re.VERBOSE,
)
_NOTE_AFTER_A_NOUN = re.compile(r"(?<=\w)\((?=[^)]*[ぁ-ヶ一-鿿\d])[\w、・〜]{2,}\)$")
_ASIDE = re.compile(r"(?<=.)\((?:[笑泣汗怒爆涙]|[^()ぁ-ゖ一-鿿]*)\)")  # (笑) and faces such as (T_T)


def _find(phrase: Parsed) -> list[Span]:
    text = phrase.text
    if not _MARK.search(text):
        return []
    patterns = [_IN_ITS_PLACE, CONTACT] + ([] if phrase.slot == "action" else [_NOTE_AFTER_A_NOUN])
    fine = {at for pattern in patterns for match in pattern.finditer(text) for at in range(*match.span())}
    marks = [*_ASIDE.finditer(text), *_MARK.finditer(text)]
    return [mark.span() for mark in marks if mark.start() not in fine]


def _remove_every_mark(phrase: Parsed, _first: Span) -> str:
    stray = {at for span in _find(phrase) for at in range(*span)}
    return "".join(character for at, character in enumerate(phrase.text) if at not in stray)


PUNCTUATION = Rule(
    id="punctuation",
    level="error",
    title=Message("Stray punctuation or emoji", "余分な記号・絵文字"),
    message=Message(
        "Please remove the mark or emoji. The three phrases are joined into one sentence.",
        "記号や絵文字は消してください。3つの答えはつながって1つの文になります。",
    ),
    find=_find,
    fix=_remove_every_mark,
    good=(
        ("action", "本を読み、メモを取っている"),
        ("person", "2〜3人の子供"),
        ("place", "「出口」の看板の前"),
    ),
    bad=(("action", "走っている!"), ("person", "子供👶"), ("place", "「部屋」")),
)
