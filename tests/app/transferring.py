"""Imports and releases, as a manager asks for them."""

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Transfer
from tests.support.lab import run_jobs


def table(name, text, encoding="utf-8"):
    return SimpleUploadedFile(name, text.encode(encoding))


def finished(manager, route, data, *arguments):
    """Send a form, let its job run, and return the newest transfer."""
    assert manager.post(route, data, *arguments).status_code == 200
    run_jobs()
    return Transfer.objects.latest("pk")


def press(manager, transfer, action):
    response = manager.post("admin:transfer", {"action": action}, transfer.pk)
    run_jobs()
    return response


def downloaded(manager, transfer):
    response = manager.get("admin:transfer-download", transfer.pk)
    assert response["Content-Disposition"].startswith("attachment")
    return response.getvalue()


def stored_files():
    return [name for folder in ("uploads", "downloads") for name in default_storage.listdir(folder)[1]]


def use_empty_data_folder(settings, tmp_path):
    settings.DOKODARE_HOME = tmp_path / "data"
    settings.DOKODARE_HOME.mkdir()
    settings.MEDIA_ROOT = settings.DOKODARE_HOME / "files"
