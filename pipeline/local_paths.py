"""Recognise and shorten paths on somebody's computer, which may hold their user name."""

import re
from urllib.parse import unquote

_SEPARATOR = r"[/\\¥￥＼]"  # Japanese fonts draw a backslash as a yen sign, and people type what they see
_DRIVE = rf"(?<![A-Za-z0-9])[A-Za-zＡ-Ｚａ-ｚ][:：]{_SEPARATOR}"
_USER_ROOTS = "Users|Ｕｓｅｒｓ|Documents and Settings|ユーザー"
_LOCAL_PATH = re.compile(
    rf"""
    ^["']?(?: {_SEPARATOR}.+{_SEPARATOR} | ~[\w.-]*{_SEPARATOR} | (?i:file|smb|afp|nfs|sftp|ssh):/ )
    | {_DRIVE}
    | (?:^|\W)(?:{_USER_ROOTS.replace(" ", "[ ]")}){_SEPARATOR}.
    | (?:[\s"'(:=]|\.\.)/home/. | [?&]d=home/.
    """,
    re.VERBOSE,
)
_WEB_URL = re.compile(r"https?://(?!.*local-files)")
# Everything up to the last home directory, or else a drive or a network share.
_PRIVATE_ROOT = re.compile(
    rf"""
    ^(?:.*\W)?(?i:{_USER_ROOTS.replace(" ", "[ ]")})/[^/]+
    | ^(?:.*?\W)??home\d*/[^/]+ | ^(?:\w+://[^/]*)?/?(?:(?:run/)?media|Volumes)/[^/]+
    | ^~[^/]* | ^.*{_DRIVE} | ^(?:\w+:)?//[^/]*/[^/]+(?=/)
    """,
    re.VERBOSE,
)


def is_local_path(text: str) -> bool:
    """Return whether `text` is or contains an absolute path. A web URL is not one."""
    return not _WEB_URL.match(text) and _LOCAL_PATH.search(unquote(text)) is not None


def strip_local_path(path: str) -> str:
    """Return the last directory and the file name of `path`, omitting a drive, share or home directory.

    The result is empty if `path` is itself such a directory.
    """
    return "/".join(_list_public_parts(path)[-2:])


def count_public_parts(path: str) -> int:
    """Return how many of the last parts of `path` lie below its drive, share or home directory."""
    return len(_list_public_parts(path))


def _list_public_parts(path: str) -> list[str]:
    decoded = unquote(path) if "://" in path else path
    below_root = _PRIVATE_ROOT.sub("", re.sub(_SEPARATOR, "/", decoded.strip(" \"'")), count=1)
    return [part for part in below_root.split("/") if part]
