import html
import random
import re

import pytest
from django.http import QueryDict

from annotation.models import Caption, Clip
from pipeline.readers.caption_plan import MAX_PHRASE
from tests.app.review_pages import Card, fetch_all_cards, fetch_cards, fetch_summary
from tests.support.lab import GOOD, Lab, run_jobs

READING = [(place, "男性", "本を読んでいる") for place in ("部屋", "居間", "白い部屋", "書斎")]


@pytest.fixture
def lab(db):
    """Six clips whose captions agree, but for an opinion on the fifth and a stray answer on the third."""
    lab = Lab(clips=6)
    rows = [(clip, phrases, "") for clip in range(6) for phrases in READING]
    odd = [
        (4, ("部屋", "かわいい男性", "本を読んでいる"), "fond"),
        (2, ("海岸", "子供", "Ｖサインで泳いでいる"), "lost"),
    ]
    lab.imported(rows + odd)
    run_jobs()
    return lab


def next_clips(reviewer, form=None, **query):
    numbers = [
        card["clip"] for card in reviewer.post("admin:review-next", form or {}, **query).json()["cards"]
    ]
    return [[clip.pk for clip in reviewer.lab.clips].index(number) for number in numbers]


def test_the_riskiest_clips_come_first_with_reasons(reviewer):
    assert set(next_clips(reviewer)) == {2, 4}
    card = reviewer.get("admin:review-card", reviewer.lab.clips[2].pk).json()["html"]
    assert "Differs from the clip" in card


def test_each_reviewer_gets_different_clips(lab):
    given = [next_clips(lab.person(f"r{number}", "reviewer")) for number in range(4)]
    assert sorted(clip for clips in given for clip in clips) == list(range(6))
    assert given[3] == []


def test_clips_that_are_held_or_passed_are_not_given_again(lab, reviewer):
    numbers = [clip.pk for clip in lab.clips]
    assert next_clips(reviewer, {"holding": numbers[:1], "passed": numbers[1:5]}) == [5]


@pytest.mark.parametrize(
    ("query", "clips", "count"),
    [
        ({"worker": "lost"}, {2}, 1),
        ({"rule": "opinion"}, {4}, 1),
        ({"rule": "any", "label": "walking"}, {4}, 1),
        ({"q": "泳"}, {2}, 1),
        ({"q": "ｖサ"}, {2}, 1),
        ({"q": "海岸で子供"}, {2}, 1),
        ({"q": "%"}, set(), 0),
        ({"label": "reading", "worker": "lost"}, set(), 0),
        ({"status": "approved"}, set(), 0),
    ],
)
def test_the_queue_the_list_and_the_api_filter_alike(reviewer, query, clips, count):
    assert set(next_clips(reviewer, **query)) == clips
    assert reviewer.get("admin:captions", **query).context["page"].paginator.count == count
    assert reviewer.client.get("/api/v1/campaigns/default/captions", query).json()["count"] == count


def test_the_list_pages_through_every_caption_and_keeps_its_filter(lab, reviewer):
    replies = [reviewer.get("admin:captions", page=number) for number in (1, 2)]
    pages = [reply.context["page"] for reply in replies]
    assert [page.paginator.count for page in pages] == [26, 26]
    assert [*pages[0], *pages[1]] == list(lab.captions())[::-1]
    assert '<option value="lost" selected>' in reviewer.get("admin:captions", worker="lost").text


def test_the_longest_caption_that_can_be_imported_is_found_whole(lab, reviewer):
    kanji = [chr(code) for code in range(0x20000, 0x21000)]  # four bytes each, and too varied to compress
    phrases = ["".join(random.Random(seed).choices(kanji, k=MAX_PHRASE)) for seed in range(3)]
    lab.imported([(0, phrases, "long")])
    run_jobs()
    reply = reviewer.client.get("/api/v1/campaigns/default/captions", {"q": phrases[0][:5]}).json()
    assert [each["sentence"] for each in reply["results"]] == ["{}で{}が{}".format(*phrases)]


