import shutil

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import AllowedFolder, Clip, LogEntry, Transfer, User
from annotation.services import uploads
from annotation.services.clip_files import video_name
from tests.app.transferring import finished, press, stored_files, table, use_empty_data_folder
from tests.support.lab import Lab, run_jobs


@pytest.fixture
def lab(db, settings, tmp_path):
    use_empty_data_folder(settings, tmp_path)
    return Lab(clips=0)


@pytest.fixture
def videos(generated_clips):
    return sorted(generated_clips.glob("*/*.mp4"))


@pytest.fixture
def owner(lab):
    person = lab.person("chief", "manager")
    User.objects.filter(pk=person.user.pk).update(is_superuser=True)
    return person


@pytest.fixture
def allowed(owner, videos, tmp_path):
    folder = tmp_path / "allowed"
    (folder / "set" / "料理").mkdir(parents=True)
    shutil.copy(videos[0], folder / "set" / "料理" / "a.mp4")
    owner.post("admin:allow-folder", {"path": folder})
    return folder


def begin(manager, **data):
    assert manager.post("admin:imports", data).status_code == 201
    return Transfer.objects.latest("pk")


def send(manager, transfer, path, content=b"not a video"):
    data = {"path": path, "file": SimpleUploadedFile("video", content)}
    return manager.post("admin:upload-file", data, transfer.pk)


def test_an_uploaded_folder_keeps_its_labels_and_good_files(lab, manager, videos, tmp_path):
    transfer = begin(manager, sources=table("元.csv", "動画,元動画\n料理/a,tape", "cp932"))
    assert send(manager, transfer, "料理/a.mp4", b"cut short").status_code == 201
    send(manager, transfer, "料理/a.mp4", videos[0].read_bytes())
    send(manager, transfer, "<b>page.mp4", b"<script>alert(1)</script>")
    assert manager.get("admin:transfer-download", transfer.pk).status_code == 404
    page = manager.post("admin:transfer", {"action": "start"}, transfer.pk).text
    assert "Waiting for its turn" in page
    assert send(manager, transfer, "late.mp4").status_code == 400
    run_jobs()

    assert list(Clip.objects.values_list("name", "label", "source")) == [("料理/a", "料理", "tape")]
    assert lab.person("worker").claim()
    page = manager.page("admin:imports")
    assert ">&lt;b&gt;page.mp4: " in page
    assert str(tmp_path) not in page
    assert stored_files() == []
    assert LogEntry.objects.get(event="clips-imported", actor=manager.user).details == {"count": 1}


def test_an_upload_names_what_it_did_not_use_and_repairs_a_clip(lab, manager, videos):
    def upload(**tables):
        transfer = begin(manager, **tables)
        send(manager, transfer, "a.mp4", videos[0].read_bytes())
        send(manager, transfer, "料理/メモ.txt")
        press(manager, transfer, "start")
        return manager.page("admin:imports")

    page = upload(excludes=table("除外.txt", "b.mp4"), sources=table("元.csv", "clip,source\na,x\nc,y"))
    assert all(
        text in page for text in ("  料理/メモ.txt", "  b.mp4 (除外.txt, line 1)", "  元.csv, row 3: c")
    )
    default_storage.save(name := video_name(Clip.objects.get().sha256), ContentFile(b""))
    assert "<dt>Repaired</dt><dd>1</dd>" in upload() and default_storage.size(name) > 0
    assert "元.csv: no row matches a clip" in upload(sources=table("元.csv", "clip,source\nc,y"))


def test_an_upload_that_the_storage_damaged_is_not_imported(manager, videos):
    transfer = begin(manager)
    send(manager, transfer, "a.mp4", videos[0].read_bytes())
    default_storage.save(transfer.uploads.get().stored_as, ContentFile(videos[1].read_bytes()))
    press(manager, transfer, "start")
    assert "The upload a.mp4 was damaged" in manager.page("admin:imports") and not Clip.objects.exists()


