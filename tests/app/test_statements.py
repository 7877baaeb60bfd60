import csv
import io
from collections import Counter
from datetime import datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation.models import Campaign, Caption, Decision, LogEntry, Period, Summary
from annotation.services import people
from tests.support.lab import GOOD, Lab, let_leases_lapse, run_jobs

TOKYO = ZoneInfo("Asia/Tokyo")


@pytest.fixture(autouse=True)
def rate(lab):
    Campaign.objects.update(rate=Decimal("12.5"), created_at=timezone.now() - timedelta(days=30))


def close(manager, **data):
    newest = manager.lab.campaign.periods.order_by("pk").last()
    return manager.post("admin:statements", {"after": newest.pk if newest else ""} | data)


def sheet(manager, period=None):
    """Each worker's row of the downloaded spreadsheet."""
    if period:
        response = manager.get("admin:statement-download", period.pk)
    else:
        Summary.objects.all().delete()
        assert manager.get("admin:open-statement-download").status_code == 302  # until it has been counted
        run_jobs()
        response = manager.get("admin:open-statement-download")
    assert response["Content-Disposition"].startswith("attachment")
    assert response.content.startswith(b"\xef\xbb\xbf")
    return {row["Worker"]: row for row in csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))}


def figures(row):
    return [Decimal(row[name]) for name in ("Submitted", "Approved", "Rejected", "Taken back", "Amount")]


def test_a_closed_period_is_frozen_and_later_decisions_appear_in_the_next(lab, manager, worker):
    early, late, bad = worker.write(), worker.write(), worker.write()
    manager.decide("approve", early)
    approval = Decision.objects.get()
    manager.decide("reject", bad, reason="違う")
    assert "The period is closed." in close(manager).text
    first = Period.objects.get()
    frozen = sheet(manager, first)
    assert figures(frozen["worker"]) == [3, 1, 1, 0, Decimal("12.5")]

    Campaign.objects.update(rate=20)
    manager.undo(approval.pk)
    manager.decide("approve", late)
    assert sheet(manager, first) == frozen
    assert figures(sheet(manager)["worker"]) == [0, 0, 0, 1, Decimal("7.5")]
    own = worker.page("my-pay")
    assert 'id="amount">7.50 ' in own
    assert "12.50 <small>JPY" in own
    assert LogEntry.objects.filter(event="period-closed", actor=manager.user, details={"count": 1}).exists()
    assert LogEntry.objects.filter(event="statement-downloaded").count() == 3


def test_the_page_shows_the_open_period_and_never_what_was_just_closed(lab, manager, worker):
    manager.decide("approve", worker.write())
    manager.page("admin:statements")
    run_jobs()
    assert manager.get("admin:statements").context["total"].amount == Decimal("12.5")
    close(manager)
    assert manager.get("admin:statements").context["rows"] == []


def test_a_period_ends_at_midnight_in_the_campaigns_time_zone(lab, manager, worker):
    yesterday = timezone.now().astimezone(TOKYO).date() - timedelta(days=1)
    midnight = datetime.combine(yesterday + timedelta(days=1), time.min, TOKYO)
    for moment in midnight - timedelta(seconds=1), midnight:
        caption = worker.write()
        Caption.objects.filter(pk=caption.pk).update(created_at=moment)
        manager.decide("approve", caption)
    close(manager, last_day=yesterday)
    closed = sheet(manager, Period.objects.get())["worker"]
    assert closed["Until"] == f"{midnight:%Y-%m-%d} 00:00"
    assert figures(closed) == figures(sheet(manager)["worker"]) == [1, 1, 0, 0, Decimal("12.5")]


def test_what_would_freeze_a_wrong_statement_is_refused(lab, manager):
    today = timezone.now().astimezone(TOKYO).date()
    assert "not over yet" in close(manager, last_day=today).text
    assert "had not begun" in close(manager, last_day="0001-01-01").text
    assert "Enter a valid date" in close(manager, last_day="soon").text
    Campaign.objects.update(rate=0)
    assert "Set the pay" in close(manager).text
    assert not Period.objects.exists()
    Campaign.objects.update(rate=1)
    close(manager)
    assert "since you opened this page" in close(manager, after="").text
    assert "had not begun" in close(manager, last_day=today - timedelta(days=1)).text
    Campaign.objects.update(currency="USD")
    assert "Earlier statements are in JPY" in close(manager).text
    assert Period.objects.count() == 1


