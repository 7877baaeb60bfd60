"""`import_captions` as a whole command at the paper's size, while workers go on submitting over HTTP.

    python -m benchmarks.caption_import [--clips 79822]

The file has five generated captions for each clip. The campaign has 2,000 more clips, so work never runs out.
It fails if the import's peak memory is over 1 GB, which holds up to ten times the paper's size.
"""

import argparse
import csv
import os
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.campaign import LABELS, PAPER_CLIPS, generate_home
from benchmarks.phrases import generate_captions
from tests.support.installation import Installation

MAX_PEAK_MEGABYTES = 1000
WORKERS = 8
THINKING_SECONDS = 1
ANSWER = {"place": "公園", "person": "男性", "action": "歩いている"}


def list_clip_names(clip_count: int) -> list[str]:
    return [f"action{number % LABELS:03}/imported{number:07}" for number in range(clip_count)]


def add_clips(clip_count: int) -> None:
    """Queue `clip_count` more clips that share one stored video. Call it in the installation's process."""
    from annotation.models import Clip, Lane
    from annotation.services import slots
    from annotation.services.bulk_sql import insert_rows
    from annotation.services.locking import changing

    original = Clip.objects.earliest("pk")
    campaign = original.campaign
    video = {name: getattr(original, name) for name in ("sha256", "seconds", "width", "height")}
    with changing(campaign):
        rows = ((name, name.partition("/")[0]) for name in list_clip_names(clip_count))
        insert_rows(Clip, ["name", "label"], rows, campaign=campaign, **video)
        slots.recount(campaign, campaign.clips.values_list("pk", flat=True), Lane.FRESH)


def write_table(path: Path, names: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["clip", "place", "person", "action", "worker"])
        for number, (clip, phrases) in enumerate(generate_captions(len(names))):
            writer.writerow([names[clip], *phrases, f"imported{number % 125}"])


def work(url: str, token: str, stop: threading.Event) -> list[float]:
    """The seconds that each submit took. Any failure ends the benchmark."""
    session, waits = requests.Session(), []
    session.headers["Authorization"] = f"Token {token}"
    reply = session.post(f"{url}/api/v1/campaigns/default/claim", timeout=60)
    while not stop.wait(THINKING_SECONDS):
        assignment, start = reply.json()["assignments"][0]["id"], time.perf_counter()
        reply = session.post(f"{url}/api/v1/assignments/{assignment}/submit", json=ANSWER, timeout=60)
        reply.raise_for_status()
        waits.append(time.perf_counter() - start)
    return waits


def measure(installation: Installation, table: Path) -> None:
    tokens = [installation.token(f"live{number}") for number in range(WORKERS)]
    installation.serve()
    stop = threading.Event()
    with ThreadPoolExecutor(WORKERS) as pool:
        workers = [pool.submit(work, installation.url, token, stop) for token in tokens]
        start = time.perf_counter()
        try:
            process = installation.start("import_captions", table, stdout=sys.stderr, stderr=None)
            _, status, usage = os.wait4(process.pid, 0)  # this child's usage alone
        finally:
            stop.set()
        seconds = time.perf_counter() - start
    if status:
        sys.exit("The import failed")
    waits = [wait for worker in workers for wait in worker.result()]
    cpu, peak_megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 10**6
    print("| Time | CPU time | Peak memory | Submits meanwhile | Median submit | Slowest submit |")
    print("|---|---|---|---|---|---|")
    print(
        f"| {seconds:.1f} s | {cpu:.1f} s | {peak_megabytes:.0f} MB | {len(waits)} "
        f"| {statistics.median(waits) * 1000:.0f} ms | {max(waits) * 1000:.0f} ms |"
    )
    if peak_megabytes > MAX_PEAK_MEGABYTES:
        sys.exit(f"The import's peak memory is over {MAX_PEAK_MEGABYTES:,} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clips", type=int, default=PAPER_CLIPS)
    clips = parser.parse_args().clips
    with tempfile.TemporaryDirectory() as scratch:
        installation, table = Installation(Path(scratch, "home")), Path(scratch, "captions.csv")
        generate_home(installation.home, 2000, captioned=0)
        installation.python(f"from benchmarks.caption_import import add_clips; add_clips({clips})")
        write_table(table, list_clip_names(clips))
        try:
            measure(installation, table)
        finally:
            installation.stop()


if __name__ == "__main__":
    main()
