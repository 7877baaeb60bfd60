"""Reading JSON with errors that name the place, and writing files that are never left half done."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipeline.atomic_files import write_atomically
from pipeline.refusal import Refusal


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"{path} is not Unicode text (at byte {error.start}). Save it as UTF-8.") from error


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise Refusal(f"{path}, line {line}, column {error.colno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:  # ValueError: an integer of over 4,300 digits
        raise Refusal(
            f"{path}, from line {first_line}: the JSON is nested too deeply, or has too long a number."
        ) from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def write_json(path: Path, value: Any, *, ascii_only: bool = False) -> None:
    write_text(path, json.dumps(value, ensure_ascii=ascii_only, indent=1) + "\n")


def write_text(path: Path, text: str) -> None:
    with write_atomically(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def short_digest(value: Any) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def a_few(names: Sequence[str], most: int = 5) -> str:
    """The start of a list, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
