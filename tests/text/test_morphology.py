from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.refusal import Refusal
from pipeline.text.morphology import MAX_TEXT_LENGTH, analyse, words


def test_morphemes_outlive_the_taggers_next_call():
    first = analyse("本を読んで")
    analyse("まったく別の文です")
    assert [(word.surface, word.kind, word.base) for word in first] == [
        ("本", "名詞", "本"),
        ("を", "助詞", "を"),
        ("読ん", "動詞", "読む"),
        ("で", "助詞", "で"),
    ]


def test_a_word_that_the_dictionary_lacks_is_its_own_lemma():
    [word] = analyse("xyzzy")
    assert (word.lemma, word.reading) == ("xyzzy", "")


def test_nothing_is_lost_after_a_nul():
    assert words("本\0机") == [word.surface for word in analyse("本\0机")] == ["本", "机"]


def test_threads_do_not_share_a_tagger():
    texts = [f"{number}人の男性が{number}冊の本を読んでいる" for number in range(400)]
    with ThreadPoolExecutor(8) as pool:
        assert ["".join(word.surface for word in parsed) for parsed in pool.map(analyse, texts)] == texts


@pytest.mark.parametrize("function", [words, analyse])
def test_text_that_would_overflow_the_tagger_is_refused(function):
    assert function("ゎ゜" * (MAX_TEXT_LENGTH // 2))
    with pytest.raises(Refusal, match="1,000,000 characters, over the limit"):
        function("男性" * 500_000)
