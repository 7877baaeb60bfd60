"""PLACE and PERSON end in a noun, since the template puts a particle after them."""

import re
from collections.abc import Iterator, Sequence

from pipeline.checks.parsed import Parsed, Span, can_end_a_clause, is_hiragana, is_nominal, is_verb
from pipeline.checks.rule import Message, Rule, word_list
from pipeline.text.morphology import Morpheme, analyse

# Particles that leave a noun a noun: 誰か, 5人ほど.
_NOUN_PARTICLES = ("か", "など", "ほど", "くらい", "ぐらい", "だけ", "のみ", "ずつ", "あたり")
_PREDICATE = re.compile(
    "(?:[てで](?:い[るたく]|くる|きた|ある|おく|みる)|[っいしん][てで]る|[でま]す|[でま]した|[がに][いあ]る"
    "|(?:では|じゃ|しれ|知れ)ない|[そよ]う[だな]|が多く|っぽい)$"
)
# Nouns that the tagger takes for something else: at the end of a phrase, and when they stand alone.
_MISREAD_ENDINGS = word_list(
    "近く ちかく 遠く とおく たくさん 沢山 大勢 のした きした にわ へや こや べらんだ"
)
_MISREAD_ALONE = word_list("はは ちち おっと どて おや あね いえ ばば いま そら もり")
_AFTER_A_NOUN = re.compile(
    "(?:[がでにをはのへともやねよかだな]|から|まで|より|にて|って|です|だった|だろう|でしょう|らしい|かも){1,4}"
)
_AFTER_A_PREDICATE = re.compile(
    "(?:ら?れ|さ?せ)?(?:[ただ][らり]?|[てで]る?|たい|な[いく]?|ず|ません|ながら|つつ|ば|う|に)?"
    "(?:[のん]?(?:だ|です|だろう|でしょう|かも|らしい|みたい)|の[でに]?|けど|から|[がしよねかとはも]){0,2}"
)
_COPULA = re.compile("(?:です|でした|である|だった|だ)$")


def is_tagged_as_noun(morphemes: Sequence[Morpheme]) -> bool:
    *before, last = morphemes
    if last.surface in _NOUN_PARTICLES:
        return bool(before) and is_nominal(before[-1])
    if last.kind == "接頭辞" or last.kind == "記号":  # 中 of 街中; A of 男性A
        return not is_hiragana(last.surface)
    return is_nominal(last) and "助動詞語幹" not in last.pos


def _kana_is_surely_no_noun(morphemes: Sequence[Morpheme], head: int) -> bool:
    """The tagger breaks nouns in kana into scraps (だん・せい, せい・と), so a scrap proves nothing."""
    word = morphemes[head]
    ending = "".join(morpheme.surface for morpheme in morphemes[head + 1 :])
    if is_nominal(word):
        is_whole_word = len(word.surface) > 2 or not is_hiragana(word.surface) or word.kind == "接尾辞"
        return is_whole_word and bool(_AFTER_A_NOUN.fullmatch(ending))
    if not is_hiragana(word.surface):
        return bool(_AFTER_A_PREDICATE.fullmatch(ending))  # but not the たろうか of 雪の積もったろうか
    if len(morphemes) == 1 and word.kind in ("連体詞", "接続詞", "副詞", "感動詞"):
        return word.surface not in _MISREAD_ALONE
    if is_verb(word):
        if head and morphemes[head - 1].surface[-1] > "ゖ" and word.lemma == "為る":  # 撮影された
            return True
        if ending == "ない":
            return word.form.startswith("未然形")
        has_object = any(morpheme.surface == "を" for morpheme in morphemes)
        is_finished = ending in ("て", "で", "た", "だ", "ながら") or (not ending and can_end_a_clause(word))
        return has_object or (is_finished and (len(word.base) > 2 or word.lemma in ("居る", "有る", "為る")))
    if word.kind in ("形容詞", "形状詞"):
        return len(word.surface) > 2 or word.lemma == "良い" or morphemes[head - 1].surface == "が"
    return word.kind == "副詞" and len(word.surface) > 3


def _head(phrase: Parsed) -> int:
    """The last word that is more than grammar."""
    head = len(phrase.morphemes) - 1
    while head and phrase.morphemes[head].kind in ("助詞", "助動詞"):
        head -= 1
    return head


def _may_be_a_misread_noun(phrase: Parsed) -> bool:
    text, morphemes = phrase.upto(-1), phrase.morphemes
    last = morphemes[-1]
    if _PREDICATE.search(text):
        return False
    if last.kind == "動詞" and last.form == "連用形-一般":  # 通り and 向かい are nouns too
        return len(morphemes) == 1 or morphemes[-2].surface not in ("を", "に", "が", "て")
    if text.endswith(_MISREAD_ENDINGS):
        return True
    head = _head(phrase)
    is_inflected = morphemes[head].kind in ("動詞", "形容詞") and head < len(morphemes) - 1
    if last.kind not in ("形状詞", "形容詞") and not is_inflected:
        # Before a particle, the tagger is readier to see a noun.
        noun = analyse(text + "を見る")[-3]
        if is_nominal(noun) and (len(noun.surface) > 1 or not is_hiragana(noun.surface)):
            return True
    return not _kana_is_surely_no_noun(morphemes, head)


def ends_in_a_noun(phrase: Parsed) -> bool:
    return bool(phrase.morphemes) and (is_tagged_as_noun(phrase.morphemes) or _may_be_a_misread_noun(phrase))


def _find(phrase: Parsed) -> Iterator[Span]:
    if phrase.morphemes and not ends_in_a_noun(phrase):
        yield phrase.span(_head(phrase), -1)


def _drop_the_copula(phrase: Parsed, _span: Span) -> str | None:
    noun = _COPULA.sub("", phrase.text)
    return noun if noun and is_tagged_as_noun(analyse(noun)) else None


NOUN_PHRASE = Rule(
    id="noun-phrase",
    level="error",
    slots=("place", "person"),
    title=Message("Not a noun phrase", "名詞で終わっていない"),
    message=Message(
        "Please end with a noun, as in 明るい部屋 or 座っている男性.",
        "「明るい部屋」「座っている男性」のように、名詞で終わる形にしてください。",
    ),
    find=_find,
    fix=_drop_the_copula,
    good=(("place", "ソファの上"), ("person", "男性たち"), ("person", "だんせい")),
    bad=(("place", "明るい"), ("person", "眼鏡をかけている"), ("person", "男性です")),
)
