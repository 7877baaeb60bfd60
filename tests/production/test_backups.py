import resource
import stat
from collections import Counter

import pytest

from annotation.services.backups.archive import unsealing
from pipeline.progress import silent
from pipeline.refusal import Refusal
from tests.exporters.releases import files_of
from tests.support.team import Team, enrol, stored_texts

APPROVE_AND_PAY = """
from annotation.services import statements
from tests.support.lab import Lab
lab = Lab(clips=0)
Campaign.objects.update(rate="12.34")
boss = lab.person("boss", "manager")
boss.client.defaults["HTTP_HOST"] = "localhost"
for caption in Caption.objects.all():
    assert boss.decide("approve", caption).status_code == 201
statements.close_period(boss.member, None, None)
"""
STATEMENTS = """
from annotation.services import statements
closed = list(StatementLine.objects.order_by("pk").values())
submitted = {line.worker_id: line.submitted for line in statements.open_lines(Campaign.objects.get())}
captions = list(Caption.objects.order_by("pk").values_list("worker", "action", "status", "created_at"))
print(json.dumps([closed, {worker: n for worker, n in submitted.items() if n}, captions], default=str))
"""
EVERY_ROW = """
from django.apps import apps
models = [model for model in apps.get_models(include_auto_created=True) if model is not LogEntry]
print(json.dumps({m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}, default=str))
"""
INTERRUPTED = """
from annotation.services.caption_import import ImportedCaption, import_captions
from tests.support.lab import GOOD, Lab
lab = Lab()
lab.imported([(0, GOOD, "sato")])
Job.objects.update(leased_until="2999-01-01 00:00Z")
try:
    import_captions(lab.campaign, [ImportedCaption(lab.clips[1].name, GOOD)], progress=lambda *_: 1 / 0)
except ZeroDivisionError:
    assert Caption.with_hidden.count() == 2
"""


def back_up_without_videos(installation, path):
    """Generated rows have no stored files, which the exit status reports."""
    assert installation.attempt("backup", path).returncode == 3


def test_a_backup_under_load_restores_on_both_databases_as_of_one_moment(
    any_installation, new_installation, create_postgresql_database, tmp_path
):
    original, backup = any_installation, tmp_path / "backup"
    team = Team(original.url, enrol(original, workers=6, clips=3000), pause=0.05)
    original.serve()
    with team.working():
        team.wait_for_more(10)
    original.python(APPROVE_AND_PAY)
    original.run("export_dataset", tmp_path / "release")
    with team.working():
        team.wait_for_more(10)
        acknowledged = set(team.acknowledged)
        back_up_without_videos(original, backup)
        team.wait_for_more(10)
    original.stop()
    closed, _, captions = original.python(STATEMENTS)
    assert any(float(line["amount"]) for line in closed)

    cards = set()
    for restored in new_installation(), new_installation(DATABASE_URL=create_postgresql_database()):
        restored.run("restore", backup)
        its_closed, its_open, its_captions = restored.python(STATEMENTS)
        assert acknowledged <= set(stored_texts(restored)) < set(team.acknowledged)
        assert its_captions == captions[: len(its_captions)]
        assert its_closed == closed
        assert its_open == Counter(
            str(worker) for worker, _, status, _ in its_captions if status == "pending"
        )
        assert "ok     queue" in restored.attempt("doctor").stdout
        restored.run("export_dataset", release := restored.home.parent / "release")
        now, then = files_of(release), files_of(tmp_path / "release")
        # The card counts the captions that wait for review, and the manifest has the card's checksum.
        assert {name for name in now | then if now[name] != then[name]} == {"README.md", "manifest.json"}
        cards.add(now["README.md"])
    assert len(cards) == 1

    # On PostgreSQL, new rows need the sequences to have moved on. The old tokens still work.
    restored.serve()
    with Team(restored.url, team.tokens).working() as again:
        again.wait_for_more(3)


def test_every_row_and_file_comes_back_but_never_over_other_data(new_installation, generated_clips, tmp_path):
    original, other, backup = new_installation(), new_installation(), tmp_path / "backup"
    original.run("import_clips", generated_clips)
    original.token("sato")
    original.run("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "already exists" in original.refuse("backup", backup)

    other.token("suzuki")
    before = other.python(EVERY_ROW)
    assert "--overwrite" in other.refuse("restore", backup)
    assert other.python(EVERY_ROW) == before and not (other.home / "files").exists()

    # A disk that fills in the middle leaves what was there.
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    _, errors = other.start("restore", backup, "--overwrite", preexec_fn=little_room).communicate()
    assert "CommandError" in errors and "Traceback" not in errors
    assert other.python(EVERY_ROW) == before

    (other.home / "secret_key").write_text("another key")
    other.run("restore", backup, "--overwrite")
    assert other.python(EVERY_ROW) == original.python(EVERY_ROW)
    assert files_of(other.home / "files") == files_of(original.home / "files")
    assert (other.home / "secret_key").read_text() == (original.home / "secret_key").read_text()


def test_work_that_was_under_way_is_discarded_or_due_again(new_installation, tmp_path):
    original, restored = new_installation(DOKODARE_SECRET_KEY="kept elsewhere"), new_installation()
    original.python(INTERRUPTED)
    back_up_without_videos(original, tmp_path / "backup")
    with unsealing(tmp_path / "backup", silent) as archive:
        assert "secret_key" not in archive.namelist()
    assert "secret key is not the original's" in restored.attempt("restore", tmp_path / "backup").stderr
    waiting = "Job.objects.filter(leased_until=None, kind='assessment')"
    left = f"print([Caption.with_hidden.count(), {waiting}.count()])"
    assert restored.python(left) == [1, 1]


def test_a_damaged_backup_is_refused(installation, tmp_path):
    installation.token("sato")
    installation.run("backup", tmp_path / "good")
    good, bad = (tmp_path / "good").read_bytes(), tmp_path / "bad"
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(0, len(good), 13)]
    for content in [b"", good[:-1], good[1:], good + b"\n", *flipped]:
        bad.write_bytes(content)
        with pytest.raises(Refusal, match="damaged"), unsealing(bad, silent):
            pass
    before = files_of(installation.home)
    assert f"{bad} is damaged" in installation.refuse("restore", bad, "--overwrite")
    assert "No such file" in installation.refuse("restore", tmp_path / "absent")
    assert files_of(installation.home) == before
