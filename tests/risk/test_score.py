from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.risk import LOW_RISK, REASONS, REPEAT_WINDOW, Evidence, WordWeights, assess, count_repeats
from pipeline.text.template import Phrases

CLIP = [
    Phrases("台所", "若い女性", "皿を洗っている"),
    Phrases("白い台所", "エプロンの女性", "食器を洗っている"),
    Phrases("台所", "女性", "スポンジでお皿を洗う"),
    Phrases("台所の流し", "髪の長い女性", "皿をすすいでいる"),
]
GOOD = Evidence(Phrases("台所", "女性", "皿を洗っている"), seconds=20, clip_seconds=5, reviewed=50, faulted=1)
WEIGHTS = WordWeights.fit(CLIP)


def risk_of(evidence):
    return assess([*map(Evidence, CLIP), evidence], WEIGHTS)[-1]


def test_captions_that_agree_are_low_risk_even_with_weights_from_a_handful():
    risks = assess([*map(Evidence, CLIP), GOOD], WEIGHTS)
    assert [(risk.score < LOW_RISK, risk.reasons) for risk in risks] == [(True, ())] * 5


@pytest.mark.parametrize(
    ("reason", "change"),
    [
        ("errors", {"errors": 1}),
        ("warnings", {"warnings": 1}),
        ("disagreement", {"phrases": Phrases("公園", "少年", "ボールを蹴っている")}),
        ("disagreement", {"phrases": Phrases("屋内", "人", "ギターを弾いている")}),
        ("repeats", {"repeats": 2}),
        ("fast", {"seconds": 4.9}),
        ("record", {"faulted": 25}),
    ],
)
def test_each_sign_lifts_a_caption_out_of_the_low_risk_remainder(reason, change):
    risk = risk_of(replace(GOOD, **change))
    assert risk.score >= LOW_RISK
    assert risk.reasons[0] == reason


def test_a_wrong_action_shows_though_place_and_person_agree():
    assert risk_of(Evidence(Phrases("台所", "女性", "ギターを弾いている"))).reasons == ("disagreement",)


def test_a_fallback_counts_only_where_the_others_were_specific():
    vague = Evidence(Phrases("部屋", "人", "皿を洗っている"))
    assert risk_of(vague).reasons == ("fallback",)
    assert [risk.score for risk in assess([vague] * 5, WEIGHTS)] == pytest.approx([0] * 5)


def test_reasons_come_strongest_first():
    assert risk_of(replace(GOOD, warnings=1, errors=1, repeats=1)).reasons == (
        "errors",
        "warnings",
        "repeats",
    )


def test_one_early_correction_does_not_mark_a_worker():
    assert risk_of(replace(GOOD, reviewed=1, faulted=1)).score < LOW_RISK


def test_a_caption_with_nothing_to_compare_has_no_disagreement():
    unfitted = WordWeights.fit([])
    assert assess([], unfitted) == []
    assert assess([GOOD], unfitted)[0].disagreement == 0


def test_the_odd_one_among_thousands_on_a_clip_is_found():
    crowd = [Evidence(Phrases("台所", "女性", f"皿を{number}枚洗っている")) for number in range(3000)]
    risks = assess([*crowd, Evidence(Phrases("公園", "少年", "走っている"))], WEIGHTS)
    assert risks[-1].score > max(risk.score for risk in risks[:-1])


phrases = st.text(max_size=8) | st.sampled_from(["部屋", "人", "いる", "皿を洗う", "。"])
counts = st.integers(0, 500)
times = st.none() | st.floats(0, 1e6)


@given(
    st.lists(
        st.builds(
            Evidence,
            st.builds(Phrases, phrases, phrases, phrases),
            counts,
            counts,
            times,
            times,
            counts,
            counts,
            counts,
        ),
        max_size=5,
    )
)
def test_scores_stay_in_range_and_ignore_order(clip):
    risks = assess(clip, WEIGHTS)
    for risk in risks:
        assert 0 <= risk.score <= 1
        assert 0 <= risk.disagreement <= 1
        assert set(risk.reasons) <= set(REASONS)
    backwards = assess(clip[::-1], WEIGHTS)[::-1]
    assert [risk.score for risk in backwards] == pytest.approx([risk.score for risk in risks])


def test_repeats_are_counted_within_the_window():
    same, others = CLIP[0], [Phrases("部屋", "人", f"{number}歩進む") for number in range(REPEAT_WINDOW)]
    assert count_repeats([same, same, CLIP[1], same]) == [0, 1, 0, 2]
    assert count_repeats([same, *others[1:], same])[-1] == 1
    assert count_repeats([same, *others, same])[-1] == 0