def test_a_filter_that_names_nobody_is_refused(reviewer):
    assert reviewer.get("admin:captions", worker="worker__user__password").status_code == 400


def test_the_api_pages_through_every_status(lab, reviewer):
    reviewer.decide("reject", lab.captions()[0], reason="違う")
    seen, url = [], "/api/v1/campaigns/default/captions?page_size=10"
    while url:
        reply = reviewer.client.get(url).json()
        assert reply["count"] == 26
        seen, url = seen + reply["results"], reply["next"]
    assert [(each["id"], each["status"]) for each in seen] == [
        (each.pk, each.status) for each in lab.captions()
    ]


def test_haste_repeats_and_a_workers_record_raise_the_risk(db):
    lab = Lab(clips=8, slug="other")
    worker, reviewer = lab.person("worker"), lab.person("reviewer", "reviewer")
    *earlier, last = [worker.write(GOOD) for _ in range(8)]
    run_jobs()
    before = Caption.objects.get(pk=last.pk)
    assert set(before.reason_ids) == {"repeats", "fast"}
    for caption in earlier[:3]:
        reviewer.decide("reject", caption, reason="違う")
    run_jobs()
    after = Caption.objects.get(pk=last.pk)
    assert "record" in after.reason_ids
    assert after.risk > before.risk


def test_a_skipped_clip_returns_once_it_has_a_new_caption(lab, reviewer):
    skipped = fetch_all_cards(reviewer)
    assert len(skipped) == 6
    lab.imported([(3, GOOD, "late")])
    assert [card.clip_id for card in fetch_cards(reviewer, skipped)] == [lab.clips[3].pk]


def test_the_counts_follow_other_reviewers(lab, reviewer):
    other = lab.person("other", "reviewer")
    reviewer.write()
    first, second = fetch_cards(other, worker="lost") + fetch_cards(other, worker="fond")
    first.approve(other)
    summary = fetch_summary(reviewer)
    held_count = Caption.objects.filter(clip=second.clip_id).exclude(worker=reviewer.member).count()
    assert (summary["waiting"], summary["held"], summary["own"]) == (25, held_count, 1)


def test_enter_approves_only_captions_that_the_filter_matches_or_matched_before_a_correction(lab, reviewer):
    (card,) = fetch_cards(reviewer, rule="opinion")
    assert [phrases.person for phrases in card.open_phrases.values()] == ["かわいい男性"]
    assert card.html.count("Outside the filter") == 4
    reviewer.decide("correct", Caption.objects.get(worker__name="fond"), **GOOD._asdict())
    run_jobs()
    card = Card(reviewer.get("admin:review-card", card.clip_id, rule="opinion").json())
    assert list(card.open_phrases.values()) == [GOOD]


@pytest.mark.parametrize("query", [{"status": "rejected"}, {"worker": "lost"}], ids=str)
def test_review_these_opens_rejected_captions(lab, reviewer, query):
    caption = Caption.objects.get(worker__name="lost")
    reviewer.decide("reject", caption, reason="違う")
    link = re.search(r'href="[^"?]*\?([^"]*)">Review these', reviewer.page("admin:captions", **query))[1]
    (card,) = fetch_all_cards(reviewer, **QueryDict(html.unescape(link)).dict())
    assert (card.clip_id, card.open_rows) == (caption.clip_id, [])


def test_approved_captions_that_nobody_read_come_before_read_ones(lab, reviewer):
    reviewer.decide("approve", Caption.objects.get(worker__name="lost"))
    lab.imported([(0, GOOD, "trusted")], approved=True)
    assert next_clips(reviewer, status="approved") == [0, 2]


def test_a_removed_clips_captions_are_marked(lab, worker, reviewer):
    caption = worker.write()
    assert "Clip removed" not in reviewer.page("admin:captions")
    Clip.objects.filter(pk=caption.clip_id).update(state="reported")
    assert reviewer.decide("remove", clip=caption.clip_id).status_code == 201
    assert (
        reviewer.page("admin:captions", q=caption.clip.name).count("Clip removed")
        == caption.clip.captions.count()
    )
    assert worker.page("my-captions").count("Clip removed") == 1
