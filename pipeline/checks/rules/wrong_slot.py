"""An answer to one question in the field of another."""

import re
from collections.abc import Iterator

from pipeline.checks.nouns import leading_site, names_a_person, names_a_place
from pipeline.checks.parsed import Parsed, Span, is_hiragana, is_verb
from pipeline.checks.rule import Message, Rule, word_list

# UniDic lists these with the nouns that take する, but they are also people, places or occasions.
_NOT_ACTIVITIES = word_list("""
    監督 審判 コーチ 教授 通訳 司会 ガイド 受付 受け付け モデル アシスタント 担当 警備 集団 行列 一行 連れ
    会議 授業 試合 キャンプ ライブ 展示 建築 施設 設備 工事 交差 シャワー バック ベース カウンター センター
    スペース セット ロック リフト レジ ネット フロント マット ゴール スロープ カーブ ターン 位置 所在 一角
    改札 ダイニング パーキング シーリング 出店 教会 集会 宴会 講義
""")


_GENERIC_SUBJECT = re.compile("[^をに、]*?(?:男性|女性|の子|の人)[がは]")
_WATCHED = re.compile("(?:[るたぶむくうすつ]の|様子|姿|ところ)を|ように")
_ACTIVITY_ENDINGS = word_list("""
    様子 洗い 拭き 磨き 遊び ンがけ 機がけ 描き 読み 縫い物 編み物 洗い物 折り紙 伏せ トレ ニング ギング
    キング チング ヨガ ゲーム 体操 腹筋 踊り 昼寝 ストレッチ 朝食 昼食 夕食 ご飯 スポーツ 水泳 縄跳び 読書
    おしゃべり じゃんけん うがい あくび 着替え
""")


def _names_an_activity(phrase: Parsed) -> bool:
    *before, last = phrase.morphemes
    if names_a_place(phrase, -1) or phrase.text.endswith(_NOT_ACTIVITIES):
        return False
    if last.surface == "中" and before:
        return "サ変可能" in before[-1].pos
    return ("サ変可能" in last.pos and not is_hiragana(last.surface)) or phrase.text.endswith(
        _ACTIVITY_ENDINGS
    )


def _second_place(phrase: Parsed) -> Iterator[Span]:
    """台所で料理をしている. In 台所で働く女性, the place has a clause of its own."""
    site = leading_site(phrase)
    if site and not any(
        word.form.startswith("連体形") and word.kind != "形容詞" for word in phrase.morphemes[site:-1]
    ):
        yield phrase.span(0, site)


def _second_subject(phrase: Parsed) -> Iterator[Span]:
    """男性が床にある箱を持っている, which is too like 子供が床に落とした箱を拾う to be an error."""
    subject = _GENERIC_SUBJECT.match(phrase.text)
    if not subject or _WATCHED.search(phrase.text) or subject.end() not in phrase.starts:
        return
    if not is_verb(phrase.morphemes[phrase.starts.index(subject.end())]):
        yield subject.span()


def _find(phrase: Parsed) -> Iterator[Span]:
    if not phrase.morphemes:
        return
    if phrase.slot == "action":
        yield from _second_subject(phrase)
    elif phrase.slot == "place":
        if names_a_person(phrase, -1) or _names_an_activity(phrase):
            yield phrase.span(-1)
    elif not names_a_person(phrase, -1) and (names_a_place(phrase, -1) or _names_an_activity(phrase)):
        yield phrase.span(-1)
    if phrase.slot != "place" and "で" in phrase.text:
        yield from _second_place(phrase)


def _drop_the_place(phrase: Parsed, span: Span) -> str | None:
    return phrase.without(span) if phrase.text[: span[1]].endswith("で") else None


WRONG_SLOT = Rule(
    id="wrong-slot",
    level="warning",
    title=Message("In the wrong field", "欄が違う"),
    message=Message(
        "This may belong in another field. Please check that where, who and what are each in their own.",
        "別の欄に書く内容のようです。「どこで」「誰が」「何をしている」の欄を確かめてください。",
    ),
    find=_find,
    fix=_drop_the_place,
    good=(("place", "男性の隣"), ("person", "台所に立つ女性"), ("action", "ソファで寝ている")),
    bad=(("place", "若い女性"), ("person", "台所"), ("person", "読書"), ("action", "公園で遊んでいる")),
)
