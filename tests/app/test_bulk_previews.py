"""A preview's count is its effect, and a confirmation makes at most one decision."""

import pytest

from annotation.models import Caption, Decision
from annotation.services import bulk_review
from tests.app.review_pages import PreviewPage
from tests.support.lab import GOOD, Lab, run_jobs


def test_a_replacement_counts_only_the_captions_that_it_changes(lab, reviewer):
    lab.imported([(0, GOOD._replace(place=place), "") for place in ["台所"] * 5 + ["台所の隅"] * 2])
    page = PreviewPage(reviewer, "admin:replace", slot="place", find="台所", replace="台所で")
    assert page.count == 2
    assert "(listed last): 5" in page.text
    page.confirm()
    assert Decision.objects.get().changed == 2


def test_a_replacements_preview_reaches_every_phrase(lab, reviewer):
    people = {f"{number}人の男性" for number in range(2, 122)}
    lab.imported([(0, GOOD._replace(person=person), "") for person in people])
    query = {"slot": "person", "find": "男性", "replace": "男の人"}
    assert "page=2" in reviewer.page("admin:replace", **query)
    pages = [reviewer.get("admin:replace", page=number, **query) for number in (1, 2, 3)]
    assert {change.old for page in pages for _, change in page.context["rows"]} == people


def test_approving_rejected_captions_counts_only_those_with_a_free_slot(db):
    lab = Lab(clips=2, captions_per_clip=1)
    reviewer, worker = lab.person("reviewer", "reviewer"), lab.person("worker")
    for caption in [worker.write(), worker.write()]:
        reviewer.decide("reject", caption, reason="違う")
    other = lab.person("other")
    other.write()
    other.api(f"assignments/{other.claim()[0]}/skip")
    page = PreviewPage(reviewer, "admin:captions-decide", verdict="approve", status="rejected")
    assert page.count == 1
    assert "no free slot for them: 1" in page.text
    page.confirm()
    assert sorted(caption.status for caption in lab.captions()) == ["approved", "pending", "rejected"]
    lab.check_slots()


@pytest.mark.parametrize("captions_per_slice", [2, 500], ids=["still running", "finished"])
def test_confirming_from_two_tabs_makes_one_decision(lab, reviewer, monkeypatch, captions_per_slice):
    monkeypatch.setattr(bulk_review, "CAPTIONS_PER_SLICE", captions_per_slice)
    lab.imported([(0, GOOD, "")] * 5)
    for page in [PreviewPage(reviewer, "admin:captions-decide", verdict="approve") for _ in range(2)]:
        page.confirm()
    run_jobs()
    reviewer.undo(Decision.objects.get().pk)
    run_jobs()
    assert {caption.status for caption in lab.captions()} == {"pending"}


def test_captions_that_changed_after_the_preview_are_reported(lab, reviewer, manager):
    first, *_ = lab.imported([(0, GOOD, "")] * 3)
    page = PreviewPage(reviewer, "admin:captions-decide", verdict="approve")
    manager.decide("reject", first, reason="違う")
    assert "1 caption changed after the preview" in page.confirm().text
    assert [caption.status for caption in lab.captions()] == ["rejected", "approved", "approved"]


def test_a_confirmation_is_refused_if_more_captions_match_than_were_previewed(lab, reviewer):
    lab.imported([(0, GOOD, "")] * 3)
    Caption.objects.filter(pk=lab.captions()[0].pk).update(rules=" opinion ")
    page = PreviewPage(reviewer, "admin:captions-decide", verdict="reject", rule="opinion")
    Caption.objects.update(rules=" opinion ")  # as the assessment job does after a change of rules
    text = page.confirm(reason="違う").text
    assert "More captions qualify" in text
    assert "Reject 3 captions" in text
    assert not Decision.objects.exists()
