"""What the writer supposes, rather than sees."""

import re
from collections.abc import Iterator

from pipeline.checks.parsed import Parsed, Span, is_nominal
from pipeline.checks.rule import Message, Rule, word_list

_ADVERBS = word_list(
    "たぶん 多分 おそらく 恐らく おそらくは 恐らくは きっと どうやら もしかして もしかしたら もしかすると"
)
_HEDGE = re.compile(
    """
    (?<![白黒赤青緑茶紫黄色])(?<![しく]ろ|あ[かお]|ンジ)(?<!ピンク|グレー|ージュ)っぽ[いく]?  # not a colour
  | らし[いきく] | みたい | そう(?!にな) | (?<=[しなさ気])げ(?=[になだ]) | (?<![和洋欧北])風(?=の|な)
  | (?<=の)よう(?:な|(?=に[見み])) | よう(?:だ|です|$|にも?[見み思]) | ような(?!動[き作]|ポーズ|姿勢|格好|形)
  | かも | かな$ | (?<=の)か$ | (?:では|じゃ)ないか | はず(?=だ|です|の|$) | (?<=る)模様
  | (?<=[たるないの])(?:様子|感じ|雰囲気)(?=[でだの])
  | だろう | であろう | でしょう
  | と(?:思|おも|[見み]られ|考えられ|推[測定察]) | に[見み]え[るま] | 気が[すし]
    """,
    re.VERBOSE,
)
_QUESTION_WORDS = ("何", "誰", "何処", "幾", "人", "つ")


def _is_a_hedge(phrase: Parsed, match: re.Match[str]) -> bool:
    """そうじ, はずす and かわいらしい only contain one."""
    if match.start() not in phrase.starts[1:]:
        return False
    index = phrase.starts.index(match.start())
    if match[0] in ("そう", "風"):
        follows_a_word = phrase.morphemes[index - 1].kind != "助詞"
        return follows_a_word and phrase.morphemes[index].surface == match[0]
    return phrase.is_boundary(match.end()) or match[0].startswith(("と", "に", "よう", "気"))


def _find(phrase: Parsed) -> Iterator[Span]:
    for match in _HEDGE.finditer(phrase.text):
        if _is_a_hedge(phrase, match):
            yield match.span()
    if "か" in phrase.text:  # 台所か居間
        morphemes = phrase.morphemes
        for index, (one, word, other) in enumerate(
            zip(morphemes, morphemes[1:], morphemes[2:], strict=False)
        ):
            is_choice = (
                word.surface == "か" and word.kind == "助詞" and one.kind == "名詞" and is_nominal(other)
            )
            if is_choice and one.lemma not in _QUESTION_WORDS and one.surface[-1] > "ゖ":
                yield phrase.span(index, index + 2)


def _drop_the_hedge(phrase: Parsed, span: Span) -> str | None:
    is_adverb = phrase.text[span[0] : span[1]] in _ADVERBS
    return phrase.without(span).lstrip("、") if is_adverb else None


GUESS = Rule(
    id="guess",
    level="warning",
    title=Message("Guess", "推測"),
    message=Message(
        "This reads as a guess. Please write only what you can see: 笑っている rather than 楽しそう.",
        "推測の表現のようです。「楽しそう」なら「笑っている」のように、見えることだけを書いてください。",
    ),
    words=_ADVERBS
    + word_list("""
        ひょっとして ひょっとすると おぼしき 思しき 推定 可能性 に違いない にちがいない なんとなく 何となく
        不明 不詳 わからない 分からない 判らない 謎の もしくは あるいは または 楽しげ 悲しげ 寂しげ 嬉しげ
        満足げ 得意げ 不安げ 自慢げ 物憂げ つもり
    """),
    find=_find,
    fix=_drop_the_hedge,
    good=(("action", "笑っている"), ("action", "そうじをしている"), ("person", "白っぽい服の人")),
    bad=(
        ("place", "たぶん台所"),
        ("person", "母親らしき女性"),
        ("action", "楽しそうに踊っている"),
        ("action", "寝ているかもしれない"),
    ),
)
