"""The code that a crowd worker types back into their platform."""

import re
import secrets
import unicodedata

# Without 0, 1, I, L, O and U, which people misread. Twelve of these 30 make 59 bits.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_PREFIX = "DK"
_LENGTH = 12
# What an IME, or a careful reader, puts between the characters.
_GAP = r"[\s\-‐-―−ー\u200b]"
_SHAPE = re.compile(f"(?<![0-9A-Z]){f'{_GAP}?'.join(_PREFIX)}(?:{_GAP}?[0-9A-Z]){{{_LENGTH}}}")


def new_code() -> str:
    """Letters and digits only, which every platform's form accepts."""
    return _PREFIX + "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))


def codes_in(text: str) -> list[str]:
    """Whatever has a code's shape, in any letter case or width."""
    folded = unicodedata.normalize("NFKC", text).upper()
    return [re.sub(_GAP, "", typed) for typed in _SHAPE.findall(folded)]
