"""Two managers open one form. The second to save must not undo the first's change unawares."""

from decimal import Decimal

import pytest

from annotation.models import Campaign
from annotation.services import consent
from tests.app.forms import read_form
from tests.support.lab import GOOD

CONFLICT = "Changed while you were editing"


def open_form(person, route, field_name):
    return read_form(person.page(route), field_name)


@pytest.fixture
def colleague(lab):
    return lab.person("colleague", "manager")


@pytest.mark.parametrize(
    ("route", "first_change", "second_change"),
    [
        ("admin:settings", {"rate": "12.50"}, {"name": "台所"}),
        ("admin:rules", {"opinion-level": "error"}, {"guess-words": "どうやら"}),
        ("admin:guidelines", {"form-0-sentence": "公園で犬が走っている"}, {"text": "色を書きます。"}),
        ("admin:practice", {"pass_mark": "40"}, {"size": "1"}),
    ],
)
def test_a_stale_form_is_refused_and_then_saves_both_changes(
    lab, manager, colleague, route, first_change, second_change
):
    manager.post("admin:model-answers", GOOD._asdict(), lab.clips[0].pk)
    (field_name,) = second_change
    stale_form = open_form(manager, route, field_name)
    colleague.post(route, open_form(colleague, route, field_name) | first_change)
    after_first = Campaign.objects.values().get()

    page = manager.post(route, stale_form | second_change).text
    assert CONFLICT in page
    assert Campaign.objects.values().get() == after_first

    assert "saved." in (page := manager.post(route, read_form(page, field_name)).text)
    assert CONFLICT not in page
    assert open_form(manager, route, field_name).items() >= (first_change | second_change).items()


def test_a_value_that_both_changed_is_quoted_and_needs_a_second_save(manager, colleague):
    stale_form = open_form(manager, "admin:settings", "rate")
    colleague.post("admin:settings", open_form(colleague, "admin:settings", "rate") | {"rate": "12"})
    invalid_page = manager.post("admin:settings", stale_form | {"rate": "-1"}).text
    page = manager.post("admin:settings", read_form(invalid_page, "rate") | {"rate": "8"}).text
    assert "is now 12.00" in page
    assert Campaign.objects.get().rate == 12
    manager.post("admin:settings", read_form(page, "rate"))
    assert Campaign.objects.get().rate == 8


def test_making_the_same_change_twice_is_no_conflict(manager):
    for form in [open_form(manager, "admin:settings", "rate") for _ in range(2)]:
        assert "The settings are saved." in manager.post("admin:settings", form | {"rate": "7.5"}).text
    assert Campaign.objects.get().rate == Decimal("7.5")


def test_a_stale_consent_form_keeps_the_newer_terms_and_the_typed_text(manager, colleague):
    stale_form = open_form(manager, "admin:consent", "text")
    colleague.post("admin:consent", {"text": "新しい条件"})
    page = manager.post("admin:consent", stale_form | {"text": "別の条件"}).text
    assert CONFLICT in page
    assert read_form(page, "text")["text"] == "別の条件"
    assert consent.current_text(Campaign.objects.get()).text == "新しい条件"


def test_a_stale_pause_button_does_not_reopen_a_finished_campaign(manager, colleague):
    stale_form = open_form(manager, "admin:settings", "state")
    colleague.post("admin:settings", open_form(colleague, "admin:settings", "state") | {"state": "finished"})
    assert CONFLICT in manager.post("admin:settings", stale_form | {"state": "paused"}).text
    assert Campaign.objects.get().state == "finished"
