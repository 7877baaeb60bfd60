import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.normalise import normalise, normalise_phrases
from pipeline.text.template import Phrases


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Ｔシャツの２人", "Tシャツの2人"),
        ("ﾘﾋﾞﾝｸﾞ", "リビング"),
        ("　本を 読んでいる。\n", "本を読んでいる"),
        ("Nintendo  Switch で遊ぶ", "Nintendo Switchで遊ぶ"),
        ("か\u3099っき", "がっき"),
        ("\ufeff部\u200b屋\0", "部屋"),
        ("2～3人", "2〜3人"),
        ("①の6㎡の部屋", "①の6㎡の部屋"),
        ("座る。立つ。", "座る。立つ"),
        (" 。 ", ""),
    ],
)
def test_only_harmless_things_change(typed, expected):
    assert normalise(typed) == expected


@given(st.text() | st.text(st.sampled_from("ae1 　。.．かｶﾞ\u3099\u0301\u200b~～\u212a\ud800\0￣")))
def test_normalising_twice_changes_nothing(typed):
    once = normalise(typed)
    assert normalise(once) == once
    assert once.encode().decode() == once


def test_each_phrase_of_a_caption_is_normalised():
    assert normalise_phrases(Phrases(" 部屋", "２人", "いる。")) == Phrases("部屋", "2人", "いる")
