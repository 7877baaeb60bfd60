"""Time and memory of whole commands, on a campaign of the paper's size.

    python -m benchmarks.commands [--home FOLDER] [export] [others] [backup]

FOLDER comes from `python -m benchmarks.campaign`, and is changed. Without it, one with five captions
on every clip is generated. Every caption is approved first.
Memory is the peak of the summed resident sets of a command and its children, which needs Linux.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.campaign import PAPER_CLIPS, generate_home, use_home
from tests.support.installation import ROOT, Installation

EVERY_FORMAT = ("--format", "coco", "--format", "parquet", "--format", "csv")


def resident_bytes(pid: int) -> int:
    """Of a process and its descendants. Pages that they share count once for each."""
    with suppress(FileNotFoundError, ProcessLookupError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(
            map(resident_bytes, filter(_has_own_memory, children))
        )
    return 0


def _has_own_memory(pid: int) -> bool:
    """Between vfork and exec, a child is its parent's memory under another id."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return b"manage.py" not in Path(f"/proc/{pid}/cmdline").read_bytes()
    return False


def measure(title: str, home: Path, *arguments: str | Path) -> None:
    command = [sys.executable, ROOT / "manage.py", *arguments]
    before, start, peak = os.times(), time.perf_counter(), 0
    environment = os.environ | {"DOKODARE_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.02)
    seconds, after = time.perf_counter() - start, os.times()
    if process.returncode:
        sys.exit(f"{title} failed")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"| {title} | {seconds:.1f} s | {cpu:.1f} s | {peak / 1e6:.0f} MB |", flush=True)


def approve_everything(home: Path) -> None:
    use_home(home)
    from django.db import connection

    from annotation.models import Basis, Caption, Status

    Caption.objects.filter(status=Status.PENDING).update(status=Status.APPROVED, basis=Basis.BULK)
    print(f"{Caption.objects.count():,} captions\n")
    connection.close()


@contextmanager
def pretend_videos_differ() -> Iterator[None]:
    """The generated clips are links to a few videos, which an export would treat as a few groups."""
    from annotation.services.stored_files import load_records, save_records

    records = load_records().values()
    hashes = (hashlib.sha256(record.name.encode()).hexdigest() for record in records)
    save_records(r._replace(sha256=h, frames_sha256=h[::-1]) for r, h in zip(records, hashes, strict=True))
    try:
        yield
    finally:
        save_records(records)


@pretend_videos_differ()
def export(home: Path, scratch: Path) -> None:
    first, later, full = (scratch / name for name in ("first", "later", "full"))
    measure("`export_dataset`, dealing the split", home, "export_dataset", first, "--new-split")
    measure("`export_dataset`, split already stored", home, "export_dataset", later)
    measure("`export_dataset`, all four formats", home, "export_dataset", full, *EVERY_FORMAT)
    measure("`stats`", home, "stats")
    measure("`verify_release`, all four formats", home, "verify_release", full)
    measure("`compare_releases`", home, "compare_releases", first, full)


def others(home: Path, scratch: Path) -> None:
    measure("`sign_in_link`", home, "sign_in_link")
    measure("`add_user`", home, "add_user", "newcomer", "--role", "worker")
    measure("`doctor`", home, "doctor")
    installation, start = Installation(home), time.perf_counter()
    try:
        installation.serve()
        print(f"| `serve`, until it answers | {time.perf_counter() - start:.1f} s | | |")
    finally:
        installation.stop()


def backup(home: Path, scratch: Path) -> None:
    measure("`backup`", home, "backup", scratch / "backup.zip")
    measure("`restore`", scratch / "restored", "restore", scratch / "backup.zip")


def main() -> None:
    parts = {part.__name__: part for part in (export, others, backup)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--home", type=Path, metavar="FOLDER")
    parser.add_argument("parts", nargs="*", metavar="PART")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch, "home")
        if not options.home:
            generate_home(home, PAPER_CLIPS, captioned=PAPER_CLIPS)
        approve_everything(home)
        print("| Command | Time | CPU time | Peak memory |\n|---|---|---|---|")
        for name in options.parts or parts:
            parts[name](home, Path(scratch))


if __name__ == "__main__":
    main()
