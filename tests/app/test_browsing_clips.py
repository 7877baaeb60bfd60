from annotation.admin import browse
from annotation.services.clips import NewClip, add_clips
from tests.support.lab import GOOD, Lab

READING = ("図書館", "<b>男性</b>", "本を読んでいる")


def names(person, **query):
    return [clip.name for clip, _ in person.get("admin:browse", **query).context["clips"]]


def test_clips_are_found_by_label_worker_or_text(lab, reviewer):
    lab.imported([(0, GOOD, "aki"), (1, GOOD, "aki"), (1, READING, "ben")])
    Lab(slug="other").imported([(2, READING, "ben")])
    first, second, uncaptioned = (clip.name for clip in lab.clips)
    assert names(reviewer) == [second, first, uncaptioned]
    assert names(reviewer, label="walking") == [first, uncaptioned]
    assert names(reviewer, worker="aki") == [second, first]
    assert names(reviewer, worker="aki", label="walking") == [first]
    assert names(reviewer, q="図書館で") == [second]
    assert "No clips here." in reviewer.page("admin:browse", q="海")
    assert reviewer.get("admin:browse", worker="nobody").status_code == 400


def test_a_clip_shows_its_filmstrip_and_all_its_captions_as_text(lab, reviewer):
    lab.imported([(1, GOOD, "aki"), (1, READING, "ben")])
    page = reviewer.page("admin:browse", worker="ben")
    assert f"/clips/{lab.clips[1].pk}/filmstrip" in page
    assert "&lt;b&gt;男性" in page
    assert GOOD.action in page
    assert page.count('class="matching"') == 1


def test_pages_hold_each_clip_once(lab, reviewer):
    add_clips(lab.campaign, [NewClip(f"more-{number}") for number in range(20)])
    assert len({*names(reviewer), *names(reviewer, page=2)}) == 23


def test_a_search_says_when_it_is_cut_short(lab, reviewer, monkeypatch):
    lab.imported([(at, GOOD, "aki") for at in range(3)])
    assert "Narrow the search" not in reviewer.page("admin:browse", q="台所")
    monkeypatch.setattr(browse, "MOST_MATCHES", 2)
    assert "Narrow the search" in reviewer.page("admin:browse", q="台所")
