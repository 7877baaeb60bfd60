"""How long work reports its progress, and the bars that show it in a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Called with the name of a stage, the steps done, and the steps in all.
Progress = Callable[[str, int, int], None]

SECONDS_BETWEEN_LOG_LINES = 10


def silent(stage: str, done: int, total: int) -> None:
    pass


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """One bar for each stage on standard error or, where that is a file or a pipe, a line now and then."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        redirect_stdout=False,
    )
    tasks: dict[str, progress.TaskID] = {}
    last_line = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last_line
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total)
        if not console.is_terminal and time.monotonic() - last_line > SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            console.out(f"{stage} {done}/{total}", highlight=False)

    with bars:
        yield show
