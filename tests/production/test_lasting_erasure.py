"""An erased name leaves every file on the server, and neither an import nor a restore brings it back."""

import sqlite3
import zipfile
from contextlib import closing

NAME = "勅使河原"
TABLE = f"""clip,place,person,action,worker
a,台所,女性,皿を洗っている,{NAME} 花子
b,公園,男性,走っている,{NAME} 花子
a,台所,{NAME}花子さん,料理している,佐藤
b,公園,{NAME}花子さん,歩いている,
"""
PRELUDE = """
from django.conf import settings
from annotation.services import database_copies
from tests.app.transferring import finished
from tests.support.lab import Lab
settings.ALLOWED_HOSTS.append("testserver")
manager = Lab(clips=0).person("manager", "manager")
"""
RELEASE_AND_COPY = """
finished(manager, "admin:releases", {"formats": ["csv"], "split_by": "clip", "tokenizer": "char"})
assert Transfer.objects.get().product, Transfer.objects.get().error
if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    database_copies.copy_before_migration()
"""
ERASE = f"""
member = Membership.objects.get(name__startswith="{NAME}")
assert "is erased" in manager.post("admin:erase", dict(erase=1, notes=1, captions=1), member.pk).text
"""
CAPTIONS = """
rows = Caption.objects.order_by("pk").values_list("worker__name", "person", "version")
print(json.dumps(list(rows)))
"""


def find_files_with_name(directory):
    def read_contents(path):
        if not zipfile.is_zipfile(path):
            return [path.read_bytes()]
        with zipfile.ZipFile(path) as archive:
            return list(map(archive.read, archive.namelist()))

    files = [path for path in directory.rglob("*") if path.is_file()]
    return {path.parent.name for path in files if any(NAME.encode() in each for each in read_contents(path))}


def test_an_erased_name_stays_erased(any_installation, tmp_path):
    installation, table = any_installation, tmp_path / "captions.csv"
    table.write_text(TABLE, encoding="utf-8")
    installation.token("佐藤")
    installation.run("backup", tmp_path / "before-import.zip")
    installation.run("import_captions", table, "--create-clips", "--approved")
    installation.python(PRELUDE + RELEASE_AND_COPY)
    installation.run("backup", tmp_path / "before-erasure.zip")
    is_sqlite = "DATABASE_URL" not in installation.environment
    assert find_files_with_name(installation.home) >= {"downloads", *["copies"] * is_sqlite}

    erased = installation.python(PRELUDE + ERASE + CAPTIONS)
    assert [person for _, person, _ in erased].count("人さん") == 2
    assert find_files_with_name(installation.home) == set()
    if is_sqlite:
        (copy,) = installation.home.glob("copies/*.sqlite3")
        with closing(sqlite3.connect(copy)) as database:
            assert database.execute("SELECT count(*) FROM annotation_caption").fetchone() == (4,)

    installation.run("import_captions", table, "--approved", "--update")
    assert installation.python(CAPTIONS) == erased

    # The first backup lacks the person, so the record of the erasure must outlive it.
    installation.run("restore", tmp_path / "before-import.zip", "--overwrite", "--yes")
    assert "stay so: 1" in installation.run(
        "restore", tmp_path / "before-erasure.zip", "--overwrite", "--yes"
    )
    assert installation.python(CAPTIONS) == erased
    assert find_files_with_name(installation.home) == set()
