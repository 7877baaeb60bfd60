from decimal import Decimal

import pytest

from annotation.models import Assignment, Campaign
from annotation.services import accounts
from tests.app.visitors import stranger

SETTINGS = {
    "name": "台所",
    "captions_per_clip": 2,
    "time_zone": "Europe/Paris",
    "rate": "7.5",
    "currency": "eur",
}


def test_the_home_page_of_an_empty_installation_leads_to_a_new_campaign(db):
    owner = stranger()
    owner.force_login(accounts.owner(), "django.contrib.auth.backends.ModelBackend")
    assert 'href="/new-campaign/"' in owner.get("/").text
    made = owner.post("/new-campaign/", {"name": "台所 2027", "captions_per_clip": 3}, follow=True)
    assert made.status_code == 200
    assert Campaign.objects.values_list("slug", "captions_per_clip").get() == ("台所-2027", 3)
    again = owner.post("/new-campaign/", {"name": "台所 2027", "captions_per_clip": 3})
    assert "Another campaign is called 台所-2027" in again.text


def test_a_manager_cannot_create_a_campaign(manager):
    assert manager.client.post("/new-campaign/", {"name": "mine", "captions_per_clip": 5}).status_code == 403
    assert Campaign.objects.count() == 1


def test_settings_are_saved_and_the_slots_follow(lab, manager):
    manager.post("admin:settings", SETTINGS)
    lab.check_slots()
    saved = lab.campaign
    assert (saved.name, saved.captions_per_clip, saved.time_zone) == ("台所", 2, "Europe/Paris")
    assert (saved.rate, saved.currency) == (Decimal("7.5"), "EUR")


@pytest.mark.parametrize(
    "bad",
    [{"time_zone": "../etc"}, {"rate": "-1"}, {"captions_per_clip": 0}, {"currency": "円"}, {"name": ""}],
)
def test_a_bad_setting_changes_nothing(lab, manager, bad):
    assert "errorlist" in manager.post("admin:settings", SETTINGS | bad).text
    assert Campaign.objects.get().name == "default"


def test_a_pause_gives_no_work_but_keeps_what_is_being_typed(lab, manager, worker):
    held = worker.claim()
    manager.post("admin:settings", {"state": "paused"})
    assert worker.api("campaigns/default/claim").json() == {"assignments": [], "stopped": "paused"}
    reply = worker.submit(held[0])
    assert (reply.status_code, reply.json()["assignments"]) == (201, [])
    manager.post("admin:settings", {"state": "running"})
    assert worker.claim()[0] == held[1]
    lab.check_slots()


def test_finishing_takes_the_clips_back_and_accepts_no_more(lab, manager, worker):
    held = worker.claim()
    manager.post("admin:settings", {"state": "finished"})
    assert not Assignment.objects.filter(state="leased").exists()
    assert worker.claim() == []
    assert worker.submit(held[0]).status_code == 403
    assert lab.captions() == []
    lab.check_slots()
