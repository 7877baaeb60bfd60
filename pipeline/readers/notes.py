"""Bounded lists of names and row numbers, for messages about a file of any size."""

from collections.abc import Iterable
from itertools import groupby, islice

MAX_LISTED = 20
MAX_LISTED_ROWS = 10_000


def format_list(names: Iterable[str], separator: str = ", ") -> str:
    """Join the first `MAX_LISTED` of `names`, and count the rest."""
    remaining = iter(names)
    listed = separator.join(name[:200] for name in islice(remaining, MAX_LISTED))
    omitted_count = sum(1 for _ in remaining)
    return f"{listed} and {omitted_count:,} more" if omitted_count else listed


def format_ranges(numbers: Iterable[int]) -> str:
    """Format ascending `numbers` as "2, 5-7"."""
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return format_list(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def format_rows(lines: Iterable[str], row_count: int, max_rows: int) -> list[str]:
    """Return at most `max_rows` of `lines`. If `row_count` is larger, the last one counts the rest."""
    if row_count <= max_rows:
        return list(lines)
    return [*islice(lines, max_rows - 1), f"… and {row_count - max_rows + 1:,} more."]
