import pytest

from annotation.models import Clip
from annotation.services.clips import NewClip, add_clips
from tests.support.lab import Lab, run_jobs


@pytest.fixture
def lab(db):
    lab = Lab(clips=0)
    names = ["drinking/a001-0000C", "eating/a002-0001C", "猫 01", "c1", "eating/uncaptioned"]
    add_clips(lab.campaign, [NewClip(name) for name in names])
    lab.clips = [Clip.objects.get(name=name) for name in names]
    lab.imported(
        [
            (0, ("台所", "赤い服の女性", "水を飲んでいる"), ""),
            (1, ("台所", "Tシャツの男性", "パンを食べている"), ""),
            (2, ("居間", "赤い服の男性", "座っている"), ""),
            (3, ("庭", "子供", "走っている"), ""),
        ]
    )
    run_jobs()
    return lab


def test_every_word_must_be_in_the_sentence_or_the_clips_name(lab, reviewer):
    expected_indices = {
        "台所 女性": [0],
        "男性　赤い": [2],
        " 飲ん  台所 　服": [0],
        "台所 子供": [],
        "drinking/a001-0000C": [0],
        "a002-0001c.mp4": [1],
        "ａ００１": [0],
        "ing/ 男性": [1],
        "猫 01": [2],
        "c1": [3],
        "T": [1],
    }
    for text, indices in expected_indices.items():
        results = reviewer.client.get("/api/v1/campaigns/default/captions", {"q": text}).json()["results"]
        assert [each["clip"] for each in results] == [lab.clips[index].name for index in indices], text
        assert reviewer.get("admin:captions", q=text).context["page"].paginator.count == len(indices)


def test_the_clips_page_finds_a_clip_without_captions(reviewer):
    listed = reviewer.get("admin:browse", q="eating").context["clips"]
    assert [clip.name for clip, _ in listed] == ["eating/a002-0001C", "eating/uncaptioned"]


def test_japanese_pages_name_labels_in_japanese(lab, reviewer):
    Clip.objects.filter(name__startswith="eating").update(label="eating")
    Clip.objects.filter(name="eating/uncaptioned").update(label_ja="食べる")
    Clip.objects.filter(name="c1").update(label="running")
    for route in ("admin:review", "admin:captions", "admin:browse"):
        japanese = reviewer.client.get(lab.url(route), headers={"Accept-Language": "ja"}).text
        assert '<option value="eating">食べる</option><option value="running">running</option>' in japanese
        assert '<option value="eating">eating</option>' in reviewer.page(route)
