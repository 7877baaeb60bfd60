"""Runs the benchmarks one after another, and prints what each measures.

    python -m benchmarks [--clips 79822] [NAME…]

It needs what the tests need, Linux, and an otherwise idle machine.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.campaign import PAPER_CLIPS, generate_home

NAMES = (
    "embedded",
    "production",
    "commands",
    "caption_import",
    "table_limits",
    "clip_import",
    "checks",
    "baselines",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clips", type=int, default=PAPER_CLIPS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark called {unknown.pop()}")
    size = ["--clips", str(options.clips)]
    with tempfile.TemporaryDirectory() as scratch:
        original, copy = Path(scratch, "original"), Path(scratch, "copy")
        arguments = {
            "embedded": ["benchmarks.serving", "--home", copy],
            "production": ["benchmarks.serving", "--production", *size],
            "commands": ["benchmarks.commands", "--home", copy],
            "caption_import": ["benchmarks.caption_import", *size],
        }
        for name in options.names or NAMES:
            command = arguments.get(name, [f"benchmarks.{name}"])
            if copy in command:
                if not original.exists():
                    generate_home(original, options.clips)
                shutil.copytree(original, copy, symlinks=True)
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, "-m", *command], check=True)
            shutil.rmtree(copy, ignore_errors=True)


if __name__ == "__main__":
    main()
