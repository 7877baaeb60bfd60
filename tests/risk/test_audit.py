import random
from collections import Counter
from functools import cache

import pytest
from scipy.stats import binomtest, hypergeom

from pipeline.audit import draw_sample, upper_bound


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.99])
@pytest.mark.parametrize(
    ("errors", "size"), [(0, 1), (1, 1), (0, 59), (1, 100), (7, 300), (299, 300), (40, 5000)]
)
def test_the_bound_is_scipys_exact_one_sided_bound(errors, size, confidence):
    expected = binomtest(errors, size, alternative="less").proportion_ci(confidence, method="exact").high
    assert upper_bound(errors, size, confidence) == pytest.approx(expected, abs=1e-9)


def test_reading_nothing_rules_out_nothing():
    assert upper_bound(0, 0) == 1


@pytest.mark.parametrize("arguments", [(-1, 5), (6, 5), (1, 5, 95)])
def test_impossible_counts_are_refused(arguments):
    with pytest.raises(ValueError):
        upper_bound(*arguments)


def test_a_sample_is_uniform_and_without_repeats():
    rng = random.Random(0)
    samples = [draw_sample(range(100, 120), 5, rng) for _ in range(4000)]
    assert {len(set(sample)) for sample in samples} == {5}
    draws = Counter(caption for sample in samples for caption in sample)
    assert all(900 < draws[caption] < 1100 for caption in range(100, 120))
    assert sorted(draw_sample([3, 1, 2], 10, rng)) == [1, 2, 3]


@pytest.mark.parametrize(("bad", "size"), [(20, 200), (60, 100), (100, 100), (200, 59), (600, 50)])
def test_simulated_audits_cover_the_true_rate(bad, size):
    """The bad captions lie together, as one careless worker's would."""
    rng, bound = random.Random(bad), cache(upper_bound)
    errors = [sum(caption < bad for caption in draw_sample(range(2000), size, rng)) for _ in range(4000)]
    assert sum(bound(found, size) >= bad / 2000 for found in errors) >= 0.95 * len(errors)


@pytest.mark.parametrize(("population", "size"), [(150, 100), (2000, 59), (2000, 300)])
def test_exact_coverage_holds_at_every_error_rate_though_the_draw_is_without_replacement(population, size):
    bounds = [upper_bound(errors, size) for errors in range(size + 1)]
    every_count = range(population + 1)
    too_low = [sum(bound < bad / population for bound in bounds) for bad in every_count]
    assert max(hypergeom.cdf([count - 1 for count in too_low], population, every_count, size)) <= 0.05
