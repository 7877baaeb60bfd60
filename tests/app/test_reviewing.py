from annotation.models import Caption, Clip
from tests.support.lab import GOOD, Lab, run_jobs

GARDEN = GOOD._replace(place="庭")._asdict()


def now(caption):
    return Caption.objects.get(pk=caption.pk)


def test_every_change_is_a_revision_with_who_and_why(worker, reviewer):
    caption = worker.write()
    reviewer.decide("correct", caption, **GARDEN)
    reviewer.decide("reject", now(caption), reason="違う動画です")
    first, corrected, rejected = caption.revisions.order_by("version")
    assert (first.phrases, first.decision) == (GOOD, None)
    assert (corrected.place, corrected.decision.reviewer.name) == ("庭", "reviewer")
    assert (rejected.status, rejected.rejection) == ("rejected", "違う動画です")


def test_a_corrected_caption_never_shows_its_old_sentence(worker, reviewer):
    caption = worker.write()
    run_jobs()
    reviewer.decide("correct", caption, **GARDEN)
    assert now(caption).sentence == ""
    (listed,) = reviewer.client.get("/api/v1/campaigns/default/captions?q=庭").json()["results"]
    assert listed["sentence"] == "庭で赤い服の女性が野菜を切っている"
    run_jobs()
    assert now(caption).sentence == listed["sentence"]


def test_a_correction_is_checked_too(worker, reviewer):
    caption = worker.write()
    assert reviewer.decide("correct", caption, **GARDEN | {"person": "女性が"}).status_code == 422
    assert now(caption).phrases == GOOD


def test_the_second_of_two_reviewers_is_told_who_was_first(lab, worker, reviewer):
    caption = worker.write()
    assert reviewer.decide("correct", caption, **GARDEN).status_code == 201
    reply = lab.person("second", "reviewer").decide("reject", caption, reason="違う")
    assert reply.status_code == 409
    assert reply.json()["detail"].startswith("reviewer changed")
    assert (now(caption).place, now(caption).status) == ("庭", "pending")


def test_only_a_manager_reviews_their_own_captions(reviewer, manager):
    assert reviewer.decide("approve", reviewer.write()).status_code == 403
    assert manager.decide("approve", manager.write()).status_code == 201


def test_a_rejection_needs_a_reason_and_a_caption_of_that_clip(worker, reviewer):
    first, second = worker.write(), worker.write()
    assert reviewer.decide("reject", first, reason=" ").status_code == 400
    assert reviewer.decide("approve", first, second).status_code == 400
    assert not Caption.objects.exclude(status="pending").exists()


def test_a_rejection_reopens_the_slot_and_returns_with_its_reason(db):
    lab = Lab(clips=1, captions_per_clip=1)
    worker = lab.person("worker")
    lab.person("reviewer", "reviewer").decide("reject", worker.write(), reason="違う")
    (again,) = worker.api("campaigns/default/claim").json()["assignments"]
    assert again["returned"] == {"after": "rejected", "reason": "違う", "sentence": GOOD.sentence}
    assert worker.submit(again["id"]).status_code == 201
    assert [caption.status for caption in lab.captions()] == ["rejected", "pending"]


def test_a_reported_clip_waits_until_it_is_kept(db):
    lab = Lab(clips=1)
    reporter, other, reviewer = lab.person("reporter"), lab.person("other"), lab.person("r", "reviewer")
    assert reporter.api(f"assignments/{reporter.claim()[0]}/report", {"cause": "nobody"}).json() == {
        "assignments": []
    }
    assert other.claim() == []
    (card,) = reviewer.post("admin:review-next", {}).json()["cards"]
    assert "Nobody is in it" in card["html"]
    assert reviewer.decide("keep", clip=card["clip"]).status_code == 201
    assert reviewer.decide("remove", clip=card["clip"]).status_code == 409
    assert len(other.claim()) == 1


def test_a_removed_clip_is_taken_from_workers_until_that_is_undone(db):
    lab = Lab(clips=1)
    reporter, other, reviewer = lab.person("reporter"), lab.person("other"), lab.person("r", "reviewer")
    other.claim()
    reporter.api(f"assignments/{reporter.claim()[0]}/report", {"cause": "unsuitable"})
    removal = reviewer.decide("remove", clip=lab.clips[0].pk).json()["id"]
    assert other.claim() == []
    assert other.client.get(f"/api/v1/clips/{lab.clips[0].pk}/video").status_code == 404
    reviewer.undo(removal)
    assert Clip.objects.get().state == "reported"
    lab.check_slots()
