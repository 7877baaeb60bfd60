import io
import json
import sys
import zipfile
from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils import timezone

from annotation import migrations
from annotation.models import Job, LogEntry, Transfer
from annotation.services import jobs, transfers
from annotation.services.file_integrity import find_damaged_files
from tests.app.transferring import downloaded, finished, press, stored_files, use_empty_data_folder
from tests.support.lab import GOOD, Lab, run_jobs


@pytest.fixture(autouse=True)
def empty_data_folder(settings, tmp_path):
    use_empty_data_folder(settings, tmp_path)


@pytest.fixture
def captions(lab):
    return lab.imported([(at, GOOD, "aki") for at in range(3)], approved=True)


def test_a_campaigns_releases_count_from_1(lab, manager):
    failed = finished(manager, "admin:releases", {})
    other = Lab(slug="other")
    for each in lab, other:
        each.imported([(0, GOOD, "aki")], approved=True)
    assert failed.state == "failed" and "default-release-" not in manager.page("admin:releases")
    assert (
        finished(other.person("outsider", "manager"), "admin:releases", {}).release_name == "other-release-1"
    )

    first = finished(manager, "admin:releases", {})
    assert "default-release-1<" in manager.page("admin:releases")
    assert "default-release-1.zip" in manager.get("admin:transfer-download", first.pk)["Content-Disposition"]
    press(manager, first, "remove")
    assert finished(manager, "admin:releases", {}).release_name == "default-release-2"


def test_a_release_of_0_1_0_keeps_its_name(lab, manager, captions):
    old = Transfer.objects.create(
        pk=7, campaign=lab.campaign, started_by=lab.campaign.members.first(), kind="release", state="done"
    )
    [migration] = Path(migrations.__path__[0]).glob("*_stored_files_and_release_numbers.py")
    import_module(f"{migrations.__name__}.{migration.stem}").number_existing_releases(apps, None)
    old.refresh_from_db()
    assert old.release_name == "default-release-7"
    old.delete()
    assert finished(manager, "admin:releases", {}).release_name == "default-release-8"


def test_a_damaged_release_archive_is_named(manager, captions):
    release = finished(manager, "admin:releases", {})
    default_storage.save(release.product, ContentFile(downloaded(manager, release)[:-30]))
    assert [file.owners for file in find_damaged_files() if "zip" in file.name] == [
        ["release default-release-1"]
    ]


def test_a_release_is_made_with_its_options_and_downloaded(manager, captions, worker, tmp_path):
    worker.write()
    options = {"formats": ["csv"], "include_unreviewed": "on", "seed": 7, "caption_licence": "CC-BY-4.0"}
    transfer = finished(manager, "admin:releases", options | {"split_by": "clip", "tokenizer": "char"})
    assert "With unreviewed captions" in manager.page("admin:releases")
    zipfile.ZipFile(io.BytesIO(downloaded(manager, transfer))).extractall(tmp_path)
    release = tmp_path / "default-release-1"
    call_command("verify_release", release)
    stated = json.loads((release / "manifest.json").read_text())["settings"]
    assert (stated["seed"], stated["split_by"], stated["caption_licence"]) == (7, "clip", "CC-BY-4.0")
    assert len((release / "captions.csv").read_text().splitlines()) == 1 + 4
    events = LogEntry.objects.filter(actor=manager.user, details={"count": 4}).values_list("event", flat=True)
    assert sorted(events) == ["release-downloaded", "release-made"]

    outsider = Lab(slug="other").person("outsider", "manager")
    assert outsider.get("admin:transfer-download", transfer.pk).status_code == 404
    assert press(outsider, transfer, "remove").status_code == 404
    press(manager, transfer, "remove")
    assert stored_files() == []


def test_a_refusal_is_shown_and_waits_for_a_retry(manager, worker):
    caption = worker.write()
    transfer = finished(manager, "admin:releases", {})
    assert "no approved captions" in manager.page("admin:releases")
    assert not Job.objects.exists()
    manager.decide("approve", caption)
    press(manager, transfer, "start")
    assert "no approved captions" not in manager.page("admin:releases")
    assert zipfile.is_zipfile(io.BytesIO(downloaded(manager, transfer)))


def test_own_use_needs_videos(manager):
    assert "This is about videos" in manager.post("admin:releases", {"own_use": "on"}).text
    assert not Transfer.objects.exists()


def test_a_stopped_release_is_not_made(manager, captions):
    manager.post("admin:releases", {})
    transfer = Transfer.objects.get()
    assert "Stop it first" in manager.post("admin:transfer", {"action": "remove"}, transfer.pk).text
    press(manager, transfer, "stop")
    assert "A manager stopped this." in manager.page("admin:releases")
    assert stored_files() == []


@pytest.mark.parametrize(("kills", "state"), [(1, "done"), (transfers.MOST_RUNS, "failed")])
def test_a_killed_job_starts_again_but_not_for_ever(manager, captions, kills, state):
    manager.post("admin:releases", {})
    Transfer.objects.update(state="running", runs=kills, stage="Copying videos", done=1, total=3)
    assert "Copying videos 1 / 3" in manager.page("admin:releases")
    run_jobs()
    transfers.run(Transfer.objects.get().pk)  # a message that is delivered twice
    assert Transfer.objects.get().state == state
    assert LogEntry.objects.filter(event="release-made").count() == len(stored_files()) == (state == "done")


def test_a_job_that_keeps_dying_waits_longer_each_time(manager, captions, monkeypatch):
    run_jobs()
    manager.post("admin:releases", {})
    monkeypatch.setattr(transfers, "run", sys.exit)
    for seconds in (1, 2, 4, 8):
        Job.objects.update(due_at=(died := timezone.now()), leased_until=None)
        with pytest.raises(SystemExit):
            jobs.run(Job.objects.get().pk)
        assert died <= Job.objects.get().due_at - timedelta(seconds=seconds) <= timezone.now()


def test_a_fault_on_the_server_fails_the_job_and_shows_no_path(manager, captions, settings, tmp_path):
    settings.MEDIA_ROOT.mkdir()
    (settings.MEDIA_ROOT / "downloads").touch()
    assert finished(manager, "admin:releases", {}).state == "failed"
    page = manager.page("admin:releases")
    assert "Something went wrong on the server" in page
    assert str(tmp_path) not in page


def test_the_page_and_the_command_make_the_same_release_and_both_are_logged(manager, captions, tmp_path):
    transfer = finished(manager, "admin:releases", {"formats": ["coco"]})
    call_command("export_dataset", tmp_path / "out", "--format", "coco")
    archive = zipfile.ZipFile(io.BytesIO(downloaded(manager, transfer)))
    manifest = archive.read(f"{transfer.release_name}/manifest.json")
    assert manifest == (tmp_path / "out" / "manifest.json").read_bytes()
    made = LogEntry.objects.filter(event="release-made", details={"count": 3}).order_by("pk")
    assert [entry.actor for entry in made] == [manager.user, None]
