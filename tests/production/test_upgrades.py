import os
import sqlite3
from contextlib import closing

from tests.exporters.releases import files_of
from tests.support.processes import wait_until

NAME = "print(json.dumps(Campaign.objects.get().name))"


def name_in(copy):
    with closing(sqlite3.connect(copy)) as database:
        return database.execute("SELECT name FROM annotation_campaign").fetchone()[0]


def test_a_migration_takes_a_copy_and_the_older_version_then_refuses_the_folder(installation, later_version):
    installation.token("sato")
    older = installation.environment
    installation.environment = older | later_version
    installation.run("sign_in_link")
    (copy,) = installation.home.glob("copies/before-migration-*")
    assert name_in(installation.home / "dokodare.sqlite3") == f"migrated {name_in(copy)}"

    installation.environment = older
    before = files_of(installation.home)
    for command in ("serve", "migrate", "doctor"):
        assert "comes from a newer version" in installation.refuse(command)
    assert files_of(installation.home) == before


def test_a_backup_restores_in_a_later_version_but_not_in_an_earlier(
    any_installation, new_installation, later_version, tmp_path
):
    older, later = new_installation(), any_installation
    older.token("sato")
    older.run("backup", tmp_path / "old")
    later.environment |= later_version
    later.run("restore", tmp_path / "old")
    assert later.python(NAME) == f"migrated {older.python(NAME)}"
    later.run("backup", tmp_path / "new")
    assert "comes from a newer version" in older.refuse("restore", tmp_path / "new", "--overwrite")


def test_the_server_keeps_five_daily_copies_and_recent_ones_from_migrations(installation):
    installation.token("sato")
    copies = installation.home / "copies"
    copies.mkdir()
    for name in [
        *(f"daily-2020-01-0{day}" for day in range(1, 8)),
        "before-migration-1",
        "before-migration-2",
    ]:
        (copies / f"{name}.sqlite3").touch()
    os.utime(copies / "before-migration-1.sqlite3", (0, 0))
    installation.serve()
    wait_until(lambda: not (copies / "before-migration-1.sqlite3").exists())
    *kept, today = sorted(copies.glob("*.sqlite3"))
    assert [copy.stem for copy in kept] == [
        "before-migration-2",
        *(f"daily-2020-01-0{n}" for n in range(4, 8)),
    ]
    assert name_in(today) == installation.python(NAME)
