"""A table that is read within its request, and not kept."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from pipeline.refusal import Refusal

MOST_BYTES = 2 * 10**6


def read_upload[Rows](upload: Any, read: Callable[[Path, list[str]], Rows], notes: list[str]) -> Rows:
    """For a form's `clean`, where a reader's refusal becomes the field's error. `read` appends to `notes`."""
    if upload.size > MOST_BYTES:
        raise forms.ValidationError(_("The file is over the limit of 2 MB."))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table{Path(upload.name).suffix[:10]}")
        path.write_bytes(upload.read())
        try:
            return read(path, notes)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal).replace(str(path), upload.name).split("\n")) from None
