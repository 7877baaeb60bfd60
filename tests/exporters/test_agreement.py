import pytest

from exporters.agreement import measure_agreement
from exporters.release import ClipRecord
from pipeline.text.template import Phrases


def clip(name, *places):
    return ClipRecord(name, [Phrases(place, "人", "寝ている") for place in places], [""] * len(places))


def test_it_averages_pairs_within_clips_and_compares_other_clips():
    clips, slots = measure_agreement(
        [clip("a", "台所", "台所", "台所の中"), clip("b", "庭", "庭"), clip("c", "海")]
    )
    assert clips == 2
    assert slots["place"] == pytest.approx(((1 / 3 + 1) / 2, ((1 + 2 / 3 + 2 / 3) / 3 + 1) / 2, 0))
    assert slots["person"] == (1, 1, 1)


def test_single_captions_have_no_agreement():
    assert measure_agreement([clip("a", "台所")]) == (0, {})
