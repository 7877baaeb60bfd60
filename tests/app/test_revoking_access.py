import re

import pytest

from annotation.models import LogEntry
from annotation.services import accounts
from tests.app.visitors import (
    PASSWORD,
    Visitor,
    act,
    claim_with,
    crowd_link,
    invite,
    links_in,
    member_called,
    token_for,
)
from tests.support.lab import GOOD


@pytest.fixture
def owner(lab):
    return lab.person(accounts.owner().username, "manager")


def test_a_password_reset_revokes_api_tokens(manager, worker, reviewer):
    tokens = [token_for(manager, worker.member), accounts.issue(worker.user, "token")]
    unrelated = token_for(manager, reviewer.member)
    act(manager, worker.member, "reset")
    assert [claim_with(token).status_code for token in (*tokens, unrelated)] == [401, 401, 200]


@pytest.mark.parametrize("action", ["suspend", "role", "erase"])
def test_removing_a_manager_warns_of_their_links_then_closes_and_logs_them(
    lab, owner, manager, worker, action
):
    invitation, crowd, owners_link = invite(manager), crowd_link(manager), crowd_link(owner)
    sign_in_link = links_in(act(manager, worker.member, "reset"), "sign-in")[0]
    token, started, member = token_for(manager, worker.member), Visitor(lab, crowd), manager.member

    page = owner.page("admin:erase" if action == "erase" else "admin:person", member.pk)
    labels = ["Invitations", "Crowd links", "Unused sign-in links", "API tokens"]
    assert re.findall("<li>([^<]+): <strong>1</strong>", page) == labels
    if action == "erase":
        owner.post("admin:erase", {"erase": 1}, member.pk)
    else:
        assert "These no longer work: Invitations: 1" in act(owner, member, action, role="worker").text

    for link in (invitation, crowd, sign_in_link):
        assert not Visitor(lab, link, name="late", password=PASSWORD).is_in
    assert claim_with(token).status_code == 401
    assert Visitor(lab, owners_link).is_in
    assert started.do_batch()
    entry = LogEntry.objects.get(event="access-revoked")
    counts = dict.fromkeys(["invitations", "crowd_links", "sign_in_links", "tokens"], 1)
    assert (entry.actor, entry.details) == (owner.user, {"member": member.pk, **counts})
    assert "Crowd links" in owner.page("admin:log", event="access-revoked")


def test_a_person_known_only_from_imports_can_be_reinstated(lab, manager):
    lab.imported([(0, GOOD, "imported")])
    act(manager, member_called("imported"), "suspend")
    assert member_called("imported").standing == "suspended"
    act(manager, member_called("imported"), "reinstate")
    assert member_called("imported").standing == "active"


def test_an_erased_person_known_only_from_imports_stays_erased(lab, manager):
    member = lab.imported([(0, GOOD, "imported")])[0].worker
    manager.post("admin:erase", {"erase": 1}, member.pk)
    for action in ("suspend", "reinstate"):
        assert "has been erased" in act(manager, member, action).text
    member.refresh_from_db()
    assert member.standing == "erased"


def test_sending_captions_back_to_review_says_that_it_takes_pay_back(manager, worker):
    manager.decide("approve", worker.write())
    assert "takes their pay back" in manager.page("admin:person", worker.member.pk)
