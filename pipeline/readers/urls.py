"""The file that a URL stands for, including the URLs that Label Studio writes into its exports."""

import re
from base64 import urlsafe_b64decode
from urllib.parse import parse_qs, unquote

from pipeline.media.folder import is_video

_ORIGIN = re.compile(r"^[A-Za-z][A-Za-z0-9+]+://[^/]*")
_QUERY_START = re.compile("[?#]")
_HOME_WITHOUT_ROOT = re.compile(r"^(?:home\d*|Users)/[^/]+/.")
# Label Studio stores an upload as upload/PROJECT/1a2b3c4d-NAME, below /data/ or at the root of a bucket.
_UPLOAD = re.compile(r"(?:^|/)upload/\d+/[0-9a-f]{8}-([^/]+)$")


def split_url(reference: str) -> tuple[str, str]:
    """Return the decoded file path in `reference`, and its query or fragment. A plain path is unchanged."""
    path = _ORIGIN.sub("", reference)
    if not path.startswith(("/", "upload/")):
        return reference, ""
    try:
        route, _, query = path.partition("?")
        parameters = parse_qs(query) if query else {}
        if "local-files" in route and "d" in parameters:
            # Relative to Label Studio's document root, which is / by default.
            return _HOME_WITHOUT_ROOT.sub(r"/\g<0>", parameters["d"][0]), ""
        if "filepath" in parameters:  # an upload behind the storage proxy
            return parameters["filepath"][0], ""
        if "fileuri" in parameters:  # a file in cloud storage
            return _ORIGIN.sub("", urlsafe_b64decode(parameters["fileuri"][0] + "==").decode()), ""
        ends = (match.start() for match in _QUERY_START.finditer(path))
        end = next((end for end in ends if is_video(path[:end])), len(path))
        return unquote(path[:end], errors="strict"), path[end:]
    except ValueError:
        return path, ""


def get_upload_name(path: str) -> str | None:
    """Return the file name without its random prefix, if `path` is a Label Studio upload."""
    match = _UPLOAD.search(path)
    return match[1] if match else None


def to_upload_name(file_name: str) -> str:
    """Rename `file_name` as Label Studio does, which is with Django's `get_valid_filename`."""
    return re.sub(r"[^-\w.]", "", file_name.strip().replace(" ", "_"))


def get_file_path(reference: str) -> str:
    """Return the path that `reference` had before it became a URL, as far as that is known."""
    path, _ = split_url(reference)
    return get_upload_name(path) or path
