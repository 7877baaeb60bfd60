import io

import pytest
from django.core.management import call_command

from annotation.models import Credential
from annotation.services import accounts
from tests.app.visitors import PASSWORD, Visitor, act, claim_with, invite, links_in, member_called, token_for
from tests.support.lab import Lab


@pytest.fixture
def owner(lab):
    return lab.person(accounts.owner().username, "manager")


def reset(manager, member):
    return links_in(act(manager, member, "reset"), "sign-in")[0]


def test_a_reset_ends_the_password_and_sessions_and_gives_a_link(lab, manager):
    old = Visitor(lab, invite(manager), name="sato", password=PASSWORD)
    member = old.member
    link = reset(manager, member)
    assert not old.is_in
    assert not Visitor(lab, "/sign-in/", username="sato", password=PASSWORD).is_in
    assert Visitor(lab, link).member == member


def test_a_revoked_token_opens_nothing(manager, worker):
    token = token_for(manager, worker.member)
    assert claim_with(token).status_code == 200
    act(manager, worker.member, "revoke", token=Credential.objects.get().pk)
    assert claim_with(token).status_code == 401


@pytest.mark.parametrize("target", ["owner", "second manager", "member elsewhere"])
def test_a_manager_gets_no_way_into_an_account_that_reaches_further(lab, manager, owner, target):
    person = (
        owner if target == "owner" else lab.person("sato", "manager" if "manager" in target else "worker")
    )
    if target == "member elsewhere":
        Lab(slug="other").person("sato")
    else:
        act(manager, person.member, "role", role="worker")
        act(manager, person.member, "suspend")
        assert person.member.manages
    for action in ("reset", "token"):
        assert "Only the owner" in act(manager, person.member, action).text
    manager.post("admin:erase", {"erase": 1}, person.member.pk)
    assert not Credential.objects.exists()
    assert person.get("work").status_code == 200
    if target != "owner":
        assert Visitor(lab, reset(owner, person.member)).member == person.member


def test_only_the_owner_appoints_a_manager(manager, owner, worker):
    act(manager, worker.member, "role", role="reviewer")
    act(manager, worker.member, "role", role="manager")
    assert worker.member.role == "reviewer"
    token = token_for(manager, worker.member)
    act(owner, worker.member, "role", role="manager")
    assert worker.member.role == "manager"
    assert claim_with(token).status_code == 401


def test_a_managers_token_does_not_follow_its_user_into_another_campaign(manager, worker):
    token = token_for(manager, worker.member)
    worker.client.post(invite(Lab(slug="other").person("boss", "manager")))
    assert member_called("worker", "other").user == worker.user
    assert claim_with(token, "other").status_code == 401


def test_what_a_manager_issued_ends_with_their_role(lab, manager, owner, worker):
    token, link = token_for(manager, worker.member), reset(manager, worker.member)
    act(owner, manager.member, "role", role="worker")
    assert claim_with(token).status_code == 401
    assert not Visitor(lab, link).is_in


@pytest.mark.parametrize("holder", ["the manager", "a stranger who chose the name"])
def test_add_user_gives_a_new_campaign_only_to_the_holder_of_its_link(lab, manager, holder):
    if holder == "the manager":
        early = Visitor(lab, reset(manager, lab.person("sato").member))
    else:
        early = Visitor(lab, invite(manager), name="sato", password=PASSWORD)
    other, output = Lab(slug="other"), io.StringIO()
    call_command("add_user", "sato", role="manager", campaign="other", stdout=output)
    early.lab = other
    assert not early.is_in
    assert not Visitor(other, "/sign-in/", username="sato", password=PASSWORD).is_in
    assert Visitor(other, f"/sign-in/link/{output.getvalue().split('/')[-1].strip()}").is_in


def test_another_campaigns_ids_are_not_found(lab, manager):
    other = Lab(slug="other")
    boss = other.person("boss", "manager")
    invite(boss)
    outsider = other.person("outsider").member
    token = token_for(boss, outsider)
    assert act(manager, outsider, "suspend").status_code == 404
    assert manager.post("admin:erase", {"erase": 1}, outsider.pk).status_code == 404
    assert (
        manager.post("admin:invitations", {"close": other.campaign.invitation_set.get().pk}).status_code
        == 404
    )
    assert manager.get("admin:model-answers", other.clips[0].pk).status_code == 404
    act(manager, manager.member, "revoke", token=Credential.objects.get().pk)
    assert claim_with(token, "other").status_code == 200
