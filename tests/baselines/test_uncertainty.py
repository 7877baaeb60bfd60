import numpy as np
import pytest
from scipy import stats

from baselines.scoring.metrics import corpus_scores, item_statistics
from baselines.scoring.scorer import Scorer
from baselines.scoring.uncertainty import intervals, paired_test
from baselines.yardsticks import human_statistics
from benchmarks.baselines.coco_scores import coco_scores


def answers(right):
    """Statistics of a system that is exactly right on some items and wholly wrong on the others."""
    references = [[f"w{item} a b c d"] for item in range(len(right))]
    return item_statistics(
        [r[0] if ok else "no" for r, ok in zip(references, right, strict=True)], references
    )


def own_sources(count):
    return [str(item) for item in range(count)]


def test_the_interval_of_a_share_is_the_binomial_one():
    interval = intervals(answers([True] * 120 + [False] * 280), own_sources(400))["exact_match"]
    assert interval == pytest.approx(np.array(stats.binom.interval(0.95, 400, 0.3)) / 400, abs=0.01)


def test_clips_from_one_source_count_once():
    right = [True] * 12 + [False] * 28
    once = intervals(answers(right), own_sources(40))["exact_match"]
    assert intervals(answers(right * 10), own_sources(40) * 10)["exact_match"] == pytest.approx(once)


def test_the_paired_test_agrees_with_the_sign_test():
    first = answers([True] * 14 + [False] * 6 + [True] * 80)
    second = answers([False] * 14 + [True] * 6 + [True] * 80)
    test = paired_test(first, second, own_sources(100))["exact_match"]
    assert test.difference == pytest.approx(0.08)
    assert test.p_value == pytest.approx(stats.binomtest(14, 20).pvalue, abs=0.03)
    assert test.interval == pytest.approx((-0.006, 0.166), abs=0.02)


def test_a_system_does_not_differ_from_itself():
    statistics = answers([True, False] * 10)
    for test in paired_test(statistics, statistics, own_sources(20)).values():
        assert (test.difference, test.interval, test.p_value) == (0, (0, 0), 1)


def test_people_are_scored_against_the_other_references():
    references = [["a b c", "a b d"], ["e f", "g"], ["h i j", "h i j"]]
    turns = [
        coco_scores([r[turn] for r in references], [[r[1 - turn]] for r in references]) for turn in (0, 1)
    ]
    scores = corpus_scores(human_statistics(references, Scorer("space")))
    for metric in ("rouge_l", "cider"):
        assert scores[metric] == pytest.approx(np.mean([turn[metric] for turn in turns]))


def test_every_clip_weighs_the_same_in_the_human_row():
    statistics = human_statistics([["a", "a", "a", "b"], ["c", "d"]], Scorer("space"))
    assert corpus_scores(statistics)["exact_match"] == pytest.approx((3 / 4 + 0) / 2)
