import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from baselines.scoring.metrics import corpus_scores, item_statistics
from baselines.scoring.ngrams import sort_pairs
from baselines.scoring.scorer import TEXTS_WORTH_A_PROCESS, Scorer
from benchmarks.baselines.coco_scores import coco_scores
from pipeline.text.tokenise import tokenizer

sentences = st.lists(st.sampled_from(["で", "が", "人", "屋外", "a", "𠮷"]), max_size=9).map(" ".join)
items = st.lists(st.tuples(sentences, st.lists(sentences, min_size=1, max_size=5)), min_size=1, max_size=6)


def assert_equal_to_pycocoevalcap(hypotheses, references):
    ours = corpus_scores(item_statistics(hypotheses, references))
    for metric, theirs in coco_scores(hypotheses, references).items():
        assert ours[metric] == pytest.approx(theirs, abs=1e-9), metric


@settings(max_examples=300)
@given(items)
def test_generated_cases_score_as_in_pycocoevalcap(cases):
    hypotheses, references = zip(*cases, strict=True)
    assume(any(map(any, references)))  # pycocoevalcap fails when there is no word at all
    assert_equal_to_pycocoevalcap(hypotheses, references)


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["unidic", "char"])
def test_real_captions_score_as_in_pycocoevalcap(real_data, name):
    split = tokenizer(name).split
    lines = (real_data / "japanese/references.jsonl").read_bytes().splitlines()
    captions = [[" ".join(split(text)) for text in json.loads(line)["captions"]] for line in lines]
    assert_equal_to_pycocoevalcap([texts[0] for texts in captions], [texts[1:] for texts in captions])


def test_a_vocabulary_too_large_for_unicode_is_scored():
    endless = " ".join(map(str, range(1_120_000)))
    scores = corpus_scores(item_statistics(["x", "a b c d"], [[endless], ["a b c d"]]))
    assert (scores["rouge_l"], scores["exact_match"], scores["cider"]) == pytest.approx((0.5, 0.5, 5))


def test_keys_too_large_to_pack_are_still_sorted():
    keys, positions = sort_pairs(np.array([2**62, 5, 2**62, 2**61]), np.array([3, 2, 1, 0]))
    assert (keys.tolist(), positions.tolist()) == ([5, 2**61, 2**62, 2**62], [2, 0, 1, 3])


def test_exact_match_rewards_a_one_word_answer_that_bleu_does_not():
    scores = corpus_scores(item_statistics(["屋外", "部屋"], [["屋外"], ["部屋"]]))
    assert scores["exact_match"] == 1
    assert scores["bleu4"] < 0.001
    assert scores["cider"] == pytest.approx(2.5)


def test_texts_split_in_several_processes_stay_with_their_items():
    numbers = range(TEXTS_WORTH_A_PROCESS + 1)
    hypotheses, references = (
        [f"{n}人" for n in numbers],
        [[f"{n}{'人' if n % 3 else '匹'}。"] for n in numbers],
    )
    spaced = item_statistics([" ".join(h) for h in hypotheses], [[" ".join(r[:-1])] for (r,) in references])
    assert np.array_equal(Scorer("char").statistics(hypotheses, references), spaced)
