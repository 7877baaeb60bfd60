"""The folders on the server that a campaign's managers may import from. Nothing leads out of them."""

import os
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from annotation.models import AllowedFolder, Campaign, Membership
from annotation.services import log
from annotation.services.errors import Forbidden
from annotation.services.locking import writing
from pipeline.refusal import Refusal


def allow(owner: Membership, typed: str) -> None:
    _check_owner(owner)
    if not Path(typed).is_absolute():
        raise Refusal(_("Give the folder's whole path on the server."))
    folder = _real(Path(typed))
    if not _is_folder(folder):
        raise Refusal(_("There is no such folder on the server."))
    _check_apart_from_data(folder)
    with writing():
        AllowedFolder.objects.get_or_create(campaign=owner.campaign, path=str(folder))
        log.record(owner.user, owner.campaign, "folder-allowed")


def withdraw(owner: Membership, folder: AllowedFolder) -> None:
    _check_owner(owner)
    with writing():
        folder.delete()
        log.record(owner.user, owner.campaign, "folder-withdrawn")


def locate(campaign: Campaign, allowed: str, below: str) -> Path:
    """What lies outside gets the same answer whether or not it exists."""
    if not campaign.allowed_folders.filter(path=allowed).exists():
        raise Refusal(_("The owner no longer allows this folder."))
    _check_apart_from_data(Path(allowed))
    folder = _real(Path(allowed, below))
    if not folder.is_relative_to(allowed) or not _is_folder(folder):
        raise Refusal(_("There is no such folder inside the allowed one."))
    return folder


def leads_inside(path: Path, allowed: str) -> bool:
    return _real(path).is_relative_to(allowed)


def mirror(folder: Path, allowed: str, target: Path) -> list[str]:
    """Link the files below `folder` into `target`, since an import follows every link that it meets.

    Returns what is left out: links to folders or out of the allowed one, and folders that cannot be read.
    """
    left_out: list[Path] = []
    walk = os.walk(folder, onerror=lambda error: left_out.append(Path(error.filename)))
    for parent, folders, files in walk:
        here = Path(parent)
        copy = target / here.relative_to(folder)
        copy.mkdir(parents=True)
        folders[:] = [name for name in folders if not name.startswith(".")]
        left_out += [here / name for name in folders if (here / name).is_symlink()]
        for name in files:
            original = _real(here / name) if (here / name).is_symlink() else here / name
            if original.is_relative_to(allowed):
                (copy / name).symlink_to(original)
            else:
                left_out.append(here / name)
    return sorted(path.relative_to(folder).as_posix() for path in left_out)


def _check_owner(member: Membership) -> None:
    if not (member.user and member.user.is_owner):
        raise Forbidden(_("Only the owner of this installation may allow folders."))


def _check_apart_from_data(folder: Path) -> None:
    for data in settings.DOKODARE_HOME, _real(settings.MEDIA_ROOT):
        if folder.is_relative_to(data) or data.is_relative_to(folder):
            raise Refusal(_("This folder holds Dokodare's own data, or lies inside it. Choose another."))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it does not raise on a loop of links


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (pathlib's raises where the name is too long or unreadable)
