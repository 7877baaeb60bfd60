import pytest

from benchmarks.checks.halves import half, model_written
from benchmarks.checks.rates import rates_on_cases, rates_on_peoples_rows


def test_the_halves_share_nothing_and_miss_nothing():
    assert sorted(half(range(101), "development") + half(range(101), "held-out")) == list(range(101))


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("form mistakes with an error", 0.98),
        ("guideline breaches with a finding", 0.9),
        ("guideline breaches with no error", 0.99),
        ("ordinary phrases with no error", 1),
        ("ordinary phrases with no finding", 0.97),
    ],
)
def test_the_rules_do_not_get_worse_on_the_model_written_cases(name, least):
    cases = [case for name in ("first", "second", "third", "fourth") for case in model_written(name)]
    rate = rates_on_cases(cases)[name]
    assert rate.share >= least, rate.wrong


@pytest.mark.real_data
def test_what_people_wrote_is_seldom_blocked_or_warned(real_data):
    rates = rates_on_peoples_rows(real_data, "held-out")
    assert rates["rows with no error"].share >= 0.99
    assert rates["phrases with no finding"].share >= 0.97
