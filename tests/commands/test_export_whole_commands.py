"""Exports as real processes: killed, raced by writers, and carried to another installation."""

import csv
import json

from benchmarks.phrases import generate_captions
from tests.exporters.releases import files_of, lines_of, phrases_of, splits_of
from tests.statistics.by_hand import assert_describes


def fill(installation, folder, clips):
    """Of each clip's five captions, three have a worker. Sources are shared by three clips."""
    with (folder / "captions.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["clip", "place", "person", "action", "worker"])
        for number, (clip, phrases) in enumerate(generate_captions(clips)):
            writer.writerow([f"動作{clip % 3}/{clip:03}", *phrases, ["a", "b", "c", "", ""][number % 5]])
    sources = "".join(f"動作{clip % 3}/{clip:03},-tape{clip // 3}\n" for clip in range(clips))
    (folder / "sources.csv").write_text(f"clip,source\n{sources}", encoding="utf-8")
    options = ["--create-clips", "--approved", "--sources", folder / "sources.csv"]
    installation.run("import_captions", folder / "captions.csv", *options)


def test_a_release_imported_into_an_empty_installation_exports_the_same(
    installation, new_installation, tmp_path
):
    fill(installation, tmp_path, clips=60)
    first, second = tmp_path / "first", tmp_path / "second"
    installation.run("export_dataset", first, "--seed", 5)
    empty = new_installation()
    empty.run("import_captions", first, "--create-clips", "--approved")
    empty.run("export_dataset", second)
    assert len(phrases_of(first)) == 300
    assert (lines_of(second), splits_of(second)) == (lines_of(first), splits_of(first))


# Runs an export that kills itself, as kill -9 would, just before the first audit event that matches.
KILLED_EXPORT = """
import os, signal, sys
from django.core.management import call_command
def kill(event, arguments):
    if event == {event!r} and str(arguments[0]).endswith({ending!r}):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
call_command("export_dataset", {out!r})
"""


def test_an_export_killed_at_any_stage_leaves_no_half_release(installation, tmp_path):
    fill(installation, tmp_path, clips=30)
    out = tmp_path / "releases" / "out"

    def kill_at(event, ending):
        code = KILLED_EXPORT.format(event=event, ending=ending, out=str(out))
        assert installation.attempt("shell", "-c", code).returncode == -9

    for event, ending in ("open", "dev.jsonl"), ("open", "manifest.json"), ("os.rename", "release"):
        kill_at(event, ending)
        assert not out.exists()
    kill_at("shutil.rmtree", ".partial")  # after it is published
    assert "is intact" in installation.run("verify_release", out)
    assert "already exists" in installation.refuse("export_dataset", out)
    assert list(out.parent.iterdir()) == [out]
    installation.run("export_dataset", tmp_path / "undisturbed")
    assert files_of(out) == files_of(tmp_path / "undisturbed")


# Each commit gives the same new number to every caption's place and every clip's label.
RESTLESS_WRITER = """
import time
from django.db import transaction
from annotation.models import Caption, Clip
for number in range(100_000):
    with transaction.atomic():
        Caption.objects.update(place=f"room{number}")
        Clip.objects.update(label=f"room{number}")
    if number == 0:
        print("writing", flush=True)
    time.sleep(0.01)
"""


def test_a_release_is_one_moment_while_others_write(any_installation, tmp_path):
    fill(any_installation, tmp_path, clips=600)
    with any_installation.start("shell", "-v0", "-c", RESTLESS_WRITER) as writer:
        try:
            assert writer.stdout.readline() == "writing\n"
            any_installation.run("export_dataset", tmp_path / "out")
            assert writer.poll() is None
        finally:
            writer.kill()
    captions = phrases_of(tmp_path / "out")
    (moment,) = {line["label"] for line in lines_of(tmp_path / "out").values()} | {row[1] for row in captions}
    assert moment != "room0"
    assert_describes(json.loads((tmp_path / "out" / "stats.json").read_bytes()), captions)
