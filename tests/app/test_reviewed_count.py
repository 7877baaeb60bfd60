"""The risk score and the dashboard count the same captions as reviewed."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation.models import Membership
from tests.support.lab import GOOD, Lab, run_jobs


@pytest.fixture
def lab(db):
    return Lab(clips=8)


@pytest.fixture(autouse=True)
def decide_on_eight_captions(worker, manager):
    """Two are approved, one rejected and one only corrected. The other four are approved in bulk."""
    captions = [worker.write() for _ in range(8)]
    for caption in captions[:2]:
        manager.decide("approve", caption)
    manager.decide("reject", captions[2], reason="違う")
    manager.decide("correct", captions[3], **GOOD._replace(place="庭")._asdict())
    query = {"verdict": "approve", "q": "台所"}
    seen_at = manager.get("admin:captions-decide", **query).context["form"]["seen_at"].value()
    manager.post("admin:captions-decide", {"seen_at": seen_at}, **query)


def test_bulk_approvals_do_not_dilute_a_workers_error_rates(lab, worker, manager):
    assert [caption.basis for caption in lab.captions()] == ["read"] * 3 + [""] + ["bulk"] * 4
    manager.get("admin:dashboard")
    run_jobs()
    (row,) = manager.get("admin:dashboard").context["rows"]
    assert [text for text, _ in row.cells[1:3]] == ["25.0%", "25.0%"]
    assert (worker.member.reviewed, worker.member.faulted) == (4, 2)


def test_the_migration_counts_corrections_without_a_verdict(worker):
    Membership.objects.filter(name="worker").update(reviewed=3, faulted=1)
    migration = import_module("annotation.migrations.0004_decisions_by_commands")
    migration.recount_reviewed_captions(apps, None)
    assert (worker.member.reviewed, worker.member.faulted) == (4, 2)
