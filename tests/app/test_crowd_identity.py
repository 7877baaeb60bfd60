"""One person in several browsers is one worker."""

from collections import Counter

import pytest

from annotation.models import Batch, CrowdLink, Decision, Membership, Status
from annotation.services import invariants
from annotation.services.records import read_records
from tests.app.crowd_platforms import (
    PROLIFIC,
    build_crowdworks_export,
    build_prolific_export,
    fill_placeholders,
    get_verdicts,
)
from tests.app.visitors import Visitor, act, crowd_link, links_in
from tests.support.lab import Lab, let_leases_lapse


def write_batch(visitor):
    while visitor.claim():
        visitor.write()
    return visitor


def get_statuses(lab):
    return [caption.status for caption in lab.captions()]


def get_released_workers(lab):
    return [clip.workers for clip in read_records(lab.campaign, [Status.PENDING]).clips]


def test_one_id_in_five_browsers_gets_no_clip_twice_and_is_one_worker_in_a_release(lab, manager):
    link = crowd_link(manager, **PROLIFIC, batch_size=1, batches_per_person=5)
    visitors = [
        Visitor(lab, fill_placeholders(link, each)) for each in ("5f1e", "5F1E", "5f1e", "5f1e", "5f1e")
    ]
    assert [visitor.is_in for visitor in visitors] == [True, True, True, False, False]
    for visitor in visitors[:3]:
        write_batch(visitor)
    assert "no clips to describe" in Visitor(lab, fill_placeholders(link, "5f1e")).arrival.text
    assert [list(workers) for workers in get_released_workers(lab)] == [[visitors[0].member.pseudonym]] * 3
    assert write_batch(Visitor(lab, fill_placeholders(link, "77aa"))).member.captions.count() == 1
    lab.check_slots()


def test_the_batch_limit_counts_all_browsers_of_an_id(lab, manager):
    link = fill_placeholders(crowd_link(manager, **PROLIFIC, batch_size=1), "5f1e")
    first = Visitor(lab, link)
    assert "unfinished in another browser" in Visitor(lab, link).arrival.text
    # The way back for somebody who has lost their session.
    write_batch(Visitor(lab, links_in(act(manager, first.member, "reset"), "sign-in")[0]))
    second = Visitor(lab, link)
    assert "as many batches as this task allows" in second.arrival.text
    assert "STUDY1" not in second.arrival.text
    assert (second.user, CrowdLink.objects.get().uses) == (None, 1)


def test_a_late_caption_from_another_browser_of_the_id_is_surplus(db):
    lab = Lab(clips=1)
    link = crowd_link(lab.person("boss", "manager"), **PROLIFIC, batch_size=1, batches_per_person=2)
    first = Visitor(lab, fill_placeholders(link, "5f1e"))
    (lapsed,) = first.claim()
    let_leases_lapse()
    lab.person("other").claim()
    Visitor(lab, fill_placeholders(link, "5f1e")).write()
    assert first.submit(lapsed).status_code == 201
    assert get_statuses(lab) == ["pending", "surplus"]
    lab.check_slots()


def test_suspension_and_erasure_reach_every_browser_of_an_id(lab, manager):
    link = fill_placeholders(
        crowd_link(manager, **PROLIFIC, batch_size=1, batches_per_person=3), "5f1e", "5e55"
    )
    first, second = Visitor(lab, link), Visitor(lab, link)
    member = second.member
    act(manager, member, "suspend")
    assert not first.is_in
    assert "is suspended" in Visitor(lab, link).arrival.text
    act(manager, first.member, "reinstate")
    assert second.is_in
    manager.post("admin:erase", {"erase": 1}, member.pk)
    assert set(Batch.objects.values_list("platform_id", "submission_id", "worker__standing")) == {
        ("", "", "erased")
    }


def test_batches_that_one_id_did_as_separate_workers_are_joined_at_the_next_check(db):
    lab = Lab(clips=1)
    manager = lab.person("boss", "manager")
    link = crowd_link(manager, **PROLIFIC, batch_size=1)
    for participant in ("aa", "bb", "cc"):
        write_batch(Visitor(lab, fill_placeholders(link, participant)))
    Batch.objects.update(platform_id="5F1E")  # as version 0.1.0 could have stored them
    assert "Another worker gave this id too" in manager.page("admin:batches")
    assert get_verdicts(manager, build_prolific_export(("5e55", "5F1E"))) == ["Valid"]
    assert get_statuses(lab) == ["pending", "surplus", "surplus"]


@pytest.fixture
def codes(lab, manager):
    """Three browsers have each captioned all three clips."""
    link = crowd_link(manager, batch_size=3)
    return [Visitor(lab, link).do_batch() for _ in range(3)]


@pytest.mark.parametrize("is_one_check", [True, False])
def test_a_senders_batches_are_joined_and_their_second_captions_become_surplus(
    lab, manager, worker, codes, is_one_check
):
    manager.decide("approve", lab.captions()[-1])
    rows = [(1, "青木", 70, codes[0]), (2, "青木", 71, codes[1]), (3, "あおき", 70, codes[2])]
    for part in [rows] if is_one_check else [rows[:2], rows[2:]]:
        assert get_verdicts(manager, build_crowdworks_export(*part)) == ["Valid"] * len(part)
    assert get_statuses(lab) == ["pending"] * 6 + ["surplus"] * 3
    assert list(Counter(each for workers in get_released_workers(lab) for each in workers).values()) == [3, 3]
    assert [clip.open_slots for clip in lab.campaign.clips.all()] == [3, 3, 3]
    lab.check_slots()
    assert invariants.breaches() == []
    assert "Made surplus" in manager.page("admin:history")
    assert manager.undo(Decision.objects.latest("pk").pk).status_code == 409


@pytest.mark.parametrize(
    ("header", "cell", "expected_surplus"),
    [
        ("ワーカー名", "青木", 3),
        ("Worker ID", "a1", 3),
        ("ワーカー名", "（退会済み）", 0),
        ("ユーザーID", "1.23457E+11", 0),
        ("Task name", "captions", 0),
        ("状態", "承認", 0),
    ],
)
def test_only_a_column_that_identifies_a_person_joins_batches(
    lab, manager, codes, header, cell, expected_surplus
):
    page = manager.post(
        "admin:codes", {"codes": f"{header},完了コード\n{cell},{codes[0]}\n{cell},{codes[1]}"}
    ).text
    assert get_statuses(lab).count("surplus") == expected_surplus
    assert ("now surplus: 3." if expected_surplus else "without a sender") in page


def test_two_senders_with_one_name_can_be_separated_for_good(lab, manager, codes):
    table = f"名前,コード\n青木,{codes[0]}\n青木,{codes[1]}"
    get_verdicts(manager, table)
    member = Batch.objects.get(code=codes[0]).worker
    assert "This is a different person" in manager.page("admin:person", member.pk)
    act(manager, member, "separate")
    manager.undo(Decision.objects.get().pk)
    assert get_verdicts(manager, table) == ["Accepted before"] * 2
    assert get_statuses(lab) == ["pending"] * 9
    assert not Membership.objects.exclude(primary=None).exists()
    lab.check_slots()
