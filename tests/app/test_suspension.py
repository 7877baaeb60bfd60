import pytest

from annotation.models import Assignment, Decision
from annotation.services import queue
from annotation.services.errors import Barred
from tests.app.visitors import act


def test_a_suspended_member_keeps_only_their_captions_and_pay(lab, manager, reviewer):
    caption, held = reviewer.write(), reviewer.claim()
    act(manager, reviewer.member, "suspend")
    assert not Assignment.objects.filter(state="leased").exists()
    lab.check_slots()

    assert caption.place in reviewer.page("my-captions")
    assert reviewer.get("my-pay").status_code == 200
    for route in ("work", "practice", "admin:review"):
        assert reviewer.get(route).status_code == 403
        assert "is suspended" in reviewer.get(route).text
    for path in ("campaigns/default/claim", "campaigns/default/check", f"assignments/{held[0]}/submit"):
        assert reviewer.api(path).json()["obstacle"] == "suspended"
    for path in ("campaigns/default/captions", f"clips/{caption.clip_id}/video"):
        assert reviewer.client.get(f"/api/v1/{path}").status_code == 403

    act(manager, reviewer.member, "reinstate")
    assert reviewer.submit(held[0]).status_code == 201


def test_a_claim_that_was_already_under_way_is_stopped(manager, worker):
    loaded_before = worker.member
    act(manager, worker.member, "suspend")
    with pytest.raises(Barred):
        queue.claim(loaded_before)


def test_approved_captions_go_back_to_review_and_that_can_be_undone(lab, manager, worker):
    approved, rejected, others = worker.write(), worker.write(), lab.person("other").write()
    manager.decide("approve", approved)
    manager.decide("approve", others)
    manager.decide("reject", rejected, reason="違います")
    act(manager, worker.member, "suspend", review_again="on")
    assert [each.status for each in lab.captions()] == ["pending", "rejected", "approved"]
    assert "Sent back to review" in manager.page("admin:history")
    manager.undo(Decision.objects.latest("pk").pk)
    assert [each.status for each in lab.captions()] == ["approved", "rejected", "approved"]
    lab.check_slots()
