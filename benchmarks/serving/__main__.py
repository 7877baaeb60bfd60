"""Times the API and every page against a running server.

    python -m benchmarks.serving [--home FOLDER | --production] [--clips 79822] [PART…]

FOLDER comes from `python -m benchmarks.campaign`, and is changed. Without it, a campaign is generated.
--production serves it as docker-compose.yml does, with PostgreSQL, Redis, gunicorn, Celery and nginx.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.campaign import PAPER_CLIPS, generate_home, use_home
from benchmarks.serving.parts import PARTS, Bench
from tests.support.installation import Installation
from tests.support.stack import running_stack


@contextmanager
def embedded(home: Path, clips: int) -> Iterator[Installation]:
    if not home.exists():
        generate_home(home, clips)
    installation = Installation(home)
    try:
        installation.serve()
        yield installation
    finally:
        installation.stop()


@contextmanager
def production(clips: int) -> Iterator[Installation]:
    with running_stack() as stack:
        os.environ |= stack.environment
        generate_home(stack.home, clips)
        stack.python("from django.db import connection; connection.cursor().execute('VACUUM ANALYZE')")
        yield stack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--home", type=Path, metavar="FOLDER")
    where.add_argument("--production", action="store_true")
    parser.add_argument("--clips", type=int, default=PAPER_CLIPS)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch, "home")
        with production(options.clips) if options.production else embedded(home, options.clips) as served:
            use_home(served.home)
            bench = Bench(served, Path(scratch))
            for part in options.parts or PARTS:
                for title, figure in getattr(bench, part)():
                    print(f"| {title} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
