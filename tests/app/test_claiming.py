from itertools import groupby

from annotation.models import Assignment, Clip
from annotation.services.campaigns import open_campaign
from tests.support.lab import Lab, let_leases_lapse


def clip_of(assignment):
    return Assignment.objects.get(pk=assignment).clip_id


def test_a_claim_gives_two_clips_and_the_same_two_again(worker):
    held = worker.claim()
    assert len({clip_of(each) for each in held}) == 2
    assert worker.claim() == held


def test_a_submit_answers_with_the_prefetched_clip_first(worker):
    current, prefetched = worker.claim()
    reply = worker.submit(current).json()["assignments"]
    assert reply[0]["id"] == prefetched
    assert len(reply) == 2


def test_a_worker_gets_each_clip_once_and_then_none(lab, worker):
    assert {worker.write().clip_id for _ in lab.clips} == {clip.pk for clip in lab.clips}
    assert worker.claim() == []


def test_a_sixth_worker_gets_nothing(db):
    lab = Lab(clips=1)
    assert [len(lab.person(f"w{number}").claim()) for number in range(6)] == [1, 1, 1, 1, 1, 0]


def test_clips_come_in_shuffled_order(db):
    lab = Lab(clips=40)
    order = list(Clip.objects.order_by("ticket"))
    assert order != lab.clips
    assert len(list(groupby(order, lambda clip: clip.label))) > 2


def test_a_skipped_clip_goes_to_the_next_worker_first(db):
    lab = Lab(clips=9, captions_per_clip=1)
    skipper = lab.person("skipper")
    skipped = skipper.claim()[0]
    reply = skipper.api(f"assignments/{skipped}/skip")
    assert reply.status_code == 200
    assert skipped not in [each["id"] for each in reply.json()["assignments"]]
    assert skipper.api(f"assignments/{skipped}/skip").json() == reply.json()
    assert clip_of(lab.person("other").claim()[0]) == clip_of(skipped)


def test_a_skipped_clip_returns_only_when_nobody_at_work_can_take_it(db):
    lab = Lab(clips=1, captions_per_clip=1)
    skipper, other = lab.person("skipper"), lab.person("other")
    (skipped,) = skipper.claim()
    assert other.claim() == []
    assert skipper.api(f"assignments/{skipped}/skip").json() == {"assignments": []}
    let_leases_lapse()
    (returned,) = skipper.api("campaigns/default/claim").json()["assignments"]
    assert returned["returned"] == {"after": "skipped"}


def test_a_lapsed_lease_goes_to_someone_else_and_can_be_retaken(db):
    lab = Lab(clips=1, captions_per_clip=1)
    slow, other = lab.person("slow"), lab.person("other")
    held = slow.claim()
    let_leases_lapse()
    assert len(other.claim()) == 1
    assert slow.claim() == []
    let_leases_lapse()
    assert slow.claim() == held
    lab.check_slots()


def test_raising_the_target_offers_finished_clips_again(db):
    lab = Lab(clips=1, captions_per_clip=1)
    first, second = lab.person("first"), lab.person("second")
    first.write()
    assert second.claim() == []
    open_campaign("default", 2)
    assert (len(first.claim()), len(second.claim())) == (0, 1)


def test_imported_captions_fill_slots_and_keep_their_worker_away(db):
    lab = Lab(clips=2, captions_per_clip=2)
    phrases = ("部屋", "人", "座っている")
    lab.imported([(0, phrases, ""), (0, phrases, ""), (0, phrases, ""), (1, phrases, "known")])
    assert lab.person("known").claim() == []
    assert [clip_of(each) for each in lab.person("new").claim()] == [lab.clips[1].pk]
    lab.check_slots()
