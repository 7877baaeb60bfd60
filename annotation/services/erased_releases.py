"""Deleting the release zips on the server that hold an erased name. A release cannot be edited."""

import io
import re
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotation.models import Campaign, Transfer
from annotation.services import jobs
from annotation.services.stored_files import delete_files

DELETED = gettext_noop("This release held an erased person's name, so it was deleted. You can make it again.")


def find_clean_releases(campaign: Campaign, pattern: re.Pattern[str], suffixes: set[str]) -> list[int]:
    """Return the ids of the releases in which `pattern` matches no top-level file with one of `suffixes`."""
    releases = _filter_releases(campaign).exclude(product="")
    return [each.pk for each in releases if not (suffixes and _contains(each.product, pattern, suffixes))]


def delete_other_releases(campaign: Campaign, clean_ids: list[int]) -> None:
    """Call it inside `changing`. A release that is being made starts again, from the redacted text."""
    releases = _filter_releases(campaign).exclude(pk__in=clean_ids)
    for release in releases.filter(state=Transfer.State.RUNNING):
        releases.filter(pk=release.pk).update(state=Transfer.State.WAITING)
        jobs.request(jobs.TRANSFER, release.pk)
    for release in releases.exclude(product=""):
        delete_files(release.product)
        # Made again, it has other content, so it must take a new number.
        releases.filter(pk=release.pk).update(
            state=Transfer.State.FAILED,
            error=DELETED,
            product="",
            product_bytes=0,
            release_number=None,
            counts={},
        )


def _filter_releases(campaign: Campaign) -> QuerySet[Transfer]:
    return campaign.transfers.filter(kind=Transfer.Kind.RELEASE)


def _contains(stored_name: str, pattern: re.Pattern[str], suffixes: set[str]) -> bool:
    """Every other format repeats the text of the card and the split files."""
    try:
        with default_storage.open(stored_name) as file, ZipFile(file) as archive:
            for path in map(PurePosixPath, archive.namelist()):
                if len(path.parts) == 2 and path.suffix in suffixes:
                    with io.TextIOWrapper(archive.open(str(path)), encoding="utf-8") as lines:
                        if any(map(pattern.search, lines)):
                            return True
    except FileNotFoundError, BadZipFile:
        return True  # it cannot be shown to be clean
    return False
