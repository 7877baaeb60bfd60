"""User names: which are valid, and which spellings refer to the same person."""

import re
import unicodedata

from annotation.models.campaigns import PSEUDONYM

MAX_NAME_LENGTH = 150
_PUNCTUATION = set(" @.+-_'’・·=゠")
_VARIATION_SELECTORS = re.compile("[\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_SPACE_BETWEEN_NON_ASCII = re.compile(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])")


def clean_name(typed: str) -> str:
    """Return the stored form: `typed` in NFC, trimmed, with each run of whitespace as one space."""
    name = unicodedata.normalize("NFC", typed).strip()
    return re.sub(r"\s+", lambda run: "\u3000" if "\u3000" in run[0] else " ", name)


def normalize_name(name: str) -> str:
    """Remove differences of width, variation selectors and word separators, but not of letter case."""
    plain = _VARIATION_SELECTORS.sub("", unicodedata.normalize("NFKC", name))
    return _SPACE_BETWEEN_NON_ASCII.sub("", " ".join(plain.replace("_", " ").split()))


def get_name_key(name: str) -> str:
    """Return a key that is equal for all spellings of one name, such as 山田 花子 and 山田_花子."""
    return normalize_name(name).casefold()


def is_valid_name(name: str) -> bool:
    key = get_name_key(name)
    has_valid_characters = all(
        character in _PUNCTUATION or unicodedata.category(character)[0] in "LMN"
        for character in unicodedata.normalize("NFKC", name)
    )
    return (
        bool(key) and len(name) <= MAX_NAME_LENGTH and has_valid_characters and not PSEUDONYM.fullmatch(key)
    )
