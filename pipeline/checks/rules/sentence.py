"""A whole sentence, or several, in a field that takes one phrase."""

import re
from collections.abc import Iterator

from pipeline.checks.nouns import leading_site, names_a_person
from pipeline.checks.parsed import Parsed, Span, can_end_a_clause, is_hiragana, is_nominal, is_verb
from pipeline.checks.rule import Message, Rule, matches

_find_by_characters = matches(r"""
    (?:。|(?<=[ぁ-ヶ一-鿿])[.!?]+)(?=[ぁ-ヶ一-鿿A-Za-z0-9])(?![^「]*」)
  | (?<=[るた])、?(?:そして|それから|しかし)
  | (?:(?<=[いてし])ます|ました|(?<=[一-鿿ァ-ー])です)(?=、?[一-鿿ァ-ヶ])
  | ^(?:ここ|そこ|これ|それ|場所|人物)は(?=、|[一-鿿ァ-ヶ])
""")
_SUBJECT_MARK = re.compile("[がは]")
# One of the people whom PERSON names: 1人がもう1人を支えている.
_ONE_OF_THEM = re.compile(r"(?:[\d一二三]人|ひとり|もう.人の.{1,3})$")


def _inner_clause_end(phrase: Parsed, subject: int) -> int | None:
    """The word after the subject's own clause, if it has one: the の of 子供が遊ぶのを見ている."""
    morphemes = phrase.morphemes
    has_predicate = has_object = False
    for index in range(subject + 1, len(morphemes) - 1):
        morpheme, following = morphemes[index], morphemes[index + 1]
        has_object |= morpheme.surface == "を"
        has_predicate |= is_verb(morpheme) or morpheme.lemma in ("好き", "嫌い", "多い", "少ない", "大好き")
        ends_clause = can_end_a_clause(morpheme) or morpheme.form.startswith("仮定形")
        if has_predicate and ends_clause and following.kind != "助動詞":
            # In 男性が帽子をかぶった女性と話す, it is the woman who wears the hat.
            if not (has_object and names_a_person(phrase, index + 1)):
                return index + 1
            has_predicate = has_object = False
    return None


def _has_no_predicate(phrase: Parsed, subject: int) -> bool:
    """部屋で男性が読書 and 彼は医者, unlike 髪が茶色の女性."""
    rest = phrase.morphemes[subject + 1 :]
    is_statement = phrase.morphemes[subject].surface == "は" or "サ変可能" in rest[-1].pos
    return is_statement and all(is_nominal(morpheme) or morpheme.surface == "を" for morpheme in rest)


def _is_the_whole_template(phrase: Parsed, subject: int, clause_end: int) -> bool:
    """男性が床にある箱を持つ could have an inner subject, but not with 部屋で before it."""
    after_clause = phrase.morphemes[clause_end]
    is_watched = after_clause.kind != "名詞" or after_clause.surface in (
        "様子",
        "姿",
        "ところ",
        "間",
        "横",
        "前",
    )
    return not is_watched and not is_verb(phrase.morphemes[subject + 1]) and leading_site(phrase) is not None


def _is_the_main_subject(phrase: Parsed, mark: int) -> bool:
    if phrase.slot != "action":
        neighbours = phrase.morphemes[mark - 1].surface, phrase.morphemes[mark + 1].surface
        return not any(map(is_hiragana, neighbours)) and _has_no_predicate(phrase, mark)
    if not names_a_person(phrase, mark - 1) or _ONE_OF_THEM.search(phrase.upto(mark - 1)):
        return False
    clause_end = _inner_clause_end(phrase, mark)
    return clause_end is None or _is_the_whole_template(phrase, mark, clause_end)


def _second_predicate(phrase: Parsed) -> Iterator[Span]:
    """座っている立ち上がる, which is what normalising leaves of two sentences parted by a space."""
    morphemes = phrase.morphemes
    for index in range(2, len(morphemes)):
        follows_a_verb = is_verb(morphemes[index]) and phrase.upto(index - 1).endswith(("ている", "でいる"))
        if follows_a_verb and not any(map(is_nominal, morphemes[index:])):
            yield phrase.span(index, -1)


def _find(phrase: Parsed) -> Iterator[Span]:
    yield from _find_by_characters(phrase)
    if phrase.slot == "action" and "いる" in phrase.text[:-2]:
        yield from _second_predicate(phrase)
    if _SUBJECT_MARK.search(phrase.text):
        for index, mark in enumerate(phrase.morphemes[1:-1], 1):
            if mark.surface in ("が", "は") and mark.kind == "助詞" and _is_the_main_subject(phrase, index):
                yield phrase.span(0, index)


def _drop_the_subject(phrase: Parsed, span: Span) -> str | None:
    is_subject = span[0] == 0 and phrase.slot == "action"
    return phrase.without(span).lstrip("、") if is_subject else None


SENTENCE = Rule(
    id="sentence",
    level="error",
    title=Message("A whole sentence", "文になっている"),
    message=Message(
        "Please answer only this field's question, in one phrase. Where, who and what each have a field.",
        "この欄の質問への答えだけを、1つの言葉のまとまりで書いてください。"
        "場所・人物・動作は、それぞれの欄に分けます。",
    ),
    find=_find,
    fix=_drop_the_subject,
    good=(
        ("action", "子供が遊ぶのを見ている"),
        ("action", "座って本を読んでいる"),
        ("place", "人が多い通り"),
    ),
    bad=(("action", "部屋で男性が本を読んでいる"), ("action", "座っている。本を読んでいる")),
)
