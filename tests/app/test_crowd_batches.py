import pytest

from annotation.models import Assignment, Batch, CrowdLink
from tests.app.crowd_platforms import PROLIFIC, fill_placeholders
from tests.app.visitors import Visitor, crowd_link, stranger
from tests.support.lab import Lab, let_leases_lapse


@pytest.fixture
def lab(db):
    return Lab(clips=6)


@pytest.mark.parametrize("size", [1, 3])
def test_a_batch_is_exactly_its_size_and_its_code_is_shown_again(lab, manager, size):
    link = crowd_link(manager, batch_size=size)
    visitor = Visitor(lab, link)
    assert visitor.get("batch").status_code == 302
    code = visitor.do_batch()
    assert len(lab.captions()) == Assignment.objects.count() == size
    assert code in visitor.client.get(link, follow=True).text
    assert code in visitor.client.post(link, follow=True).text
    assert code in manager.page("admin:batches")
    assert Batch.objects.count() == 1


def test_a_refused_or_repeated_submit_does_not_count(lab, manager):
    visitor = Visitor(lab, crowd_link(manager))
    first = visitor.claim()[0]
    assert visitor.submit(first, ("不明", "人", "歩いている")).status_code == 422
    assert [visitor.submit(first).json()["batch_left"] for _ in range(2)] == [1, 1]


def test_late_captions_do_not_stretch_a_batch(lab, manager, worker):
    visitor = Visitor(lab, crowd_link(manager, batch_size=1))
    (lapsed,) = visitor.claim()
    let_leases_lapse()
    worker.claim()
    Assignment.objects.filter(pk=lapsed).update(state="skipped")  # so that the queue offers another clip
    (second,) = visitor.claim()
    Assignment.objects.filter(pk=lapsed).update(state="expired")
    assert visitor.submit(lapsed).json()["assignments"] == []
    assert visitor.submit(second).status_code == 409
    assert len(lab.captions()) == 1
    lab.check_slots()


def test_when_the_clips_run_out_the_worker_still_gets_a_code(lab, manager):
    visitor = Visitor(lab, crowd_link(manager, batch_size=8))
    visitor.post("batch", {})
    assert Batch.objects.get().code == ""
    for _ in range(6):
        visitor.write()
    assert "not your doing" in visitor.post("batch", {}).text
    assert "6 / 8" in manager.post("admin:codes", {"codes": visitor.code}).text


def test_nobody_starts_a_batch_that_has_no_clips(lab, manager):
    link = crowd_link(manager)
    manager.post("admin:settings", {"state": "paused"})
    assert "no clips to describe" in Visitor(lab, link).arrival.text
    assert not Batch.objects.exists()


def test_a_link_has_a_cap_and_can_be_closed_without_stopping_a_batch(lab, manager):
    capped, closed = crowd_link(manager, most_uses=1), crowd_link(manager)
    assert stranger().get(capped).status_code == 200
    assert [Visitor(lab, capped).is_in for _ in range(2)] == [True, False]
    early = Visitor(lab, closed)
    manager.post("admin:crowd", {"close": CrowdLink.objects.latest("pk").pk})
    assert not Visitor(lab, closed).is_in
    assert early.do_batch()


def test_a_second_batch_has_other_clips_and_another_code(lab, manager):
    link = crowd_link(manager, batches_per_person=2)
    visitor = Visitor(lab, link)
    first = visitor.do_batch()
    visitor.client.post(link)
    assert visitor.do_batch() != first
    assert len({each.clip_id for each in visitor.member.captions.all()}) == 4


def test_an_id_in_the_address_never_opens_an_existing_account(lab, manager):
    link = fill_placeholders(crowd_link(manager, **PROLIFIC, batches_per_person=2), "5f1e")
    first = Visitor(lab, link)
    caption = first.write(("廊下", "背の高い男性", "歩いている"))
    second = Visitor(lab, link)
    assert first.member != second.member
    assert caption.person in first.page("my-captions")
    assert caption.person not in second.page("my-captions")
    assert f"Same person as {first.member.name}" in manager.page("admin:batches")


def test_prolifics_address_is_given_only_at_the_end(lab, manager):
    link = fill_placeholders(crowd_link(manager, **PROLIFIC), "5f1e")
    visitor = Visitor(lab, link)
    assert "STUDY1" not in stranger().get(link).text + visitor.page("work")
    visitor.write()
    visitor.write()
    assert visitor.get("batch")["Refresh"].endswith(f"url={PROLIFIC['return_url']}")
    assert (
        ">Valid</span>"
        in manager.post("admin:codes", {"codes": "Participant id,Completion code\n5f1e,STUDY1"}).text
    )


@pytest.mark.parametrize("url", ["", "javascript:alert(1)", "ftp://127.0.0.1/x"])
def test_prolific_needs_a_web_address(manager, url):
    fields = {"batch_size": 2, "batches_per_person": 1, "most_uses": 1, "days": 1, "return_url": url}
    assert "errorlist" in manager.post("admin:crowd", PROLIFIC | fields).text
    assert not CrowdLink.objects.exists()
