"""Closing a period closes exactly the figures that were shown, in one currency."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Campaign, Caption, Decision, Period
from tests.support.lab import run_jobs


@pytest.fixture(autouse=True)
def set_rate(lab):
    Campaign.objects.update(rate=30, created_at=timezone.now() - timedelta(days=30))


def open_statements(manager):
    """Return the page once its figures are counted."""
    manager.page("admin:statements")
    run_jobs()
    return manager.page("admin:statements")


def submit_closing_form(manager, page, **fields):
    hidden = dict(re.findall(r'name="(after|shown)" value="(\w+)"', page))
    return manager.post("admin:statements", hidden | fields)


def get_closed_amounts():
    return [sum(line.amount for line in period.lines.all()) for period in Period.objects.order_by("pk")]


def test_unchanged_figures_close_at_once(manager, worker):
    manager.decide("approve", worker.write())
    assert "The period is closed." in submit_closing_form(manager, open_statements(manager)).text
    assert get_closed_amounts() == [30]


def test_changed_figures_are_shown_and_then_closed_exactly_while_work_goes_on(manager, worker):
    manager.decide("approve", worker.write())
    page = open_statements(manager)
    manager.decide("approve", worker.write())
    assert re.search("Newer changes will be counted|Counting again", manager.page("admin:statements"))
    confirmation = submit_closing_form(manager, page)
    assert "the figures have changed" in confirmation.text
    assert "60 <small>JPY" in confirmation.text
    assert get_closed_amounts() == []

    manager.decide("approve", worker.write())
    url = confirmation.redirect_chain[-1][0]
    assert "60 <small>JPY" in manager.client.get(url).text
    manager.client.post(url)
    assert "since you opened this page" in manager.client.post(url, follow=True).text
    assert get_closed_amounts() == [60]
    submit_closing_form(manager, open_statements(manager))
    assert get_closed_amounts() == [60, 30]


def test_a_page_without_figures_or_an_earlier_last_day_needs_confirmation(manager, worker):
    for caption in (worker.write(), worker.write()):
        manager.decide("approve", caption)
    Caption.objects.filter(pk=caption.pk).update(created_at=timezone.now() - timedelta(days=9))
    assert "60 <small>JPY" in submit_closing_form(manager, manager.page("admin:statements")).text
    last_day = timezone.localdate() - timedelta(days=3)
    confirmation = submit_closing_form(manager, open_statements(manager), last_day=last_day)
    assert "up to the end of that day" in confirmation.text
    assert "30 <small>JPY" in confirmation.text
    assert get_closed_amounts() == []


def test_a_rate_that_changed_after_it_was_shown_closes_nothing(manager, worker):
    manager.decide("approve", worker.write())
    page = open_statements(manager)
    Campaign.objects.update(rate=40)
    url = submit_closing_form(manager, page).redirect_chain[-1][0]
    Campaign.objects.update(rate=50)
    assert "rate or currency has changed" in manager.client.post(url, follow=True).text
    assert manager.client.post(f"{url}x").status_code == 404
    assert get_closed_amounts() == []


def test_a_take_back_is_never_shown_in_another_currency(lab, manager, worker):
    manager.decide("approve", worker.write())
    submit_closing_form(manager, open_statements(manager))
    manager.undo(Decision.objects.get().pk)
    assert "-30 <small>JPY" in worker.page("my-pay")

    settings_page = manager.page("admin:settings")
    fields = dict(re.findall(r'<input[^>]* name="(?!csrf|next)(\w+)" value="([^"]*)"', settings_page))
    changed = fields | {"time_zone": "Asia/Tokyo", "currency": "USD"}
    assert "Earlier statements are in JPY" in manager.post("admin:settings", changed).text
    assert Campaign.objects.get().currency == "JPY"

    Campaign.objects.update(currency="USD")  # as version 0.1.0 allowed
    for page in (worker.page("my-pay"), open_statements(manager)):
        assert "Earlier statements are in JPY" in page
        assert not re.search(r">-30\b", page)
    assert manager.get("admin:open-statement-download").status_code == 302
