"""`import_captions` on a generated file past each stated limit of a table, under a 1 GB cap on its data.

    python -m benchmarks.table_limits

It fails unless each file is refused with its cause in two seconds of CPU time, start-up included.
"""

import json
import os
import resource
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from pipeline.readers import caption_plan, files, workbook
from tests.support.installation import Installation

MAX_SECONDS = 2
MAX_DATA_BYTES = 10**9
HEADER = "clip,place,person,action,worker\n"


def generate_files(directory: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file, and a text that its refusal must contain."""

    def write_file(name: str, text: str, size: int = 0) -> Path:
        (directory / name).write_text(text, encoding="utf-8")
        if size:
            os.truncate(directory / name, size)
        return directory / name

    yield write_file("large.csv", HEADER, files.MAX_BYTES + 1), "limit of 2 GB"
    yield write_file("long-line.csv", HEADER, files.MAX_BYTES), "line 2 is over the limit"
    yield write_file("long-line.jsonl", '{"clip": "', files.MAX_BYTES), "line 1 is over the limit"
    yield (
        write_file("long-item.json", json.dumps([{"clip": "a" * 5 * files.MAX_LINE_LENGTH}])),
        "over the limit",
    )
    yield write_file("deep.json", "[" * 10**6), "not valid JSON"
    yield write_file("late-header.csv", "title\n" * 50 + HEADER + "a,道,人,歩く,w\n" * 10**6), "no column"
    yield write_file("long-cell.csv", f"{HEADER}a,{'園' * 131_073},人,歩く,w"), "limit of 131,072"
    yield (
        write_file("long-phrase.csv", f"{HEADER}a,{'園' * (caption_plan.MAX_PHRASE + 1)},人,歩く,w"),
        "limit of 1,000",
    )
    yield (
        write_file("long-name.csv", f"{HEADER}{'a' * (caption_plan.MAX_NAME + 1)},道,人,歩く,w"),
        "limit of 500",
    )

    book = openpyxl.Workbook()
    book.active.append(HEADER.strip().split(","))
    book.active["Z1048576"] = "note"
    for name in "far-cell.xlsx", "large.xlsx":
        book.save(directory / name)
    with (
        zipfile.ZipFile(directory / "large.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("padding", "w") as padding,
    ):
        for _ in range(workbook.MAX_UNPACKED_BYTES // 10**6):
            padding.write(bytes(10**6))
    yield directory / "far-cell.xlsx", "stray cells"
    yield directory / "large.xlsx", "unpacked, it is over the limit"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_DATA_BYTES, MAX_DATA_BYTES))


def main() -> None:
    failures = []
    print("| File | CPU time | Peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch, "home"))
        installation.run("migrate")
        for path, cause in generate_files(Path(scratch)):
            process = installation.start("import_captions", path, "--create-clips", preexec_fn=cap_memory)
            message = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime
            print(f"| {path.name} | {seconds:.1f} s | {usage.ru_maxrss * 1024 / 10**6:.0f} MB |", flush=True)
            if not status or cause not in message or seconds > MAX_SECONDS:
                failures.append(f"{path.name}: {message[-300:]}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
