"""The pieces of Markdown that the card is made of."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$!]")


def plain(text: str) -> str:
    """Users' text, on one line and with nothing that could act as Markdown or HTML within a line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def verbatim(text: str, language: str = "text") -> str:
    """A code block whose fence is longer than any run of backticks inside it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return "\n".join([fence + language, *text.strip().splitlines(), fence])


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *cells))
