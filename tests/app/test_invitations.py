import pytest
from django.core.signing import Signer
from django.utils import timezone

from annotation.models import CrowdLink, Invitation, User
from annotation.services import accounts
from tests.app.visitors import PASSWORD, Visitor, act, crowd_link, invite, member_called, stranger
from tests.support.lab import GOOD, Lab


def sign_up(lab, link, name):
    return Visitor(lab, link, name=name, password=PASSWORD)


def test_an_invitation_makes_an_account_with_its_role(lab, manager):
    link = invite(manager, "reviewer")
    assert stranger().get(link).status_code == 200
    assert Invitation.objects.get().uses == 0
    assert sign_up(lab, link, "山田　花子").get("admin:review").status_code == 200
    assert member_called("山田　花子").role == "reviewer"


@pytest.mark.parametrize("end", ["used up", "expired", "closed", "forged", "issuer suspended"])
def test_an_invitation_ends(lab, manager, end):
    link = invite(manager, uses=1)
    invitation = Invitation.objects.get()
    if end == "used up":
        assert sign_up(lab, link, "first").is_in
    elif end == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif end == "closed":
        manager.post("admin:invitations", {"close": invitation.pk})
    elif end == "forged":
        link = f"/join/{invitation.key}~{'a' * 43}"
    else:
        act(lab.person(accounts.owner().username, "manager"), manager.member, "suspend")
    assert sign_up(lab, link, "late").arrival.status_code == 403
    assert not User.objects.filter(username="late").exists()


@pytest.mark.parametrize("name", ["manager", "ＭＡＮＡＧＥＲ", "imported", "w-0123456789", "<b>"])
def test_a_chosen_name_opens_and_adopts_nothing(lab, manager, name):
    lab.imported([(0, GOOD, "imported")])
    visitor = sign_up(lab, invite(manager), name)
    assert not visitor.is_in
    assert "notice error" in visitor.arrival.text
    assert member_called("imported").user is None
    assert Invitation.objects.get().uses == 0


def test_a_weak_password_is_refused(lab, manager):
    assert not Visitor(lab, invite(manager), name="new", password="12345678").is_in


def test_someone_with_an_account_joins_while_signed_in_and_adopts_nothing(lab, manager):
    lab.imported([(0, GOOD, "sato")])
    sato = Lab(slug="other").person("sato")
    sato.client.post(invite(manager))
    joined = lab.campaign.members.get(user=sato.user)
    assert (joined.name, joined.captions.count()) == ("sato2", 0)


def test_an_invitation_does_not_raise_a_member(manager, worker):
    worker.client.post(invite(manager, "reviewer"))
    assert worker.member.role == "worker"


def test_only_the_owner_invites_a_manager_or_sees_that_link(lab, manager):
    manager.post("admin:invitations", {"role": "manager", "most_uses": 1, "days": 1})
    assert not Invitation.objects.exists()
    link = invite(lab.person(accounts.owner().username, "manager"), "manager")
    assert link not in manager.page("admin:invitations")
    assert sign_up(lab, link, "second").get("admin:people").status_code == 200


def test_the_owner_never_takes_the_place_of_a_namesake(lab):
    lab.imported([(0, GOOD, "owner")])
    assert accounts.admit_owner(lab.campaign, accounts.owner()).name == "owner2"
    assert member_called("owner").user is None


def test_links_signed_by_the_previous_version_still_open(lab, manager):
    invite(manager)
    crowd_link(manager)
    for route, model, salt in ("join", Invitation, "Invitation"), ("crowd", CrowdLink, "CrowdLink"):
        secret = Signer(salt=salt, sep="~").sign(model.objects.get().key)
        assert sign_up(lab, f"/{route}/{secret}", "new").is_in
