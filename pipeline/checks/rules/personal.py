"""Names and contact details, which must not reach a release."""

import re
from collections.abc import Iterator

from pipeline.checks.parsed import Parsed, Span, is_hiragana
from pipeline.checks.rule import Message, Rule, matches, word_list

CONTACT = re.compile(
    r"""
    (?:https?://|www\.)[!-~]+ | [A-Za-z0-9._+-]*@[A-Za-z0-9_][A-Za-z0-9._-]*
  | [A-Za-z0-9-]+\.(?:com|net|org|jp)(?![a-z])
  | (?<![0-9A-Za-z-])(?=(?:[-+()ー ]*\d){10})  # a telephone number
    (?:\+81[- ]?|\(?0)\d{1,4}[-()ー ]{0,2}\d{2,4}[-ー ]?\d{4}(?![0-9A-Za-z])
  | 〒\d[\d-]* | [\d一二三四五六七八九]+丁目 | \d+番地
  | [区市町村][一-鿿]{0,5}\d+-\d+(?:-\d+)?
    """,
    re.VERBOSE,
)
_MAY_HOLD_CONTACT = re.compile("[0-9@.:]|丁目")
_TITLES = word_list("""
    さん ちゃん くん 君 氏 様 さま 殿 先生 先輩 選手 監督 社長 部長 課長 教授 首相 総理 大統領 家 宅 邸 夫妻
    夫人 という に似 似
""")
_PET_NAME = re.compile("(?:ちゃん|くん|クン|チャン)|(?<=[ぁ-ヶ])君")
_NOT_A_PET_NAME = word_list("""
    赤 あか 婆 ばあ ばー 爺 じい じー 兄 にい 姉 ねえ 父 とう 母 かあ おじ おば おっ 嬢 坊 坊っ ぼっ 孫 娘
    息子 ワン わん 猫 ねこ ネコ にゃん ちび チビ くま クマ うさ 子 ベビー ひ を に が で くん
""")

_find_introductions = matches("""
    [A-Za-z ァ-ー]{2,}という(?:名|男|女|人|子|少) | という名前
  | [A-Z][a-z]+(?:さん|氏) | LINE[ の]?ID | アカウント名
""")


def _is_a_name(phrase: Parsed, index: int) -> bool:
    """The tagger calls many unfamiliar words names (ボブ, サリー), so the context must agree."""
    name = phrase.morphemes[index].surface
    after = phrase.text[phrase.span(index)[1] :]
    if after.startswith(_TITLES):
        return True
    if is_hiragana(name) or len(name) == 1:
        return False
    if any("人名" in following.pos for following in phrase.morphemes[index + 1 : index + 2]):
        return True
    if not after:
        return phrase.slot == "person"
    return after.startswith(("と", "に")) or (name[0] >= "一" and after.startswith(("の", "を", "が")))


def _pet_name(phrase: Parsed, title: re.Match[str]) -> Iterator[Span]:
    """Whatever comes before ちゃん or くん, since the tagger knows few names in kana."""
    is_a_word = title.start() in phrase.starts[1:] and phrase.is_boundary(title.end())
    if is_a_word and not phrase.text[: title.start()].endswith(_NOT_A_PET_NAME):
        index = phrase.starts.index(title.start())
        yield phrase.span(index - 1, index)


def _find(phrase: Parsed) -> Iterator[Span]:
    text = phrase.text
    if _MAY_HOLD_CONTACT.search(text):
        yield from (contact.span() for contact in CONTACT.finditer(text))
    for index, morpheme in enumerate(phrase.morphemes):
        if "人名" in morpheme.pos and _is_a_name(phrase, index):
            yield phrase.span(index)
    yield from _find_introductions(phrase)
    if title := _PET_NAME.search(text):
        yield from _pet_name(phrase, title)


PERSONAL = Rule(
    id="personal",
    level="warning",
    title=Message("A name or contact details", "個人名・連絡先"),
    message=Message(
        "Please leave out names and contact details, and describe what you see, as in 黒い服の男性.",
        "名前や連絡先は書かず、「黒い服の男性」のように見た目で書いてください。",
    ),
    find=_find,
    allowed=word_list("サンタ ミシン クマさん ゾウさん"),
    good=(("person", "おばあちゃん"), ("place", "森の中")),
    bad=(("person", "田中さん"), ("action", "090-1234-5678に電話している")),
)
