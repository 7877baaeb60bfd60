import pytest

from annotation.models import Caption
from tests.support.lab import GOOD, Lab


def state():
    return Caption.objects.values_list("place", "status", "basis", "corrected").earliest("pk")


def test_decisions_are_undone_one_after_another(worker, reviewer):
    worker.write(GOOD._replace(place="台所　"))
    states, decisions = [], []
    for kind, details in [
        ("correct", GOOD._replace(place="庭")._asdict()),
        ("approve", {}),
        ("reject", {"reason": "違う"}),
    ]:
        states.append(state())
        decisions.append(reviewer.decide(kind, Caption.objects.get(), **details).json()["id"])
    while decisions:
        assert reviewer.undo(decisions.pop()).status_code == 201
        assert state() == states.pop()
    assert (worker.member.reviewed, worker.member.faulted) == (0, 0)
    assert Caption.objects.get().revisions.count() == 7


@pytest.mark.parametrize(("is_taken", "status"), [(False, "pending"), (True, "surplus")])
def test_an_undone_rejection_is_surplus_if_its_slot_has_gone(db, is_taken, status):
    lab = Lab(clips=1, captions_per_clip=1)
    reviewer = lab.person("reviewer", "reviewer")
    rejection = reviewer.decide("reject", lab.person("worker").write(), reason="違う").json()["id"]
    if is_taken:
        lab.person("other").write()
    reviewer.undo(rejection)
    assert state()[1] == status
    lab.check_slots()


def test_an_undo_does_not_overwrite_a_later_decision(worker, reviewer, manager):
    approval = reviewer.decide("approve", worker.write()).json()["id"]
    manager.decide("reject", Caption.objects.get(), reason="違う")
    assert reviewer.undo(approval).status_code == 409
    assert state()[1] == "rejected"


def test_the_history_shows_the_change_and_undoes_it_once_for_those_who_may(lab, worker, reviewer, manager):
    decision = reviewer.decide(
        "correct", worker.write(), **GOOD._replace(person="青い服の女性")._asdict()
    ).json()["id"]
    assert "<del>赤い</del><ins>青い</ins>服の女性" in manager.page("admin:history")
    assert (
        "Only a manager" in lab.person("other", "reviewer").post("admin:history", {"decision": decision}).text
    )
    assert "Undone." in manager.post("admin:history", {"decision": decision}).text
    assert "already been undone" in manager.post("admin:history", {"decision": decision}).text
    assert Caption.objects.get().phrases == GOOD
