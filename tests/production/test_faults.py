"""The short version of `python -m benchmarks.faults`."""

import pytest

from benchmarks import faults


@pytest.mark.parametrize(("run", "kills"), [(faults.production, 5), (faults.embedded, 3)])
def test_kills_lose_nothing(run, kills):
    outcome = run(kills)
    assert outcome.is_sound, outcome
    assert outcome.failed_attempts and outcome.acknowledged >= kills * faults.WORKERS // 5