@pytest.mark.parametrize("path", ["../a.mp4", "/a.mp4", "a/./b.mp4", "a\\b.mp4", "a\0.mp4", "", "あ" * 90])
def test_a_path_that_is_no_plain_name_is_refused(manager, path):
    assert send(manager, begin(manager), path).status_code == 400
    assert stored_files() == []


def test_uploads_past_the_limits_are_refused(manager, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BYTES", 20)
    monkeypatch.setattr(uploads, "MOST_FILES", 1)
    transfer = begin(manager)
    assert "over the limit" in send(manager, transfer, "a.mp4", bytes(21)).json()["detail"]
    assert send(manager, transfer, "a.mp4").status_code == 201
    assert "at most" in send(manager, transfer, "b.mp4").json()["detail"]


def test_a_failed_import_says_why_and_its_files_go_with_it(manager, tmp_path):
    transfer = begin(manager)
    assert "no uploaded files" in press(manager, transfer, "start").text
    send(manager, transfer, "notes.txt")
    press(manager, transfer, "start")
    page = manager.page("admin:imports")
    assert "There are no videos below the folder" in page
    assert "Try again" in page
    assert stored_files()
    press(manager, transfer, "remove")
    assert (stored_files(), Transfer.objects.count()) == ([], 0)


def test_clips_come_from_an_allowed_folder_but_not_through_its_links(manager, allowed, videos, tmp_path):
    (allowed / "set" / "out.mp4").symlink_to(videos[1])
    (allowed / "set" / "elsewhere").symlink_to(videos[1].parent)
    (allowed / "actionlist.csv").symlink_to(videos[1])
    transfer = finished(
        manager, "admin:import-folder", {"folder": allowed, "below": "set", "id_prefix": "new"}
    )
    assert list(Clip.objects.values_list("name", "label")) == [("new/料理/a", "料理")]
    assert transfer.notes.split("\n")[1:] == ["elsewhere", "out.mp4"]
    assert (allowed / "set" / "料理" / "a.mp4").exists()


def test_nothing_leads_out_of_an_allowed_folder(manager, allowed, videos):
    outside = videos[0].parent
    (allowed / "link").symlink_to(outside)
    for below in "..", outside, "link", "../absent", "absent", "x" * 999:
        page = manager.post("admin:import-folder", {"folder": allowed, "below": below}).text
        assert "no such folder inside" in page
    assert "Select a valid choice" in manager.post("admin:import-folder", {"folder": outside}).text
    outsider = Lab(slug="other").person("outsider", "manager")
    assert str(allowed) not in outsider.page("admin:import-folder")
    outsider.post("admin:import-folder", {"folder": allowed})
    assert not Transfer.objects.exists()


def test_a_folder_that_is_withdrawn_while_its_import_waits_is_not_read(manager, owner, allowed):
    manager.post("admin:import-folder", {"folder": allowed})
    owner.post("admin:allow-folder", {"withdraw": AllowedFolder.objects.get().pk})
    run_jobs()
    assert "no longer allows" in manager.page("admin:imports")
    assert not Clip.objects.exists()


def test_only_the_owner_allows_folders_and_never_the_data_folder(manager, owner, settings, tmp_path, videos):
    assert manager.post("admin:allow-folder", {"path": videos[0].parent}).status_code == 403
    settings.MEDIA_ROOT.mkdir()
    (tmp_path / "link").symlink_to(settings.DOKODARE_HOME)
    for path in settings.DOKODARE_HOME, settings.MEDIA_ROOT, tmp_path, tmp_path / "link":
        assert "own data" in owner.post("admin:allow-folder", {"path": path}).text
    for path in ".", "", "~":
        assert "whole path" in owner.post("admin:allow-folder", {"path": path}).text
    assert "no such folder" in owner.post("admin:allow-folder", {"path": videos[0]}).text
    assert not AllowedFolder.objects.exists()