def test_names_stay_text_and_imported_captions_earn_nothing(lab, manager, worker):
    lab.imported([(0, GOOD, "worker")], approved=True)
    other = lab.person("other")
    other.write()
    lab.campaign.members.filter(user=other.user).update(name='=HYPERLINK("<b>髙")')
    close(manager)
    period = Period.objects.get()
    assert list(sheet(manager, period)) == ['\'=HYPERLINK("<b>髙")']
    assert "&lt;b&gt;髙" in manager.page("admin:statement", period.pk)
    assert "髙" not in worker.page("my-pay")


def test_another_campaigns_period_is_not_found(lab, manager):
    close(manager)
    outsider = Lab(slug="other").person("outsider", "manager")
    for route in "admin:statement", "admin:statement-download":
        assert outsider.get(route, Period.objects.get().pk).status_code == 404


ACTS = ["write", "write", "late", "approve", "approve", "reject", "undo", "review again", "close"]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 99)), min_size=12, max_size=30))
@example(
    [
        *[("late", 0), ("approve", 0), ("close", 10), ("close", 20), ("reject", 0), ("reject", 1)],
        *[("close", 30), ("write", 0), ("write", 1), ("undo", 1), ("undo", 2), ("close", 40), ("reject", 1)],
    ]
)
def test_statements_add_up_to_the_captions(acts):
    with transaction.atomic():
        lab = Lab(clips=6, captions_per_clip=1, slug="paid")
        manager, workers = lab.person("boss", "manager"), [lab.person(name) for name in "abc"]
        paid = {}  # the ledger that the statements must agree with: what each caption was paid
        for act, number in [*acts, ("close", 7)]:
            if act == "close":
                rate = Decimal(number + 1) / 4
                Campaign.objects.update(rate=rate)
                close(manager)
                payable = [each for each in lab.captions() if each.status in ("approved", "surplus")]
                paid = {each: paid.get(each, rate) for each in payable}
                check_sums(manager, paid)
            else:
                perform(act, number, manager, workers)
        assert all(figures(row) == [0] * 5 for row in sheet(manager).values())
        transaction.set_rollback(True)


def perform(act, number, manager, workers):
    lab, worker = manager.lab, workers[number % 3]
    captions, decisions = lab.captions(), list(lab.campaign.decisions.order_by("pk"))
    if act in ("write", "late") and (held := worker.claim()):
        if act == "late":  # somebody else takes the slot first, which makes this caption surplus
            let_leases_lapse()
            other = workers[(number + 1) % 3]
            for assignment in other.claim():
                other.submit(assignment)
        worker.submit(held[0])
    elif act in ("approve", "reject") and captions:
        manager.decide(act, captions[number % len(captions)], reason="違う")
    elif act == "undo" and decisions:
        manager.undo(decisions[number % len(decisions)].pk)
    elif act == "review again":
        people.suspend(manager.member, worker.member, review_again=True)
        people.reinstate(manager.member, worker.member)


def check_sums(manager, paid):
    stated, expected = Counter(), Counter()
    for period in manager.lab.campaign.periods.all():
        for name, row in sheet(manager, period).items():
            for column in "Submitted", "Approved", "Surplus", "Rejected", "Amount":
                stated[name, column] += Decimal(row[column])
            stated[name, "Kept"] += int(row["Payable"]) - int(row["Taken back"])
    for caption in manager.lab.captions():
        name = caption.worker.name
        expected[name, "Submitted"] += 1
        expected[name, caption.status.title()] += caption.status != "pending"
        expected[name, "Kept"] += caption in paid
        expected[name, "Amount"] += paid.get(caption, 0)
    assert stated == expected
