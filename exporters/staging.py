"""Build a release in a hidden folder beside its place, so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.progress import Progress
from pipeline.refusal import Refusal


@dataclass(frozen=True)
class Stage:
    folder: Path
    out: Path

    def flush(self, progress: Progress) -> None:
        """Put the files on the disk, so that a power cut cannot leave a published release with empty ones."""
        paths = [path for path in self.folder.rglob("*") if path.is_file()]
        for done, path in enumerate(paths, start=1):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
            progress("Saving to disk", done, len(paths))

    def publish(self) -> None:
        if self.out.is_dir():
            self.out.rmdir()  # fails unless it is still empty
        self.folder.rename(self.out)


@contextmanager
def staged(out: Path) -> Iterator[Stage]:
    """Whatever is not published is removed on leaving or, after a kill, by the next export to `out`."""
    try:
        target = out.resolve()
        if target == Path.cwd() or os.path.ismount(target):
            raise Refusal(
                f"A release cannot take the place of {target}, which is the current folder or a mounted "
                "disk. Name a new folder inside it."
            )
        scratch = target.parent / f".{target.name}.partial"
        scratch.mkdir(parents=True, exist_ok=True)
        with FileLock(scratch / "lock", blocking=False):
            try:
                if target.exists() and not (target.is_dir() and not any(target.iterdir())):
                    raise Refusal(
                        f"{out} already exists, and an export overwrites nothing. Name a new folder."
                    )
                stage = Stage(scratch / "release", target)
                shutil.rmtree(stage.folder, ignore_errors=True)
                stage.folder.mkdir()
                yield stage
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except Timeout as error:
        raise Refusal(f"Another export is writing {out}.") from error
    except OSError as error:
        raise Refusal(f"Cannot write the release to {out}: {error}.") from error
