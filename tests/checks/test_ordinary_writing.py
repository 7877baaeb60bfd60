import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.checks import check, check_phrase
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import Phrases

# Shigeto et al., LREC 2020.
FIGURE_1 = [
    ("街中", "青い洋服の男の子", "写真を撮っている"),
    ("屋外", "青い服を着た男性", "写真を撮っている"),
    ("黒い柱のある道路", "水色の服を着た少年", "怪物のコスプレをした人と写真を撮ってもらっている"),
    ("車と黒い柱のある屋外", "金色の仮装をした男性", "立って子供を抱えている"),
    ("石造りの建物のある歩道", "羽のついている金の衣装を着た人", "子供と一緒に写真を撮っている"),
]
MISREAD_BY_THE_TAGGER = {
    "place": "わしつ おふろば おくじょう 机のした ドアのちかく 雪の積もったろうか 舞台そで 通り",
    "person": "だんせい せいと はは さんにん 白いじょし 男性2にん ふで",
    "action": "くつをはく 手であらう ゆっくりしめる のぼる たった ググる でかける は磨きをしている",
}


@pytest.mark.parametrize("caption", FIGURE_1)
def test_the_papers_figure_gets_no_finding(caption):
    assert check(Phrases(*caption)) == []


@pytest.mark.parametrize("slot", MISREAD_BY_THE_TAGGER)
def test_words_that_the_tagger_misreads_are_not_blocked(slot):
    for phrase in MISREAD_BY_THE_TAGGER[slot].split():
        assert [finding for finding in check_phrase(slot, phrase) if finding.level == "error"] == [], phrase


@given(st.from_regex(r"[1-9][0-9]{0,7}|[A-Z]{1,3}|[a-f]{1,4}[-_]?[1-9][0-9a-f]{0,5}", fullmatch=True))
def test_a_number_or_an_id_inside_a_phrase_is_ordinary(label):
    assert check(Phrases(f"部屋{label}", f"男性{label}", f"本を{label}冊読んでいる")) == []


@pytest.mark.real_data
@pytest.mark.parametrize("folder", ["home", "gestures"])
def test_the_captions_of_the_real_clips_get_no_finding(real_data, folder):
    with (real_data / folder / "captions.csv").open(encoding="utf-8", newline="") as file:
        captions = [Phrases(row["place"], row["person"], row["action"]) for row in csv.DictReader(file)]
    assert len(captions) > 100
    assert [caption for caption in captions if check(normalise_phrases(caption))] == []
