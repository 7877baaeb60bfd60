"""Other ways to say 部屋, 屋内, 屋外 and 人, which would hide how often workers could not tell."""

from pipeline.checks.parsed import Parsed, Span
from pipeline.checks.rule import Message, Rule, word_list
from pipeline.text.template import FALLBACKS

_VARIANTS = {
    "部屋": word_list("""
        へや ヘヤ お部屋 おへや ルーム 一室 ある部屋 とある部屋 どこかの部屋 屋内の部屋 室内の部屋 部屋内
    """),
    "屋内": word_list("""
        室内 しつない おくない インドア 建物の中 建物内 建物の内部 屋内のどこか どこかの屋内 どこかの室内
        室内のどこか 屋内の場所 屋内空間 屋内の一室 建物の一室 建物のなか どこかの建物 室内空間
        部屋の中のどこか 家の中のどこか どこかの建物の中 中 なか 内 内部
    """),
    "屋外": word_list("""
        外 そと ソト お外 おそと 野外 戸外 室外 やがい おくがい アウトドア 外部 屋外のどこか 外のどこか
        どこかの屋外 どこかの外 屋外の場所 外の場所 建物の外 外側 屋外空間
    """),
    "人": word_list("""
        誰か だれか ダレカ 人物 人間 にんげん ひと ヒト ある人 ある人物 とある人 とある人物 何者か 者 方 人影
        誰かさん だれかさん 誰かしら 個人 どなたか 某人物
    """),
    None: word_list("""
        どこか 何処か どっか ある場所 とある場所 どこかの場所 某所 あるところ ここ そこ
    """),
}
_FALLBACK_OF = {variant: fallback for fallback, variants in _VARIANTS.items() for variant in variants}


def _use_the_fallback(phrase: Parsed, _span: Span) -> str | None:
    fallback = _FALLBACK_OF.get(phrase.text)
    return fallback if fallback in FALLBACKS[phrase.slot] else None


FALLBACK_VARIANT = Rule(
    id="fallback-variant",
    level="warning",
    slots=("place", "person"),
    title=Message("A variant of 部屋, 屋内, 屋外 or 人", "「部屋・屋内・屋外・人」の言い換え"),
    message=Message(
        "If you cannot tell more, write exactly 部屋, 屋内 or 屋外 for the place, and 人 for the person.",
        "詳しくわからないときは、場所は「部屋」「屋内」「屋外」、人物は「人」にそろえてください。",
    ),
    words=tuple(_FALLBACK_OF),
    whole_phrase=True,
    fix=_use_the_fallback,
    good=(("place", "屋内"), ("place", "室内プール"), ("person", "人")),
    bad=(("place", "室内"), ("place", "外"), ("person", "誰か")),
)
