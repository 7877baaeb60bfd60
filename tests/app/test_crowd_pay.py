"""A completion code is earned by captions, and is a crowd worker's only pay."""

import pytest
from django.utils import timezone

from annotation.models import Assignment, Batch, Campaign, Clip, CrowdLink, Membership, Period
from tests.app.crowd_platforms import PROLIFIC, fill_placeholders, get_verdicts
from tests.app.visitors import Visitor, crowd_link, stranger
from tests.support.lab import Lab, run_jobs


@pytest.fixture
def lab(db):
    return Lab(clips=6)


def report_every_clip(visitor):
    for _ in visitor.lab.clips:
        for assignment in visitor.claim()[:1]:
            assert visitor.api(f"assignments/{assignment}/report", {"cause": "broken"}).status_code == 200
    assert visitor.claim() == []


def test_reporting_every_clip_earns_no_code_and_holds_one_clip(lab, manager, worker):
    visitor = Visitor(lab, crowd_link(manager))
    report_every_clip(visitor)
    assert "wrote no caption, so there is no completion code" in visitor.post("batch", {}).text
    assert Batch.objects.get().code == ""
    assert len({worker.write().clip_id for _ in range(5)}) == 5
    assert Clip.objects.filter(state="reported").count() == 1
    lab.check_slots()


@pytest.mark.parametrize(("written", "held", "expected"), [(1, 1, "Incomplete"), (4, 2, "Valid")])
def test_a_batch_shortened_by_reports_says_so(lab, manager, written, held, expected):
    visitor = Visitor(lab, crowd_link(manager, batch_size=6))
    for _ in range(written):
        visitor.write()
    report_every_clip(visitor)
    page = visitor.post("batch", {}).text
    assert f"Clips that you reported: {6 - written}." in page
    assert f"{6 - written} reported" in manager.page("admin:batches")
    assert "ran out" not in page + manager.page("admin:batches")
    assert get_verdicts(manager, visitor.code) == [expected]
    assert Clip.objects.filter(state="reported").count() == held


def test_skipping_every_clip_does_not_end_a_batch(lab, manager, worker):
    Membership.objects.filter(user=worker.user).update(claimed_at=timezone.now())  # could take any clip
    visitor = Visitor(lab, crowd_link(manager))
    for _ in range(12):
        visitor.api(f"assignments/{visitor.claim()[0]}/skip")
    assert "There are clips for you again" in visitor.post("batch", {}).text
    assert Batch.objects.get().code == ""


def test_a_code_for_no_captions_is_never_valid(lab, manager):
    visitor = Visitor(lab, crowd_link(manager))
    manager.post("admin:settings", {"state": "finished"})
    visitor.post("batch", {})
    assert [get_verdicts(manager, visitor.code) for _ in range(2)] == [["Incomplete"]] * 2


def test_crowd_workers_see_no_rate_and_are_not_in_statements(lab, manager, worker):
    Campaign.objects.update(rate=37)
    visitor = Visitor(lab, crowd_link(manager))
    for person in (visitor, worker):
        manager.decide("approve", person.write())
    assert "JPY" not in visitor.page("my-pay")
    assert "paid by the platform" in visitor.page("my-pay")
    assert lab.url("my-pay") not in visitor.page("my-captions")
    manager.page("admin:statements")
    run_jobs()
    assert manager.get("admin:statements").context["total"].amount == 37
    manager.post("admin:statements", {"after": ""})
    assert list(Period.objects.get().lines.values_list("worker", "amount")) == [(worker.member.pk, 37)]


def test_signing_out_of_an_unfinished_batch_needs_confirmation(lab, manager):
    link = crowd_link(manager)
    visitor, finished = Visitor(lab, link), Visitor(lab, link)
    assert "you get no completion code" in visitor.client.post("/sign-out/", follow=True).text
    assert visitor.is_in
    visitor.client.post("/sign-out/", {"abandon": "1"})
    assert not visitor.is_in
    finished.do_batch()
    assert not Assignment.objects.filter(state="leased").exists()
    finished.client.post("/sign-out/")
    assert not finished.is_in


def test_the_arrival_page_mentions_unpaid_practice(manager):
    link = crowd_link(manager)
    assert "practice" not in stranger().get(link).text
    Campaign.objects.update(practice_size=3, pass_mark=60)
    page = stranger().get(link).text
    assert "An unpaid practice round comes first" in page
    assert "Clips in it: 3." in page
    assert "You must pass it" in page


def test_starting_again_after_a_lost_response_continues_the_same_batch(lab, manager):
    link = fill_placeholders(crowd_link(manager, **PROLIFIC, most_uses=1), "5f1e")
    browser, lost = stranger(), stranger()
    browser.get(link)
    lost.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    original_cookie = lost.cookies["csrftoken"].value
    lost.post(link)
    assert stranger().get(link).status_code == 403
    assert browser.get(link).status_code == 200
    assert browser.post(link, follow=True).redirect_chain[-1][0] == lab.url("work")
    assert (Batch.objects.count(), CrowdLink.objects.get().uses) == (1, 1)
    # Once the account has been used, the old cookie no longer opens it.
    copy = stranger()
    copy.cookies.load({"csrftoken": original_cookie})
    assert copy.post(link).status_code == 403
