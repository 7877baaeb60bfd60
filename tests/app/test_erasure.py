from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.sessions.models import Session

from annotation.models import Batch, Campaign, Revision, User
from annotation.services import accounts
from annotation.services.erased_people import load_erased_people
from tests.app.transferring import downloaded, finished, press, stored_files, use_empty_data_folder
from tests.app.visitors import PASSWORD, Visitor, claim_with, crowd_link, invite, member_called, token_for
from tests.support.lab import GOOD, Lab, run_jobs

LEAVE_TRACES = """
from django.core.files.uploadedfile import SimpleUploadedFile
from django.conf import settings
from tests.app.visitors import *
from tests.support.lab import *
settings.ALLOWED_HOSTS.append("testserver")
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
from django.db import connection
connection.cursor().execute("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it

def traces():
    files = [path for path in settings.DOKODARE_HOME.rglob("*") if path.is_file()]
    return sum(path.read_bytes().count("勅使河原".encode()) for path in files)

lab = Lab()
manager = lab.person("manager", "manager")
person = Visitor(lab, invite(manager), name="勅使河原", password=PASSWORD)
Visitor(lab, "/sign-in/", username="勅使河原", password="wrong")
manager.post("admin:invitations", {"role": "worker", "most_uses": 1, "days": 1, "note": "勅使河原さんの友人"})
manager.post("admin:consent", {"text": "連絡先は勅使河原"})
person.post("consent", {"version": 1})
manager.decide("reject", person.write(), reason="勅使河原さん、違います")
person.write(GOOD._replace(person="勅使河原さん"))
table = "clip,place,person,action,worker\\nno such clip,部屋,人,歩いている,勅使河原\\n"
manager.post("admin:import-captions", {"captions": SimpleUploadedFile("勅使河原.csv", table.encode())})
run_jobs()
assert Transfer.objects.get().product
before = traces()
manager.post("admin:erase", {"erase": 1, "notes": 1, "captions": 1}, person.member.pk)
print(json.dumps([before, traces(), len(lab.captions())]))
"""


def erase(manager, member, **choices):
    return manager.post("admin:erase", {"erase": 1, **choices}, member.pk)


def test_the_name_is_in_no_byte_of_the_data_folder(installation):
    before, after, captions = installation.python(LEAVE_TRACES)
    assert before >= 8
    assert (after, captions) == (0, 2)


def test_the_captions_stay_under_the_pseudonym_and_every_way_in_is_gone(lab, manager):
    person = Visitor(lab, invite(manager), name="tanaka", password=PASSWORD)
    caption, member = person.write(), person.member
    token = token_for(manager, member)
    erase(manager, member)
    caption.refresh_from_db()
    assert caption.worker.name == caption.worker.pseudonym == member.pseudonym
    assert claim_with(token).status_code == 401
    assert Session.objects.count() == 1  # the manager's
    assert not person.is_in
    for route in ("admin:people", "admin:log", "admin:captions"):
        assert "tanaka" not in manager.page(route)
    assert "has been erased" in manager.post("admin:person", {"action": "reset"}, member.pk).text
    lab.check_slots()


def test_the_owner_erases_from_every_campaign(lab):
    member = lab.person("tanaka").member
    Lab(slug="other").person("tanaka")
    erase(lab.person(accounts.owner().username, "manager"), member)
    assert [each.name == each.pseudonym for each in member.user.memberships.all()] == [True, True]
    assert not User.objects.filter(username="tanaka").exists()


@pytest.mark.parametrize(("name", "shown"), [("女性", "赤い服の女性"), ("ken", "ken did")])
def test_a_name_that_is_also_a_word_changes_no_text_unless_the_manager_says_so(lab, manager, name, shown):
    Campaign.objects.update(guidelines="broken, as ken did")
    person = lab.person(name)
    person.write()
    assert shown in manager.page("admin:erase", person.member.pk)
    erase(manager, person.member, notes=1)
    run_jobs()
    assert lab.captions()[0].phrases == Revision.objects.get().phrases == GOOD
    assert Campaign.objects.get().guidelines.startswith(
        "broken, as w-" if name == "ken" else "broken, as ken"
    )


def test_an_imported_name_and_a_platforms_id_are_erased_too(lab, manager):
    lab.imported([(0, GOOD, "山田 太郎")])
    erase(manager, member_called("山田 太郎"))
    assert "山田" not in lab.captions()[0].worker.name
    erase(manager, Visitor(lab, f"{crowd_link(manager)}?PROLIFIC_PID=abc123").member)
    assert Batch.objects.get().platform_id == ""


def test_only_the_releases_that_hold_the_name_are_deleted(lab, manager, settings, tmp_path):
    use_empty_data_folder(settings, tmp_path)
    lab.imported([(index, GOOD, "tanaka") for index in range(3)], approved=True)
    options = {"formats": ["csv"], "split_by": "clip", "tokenizer": "char"}
    clean = finished(manager, "admin:releases", options)
    Campaign.objects.update(guidelines="Ask tanaka.")
    named = finished(manager, "admin:releases", options)
    erase(manager, member_called("tanaka"), notes=1)
    assert stored_files() == [Path(clean.product).name]
    assert "so it was deleted" in manager.page("admin:releases")
    press(manager, named, "start")
    with ZipFile(BytesIO(downloaded(manager, named))) as archive:
        card = archive.read("default-release-3/README.md").decode()
    assert "Ask w-" in card and "tanaka" not in card


def test_a_later_namesake_gets_no_captions_of_the_erased_person(lab, manager):
    lab.imported([(0, GOOD, "Tanaka Ken")])
    erased = member_called("Tanaka Ken")
    erase(manager, erased)
    erase(manager, lab.person("suzuki").member)
    lab.person("Tanaka Ken"), lab.person("suzuki")
    redact_name = load_erased_people(lab.campaign).redact_name
    assert {redact_name(name) for name in ("Tanaka Ken", "tanaka_ken", "Ｔａｎａｋａ　Ken")} == {
        erased.pseudonym
    }
    # No table ever named the erased suzuki, so a table means the new one.
    assert [redact_name(name) for name in ("suzuki", "sato", "")] == ["suzuki", "sato", ""]
