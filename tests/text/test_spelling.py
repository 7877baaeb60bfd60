import pytest

from pipeline.spelling import Spelling, spelling_variants


def groups(*phrases):
    return [{spelling.text for spelling in group} for group in spelling_variants(dict.fromkeys(phrases, 1))]


def test_spellings_are_counted_by_caption_and_come_commonest_first():
    counts = {
        "白いTシャツの男性": 5,
        "Tシャツの子供": 4,
        "ティーシャツの人": 2,
        "子ども": 30,
        "こどもとこども": 1,
    }
    assert spelling_variants(counts) == [
        (Spelling("子ども", 30), Spelling("子供", 4), Spelling("こども", 1)),
        (Spelling("Tシャツ", 9), Spelling("ティーシャツ", 2)),
    ]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["ソファの上", "青いソファー"], {"ソファ", "ソファー"}),
        (["眼鏡の人", "メガネの人", "めがねの人"], {"眼鏡", "メガネ", "めがね"}),
        (["煙草を吸う", "タバコを吸う", "たばこを吸う"], {"煙草", "タバコ", "たばこ"}),
        (["歯を磨いている", "靴をみがいている"], {"磨いて", "みがいて"}),
        (["男性たち", "男性達"], {"男性たち", "男性達"}),
        (["おじいさん", "お爺さん"], {"おじいさん", "お爺さん"}),
        (["2人の男性", "二人の男性", "男性ふたり", "12人の男性"], {"2人", "二人", "ふたり"}),
    ],
)
def test_one_word_in_several_spellings(phrases, expected):
    assert groups(*phrases) == [expected]


@pytest.mark.parametrize(
    "phrases",
    [
        ["本を読む", "本を読んだ", "本を読んでいる", "本を読める"],
        ["写真を撮っている", "皿を取っている"],
        ["写真を撮っている", "皿を取っている", "ボールをとっている"],
        ["橋の上", "はしを持つ"],
        ["髪を切る", "紙を切る"],
        ["シーツを敷く", "シートを敷く"],
        ["ビルの前", "ビールの前"],
        [],
    ],
)
def test_inflections_and_different_words_are_not_variants(phrases):
    assert groups(*phrases) == []
