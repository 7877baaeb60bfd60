"""Opening an input file, and naming it in every refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

import charset_normalizer

from pipeline.refusal import Refusal

MAX_BYTES = 2 * 10**9
MAX_LINE_LENGTH = 4_000_000
ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
SAMPLE_BYTES = 8 * 2**20

_UP_TO_LAST_SEPARATOR = re.compile(rb".*[\r\n,]|.*", re.DOTALL)
_NOT_TEXT = 'it is not text in one of UTF-8, UTF-16, CP932 and EUC-JP. Save it as "CSV UTF-8" or as xlsx.'


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refusals raised inside say only what is wrong. This adds the file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"it is over the limit of {MAX_BYTES // 10**9} GB. Split it into several files.")
        yield
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    except Refusal as refusal:
        raise Refusal(f"Cannot read {path}: {refusal}") from refusal


@contextmanager
def open_text(path: Path) -> Iterator[TextIOWrapper]:
    """Open `path` as a text stream with untranslated line endings, positioned after any byte-order mark."""
    # The default threshold rejects short tables that contain half-width kana.
    match = charset_normalizer.from_bytes(_read_sample(path), cp_isolation=ENCODINGS, threshold=100).best()
    if match is None:
        raise Refusal(_NOT_TEXT)
    try:
        with path.open(encoding=match.encoding.replace("utf_8", "utf_8_sig"), newline="") as file:
            yield file
    except UnicodeError as error:
        raise Refusal(_NOT_TEXT) from error


def _read_sample(path: Path) -> bytes:
    """Return at most `SAMPLE_BYTES` from the start of `path`, ending at a character boundary."""
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES and (match := _UP_TO_LAST_SEPARATOR.match(sample)):
        return match[0] + b"\0" * (match.end() % 2)  # the padding completes a UTF-16 code unit
    return sample


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


def iter_lines(file: TextIOWrapper) -> Iterator[str]:
    """Yield the lines of `file`, and refuse one longer than `MAX_LINE_LENGTH` without loading it."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise Refusal(f"line {number} is over the limit of {MAX_LINE_LENGTH:,} characters.")
        yield line
