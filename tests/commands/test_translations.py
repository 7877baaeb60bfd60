import os
import shutil
import subprocess
import sys

import polib

from tests.support.installation import ROOT
from tests.support.processes import program

CATALOGUE = "annotation/locale/ja/LC_MESSAGES/django"


def translations(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural.get(0) for entry in entries}


def test_the_compiled_catalogue_translates_every_string_in_the_source(tmp_path):
    program("gettext", "xgettext")
    for folder in ("annotation", "templates"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("locale", "__pycache__")
        )
    (tmp_path / "locale").mkdir()
    extract = [sys.executable, "-m", "django", "makemessages", "--locale", "ja"]
    subprocess.run(extract, cwd=tmp_path, check=True, env={"PATH": os.environ["PATH"]})
    used = {
        (entry.msgctxt, entry.msgid) for entry in polib.pofile(tmp_path / "locale/ja/LC_MESSAGES/django.po")
    }
    compiled = translations(polib.mofile(str(ROOT / f"{CATALOGUE}.mo")))
    assert compiled.keys() == used, "run scripts/translate"
    assert compiled == translations(polib.pofile(ROOT / f"{CATALOGUE}.po").translated_entries())
