"""ACTION ends in a finished verb, since it ends the sentence."""

import re
from collections.abc import Iterator, Sequence

from pipeline.checks.parsed import Parsed, Span, can_end_a_clause, is_hiragana, is_verb
from pipeline.checks.rule import Message, Rule
from pipeline.text.morphology import Morpheme, analyse

_COPULA = "(?:だ|です|である|だった|でした)"
# A verb wrapped in one of these is still a verb phrase. The rules on guesses and style speak of them.
ROUNDABOUT_ENDING = f"(?:ところ|所|瞬間|最中|途中|様子|場面|状態|まま|の|ん){_COPULA}$"
_HEDGE = re.compile(
    f"(?:そうな)?{ROUNDABOUT_ENDING}|(?:の|ん)?(?:"
    f"(?:よう|みたい|そう|はず|らしい|っぽい|模様){_COPULA}?|だろうか?|であろう|でしょうか?|かな|"
    "かも(?:(?:しれ|知れ)(?:ない|ません))?|に(?:違い|ちがい)(?:ない|ありません)|(?<=の)か|(?:では|じゃ)ない(?:か|だろうか)"
    ")$"
)
_SURELY_A_VERB = re.compile("(?:[てで]い(?:る|た|ない|ます|ました)|[てで]る|する|[^の]した)$")
_VERB_ENDINGS = tuple("うくぐすつぬぶむるただ")
_NOT_A_VERB = re.compile(
    "(?:つつ|ちゅう|たいそう|ありがとう|おはよう|ようす|すがた|です|でした|である|[だか]った|[^いん]だ|[しきべ]よう)$"
)
_IN_PROGRESS = re.compile(f"(?:の?最中|中)?{_COPULA}?$")


def ends_in_a_verb(morphemes: Sequence[Morpheme]) -> bool:
    """A verb and any auxiliaries, in a form that can end a sentence."""
    if not morphemes or not can_end_a_clause(morphemes[-1]) or morphemes[-1].surface == "ず":
        return False
    index = len(morphemes) - 1
    while index and (morphemes[index].kind == "助動詞" or morphemes[index].lemma in ("無い", "て")):
        index -= 1
    is_copula = index > 0 and morphemes[index].lemma == "有る" and morphemes[index - 1].lemma == "だ"
    return is_verb(morphemes[index]) and not is_copula


def hedge_start(phrase: Parsed) -> int | None:
    """Where らしい, ところだ or the like begins, if the phrase ends in one that follows a verb."""
    hedge = _HEDGE.search(phrase.upto(-1))
    if not hedge or hedge.start() not in phrase.starts[1:]:
        return None
    before = phrase.morphemes[: phrase.starts.index(hedge.start())]
    is_about_to = hedge[0].startswith("そう") and is_verb(before[-1])  # 倒れそうだ
    return hedge.start() if is_about_to or ends_in_a_verb(before) else None


def _may_be_a_misread_verb(phrase: Parsed) -> bool:
    """The tagger takes short verbs in kana for nouns (靴をはく), and does not know new ones (ググる)."""
    text, last = phrase.upto(-1), phrase.morphemes[-1]
    if _NOT_A_VERB.search(text):
        return False
    if _SURELY_A_VERB.search(text):
        return True
    if not text.endswith(_VERB_ENDINGS) or not is_hiragana(last.surface) or "助動詞語幹" in last.pos:
        return False
    if last.lemma in ("だ", "た") and len(phrase.morphemes) > 1:
        return phrase.morphemes[-2].kind != "形状詞" and is_hiragana(text[-2:])
    is_long_noun = "普通名詞" in last.pos and bool(last.reading) and len(last.surface) > 2
    return not is_long_noun or text.endswith(("る", "を" + last.surface))


def _find(phrase: Parsed) -> Iterator[Span]:
    if not phrase.morphemes or ends_in_a_verb(phrase.morphemes):
        return
    if hedge_start(phrase) is None and not _may_be_a_misread_verb(phrase):
        yield phrase.span(-1)


def _finish_the_verb(phrase: Parsed, _span: Span) -> str | None:
    if phrase.morphemes[-1].lemma == "て":
        return re.sub("(?<=[てで])(?:いて)?$", "いる", phrase.upto(-1), count=1)
    stem = Parsed("action", _IN_PROGRESS.sub("", phrase.upto(-1), count=1))
    if not stem.morphemes:
        return None
    verb = re.sub("(?:ところ|様子|場面|動作|こと)$", "", stem.text)
    if ends_in_a_verb(analyse(verb)):
        return verb
    if "サ変可能" in stem.morphemes[-1].pos:
        return stem.text + ("している" if "を" in stem.text else "をしている")
    return None


VERB_PHRASE = Rule(
    id="verb-phrase",
    level="error",
    slots=("action",),
    title=Message("Not a verb phrase", "動詞で終わっていない"),
    message=Message(
        "Please end with a verb, as in 本を読んでいる or 立ち上がる.",
        "「本を読んでいる」「立ち上がる」のように、動詞で言い切る形にしてください。",
    ),
    find=_find,
    fix=_finish_the_verb,
    good=(("action", "踊ってる"), ("action", "頭をなでられた"), ("action", "いる")),
    bad=(("action", "読書"), ("action", "読書中"), ("action", "本を読む男性"), ("action", "本を読んで")),
)
