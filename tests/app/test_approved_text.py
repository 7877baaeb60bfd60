"""An approved caption has a text that somebody approved, by the method that its basis records."""

import pytest

from annotation.models import Caption, Decision
from tests.app.review_pages import PreviewPage
from tests.support.lab import GOOD

GARDEN = GOOD._replace(place="庭")


def read_state():
    return Caption.objects.values_list("place", "status", "basis").get()


def decide(reviewer, kind, **details):
    return reviewer.decide(kind, Caption.objects.get(), **details).json()["id"]


def confirm(reviewer, route, **query):
    PreviewPage(reviewer, route, **query).confirm()
    return Decision.objects.latest("pk").pk


@pytest.fixture(autouse=True)
def write_one_caption(worker):
    worker.write()


def test_undoing_a_correction_that_another_reviewer_approved_reopens_the_caption(reviewer, manager):
    correction = decide(reviewer, "correct", **GARDEN._asdict())
    decide(manager, "approve")
    assert reviewer.undo(correction).status_code == 201
    assert read_state() == ("台所", "pending", "")
    assert "nobody approved the restored text: 1" in reviewer.page("admin:history")


def test_undoing_a_rejection_does_not_approve_a_text_that_was_corrected_since(reviewer, manager):
    decide(reviewer, "approve")
    rejection = decide(reviewer, "reject", reason="違う")
    decide(manager, "correct", **GARDEN._asdict())
    reviewer.undo(rejection)
    assert read_state() == ("庭", "pending", "")


def test_an_undo_keeps_a_later_identical_verdict(reviewer, manager):
    approval = decide(reviewer, "approve")
    decide(manager, "reject", reason="違う")
    decide(manager, "approve")
    assert reviewer.undo(approval).status_code == 409
    assert read_state() == ("台所", "approved", "read")


def test_a_replacement_is_recorded_as_bulk_until_it_is_undone(reviewer):
    decide(reviewer, "approve")
    page = PreviewPage(reviewer, "admin:replace", slot="place", find="台所", replace="キッチン")
    assert "recorded as approved in bulk once their text changes: 1" in page.text
    page.confirm()
    assert read_state() == ("キッチン", "approved", "bulk")
    reviewer.undo(Decision.objects.latest("pk").pk)
    assert read_state() == ("台所", "approved", "read")


def test_undoing_an_approval_also_withdraws_it_from_a_replaced_text(reviewer):
    approval = decide(reviewer, "approve")
    replacement = confirm(reviewer, "admin:replace", slot="place", find="台所", replace="キッチン")
    reviewer.undo(approval)
    assert read_state() == ("キッチン", "pending", "")
    reviewer.undo(replacement)
    assert read_state() == ("台所", "pending", "")


def test_correcting_a_caption_that_was_approved_in_bulk_records_it_as_read(reviewer):
    confirm(reviewer, "admin:captions-decide", verdict="approve")
    correction = decide(reviewer, "correct", **GARDEN._asdict())
    assert read_state() == ("庭", "approved", "read")
    reviewer.undo(correction)
    assert read_state() == ("台所", "approved", "bulk")


def test_history_says_which_decision_an_undo_undid(reviewer, manager):
    manager.undo(decide(reviewer, "reject", reason="違う"))
    undo_entry = manager.page("admin:history").split("It undid:")[1].split("</p>")[0]
    assert all(text in undo_entry for text in ("Rejected", "1 caption", ">reviewer<"))
