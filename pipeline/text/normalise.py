"""Changes to a phrase that are certain and harmless, so that nobody is asked about them."""

import re
import unicodedata

from pipeline.text.template import Phrases

_NEEDS_NOTHING = re.compile("[0-9A-Za-z、々ぁ-ゖァ-ー一-鿿]*")
# Only widths are folded. NFKC on everything would also rewrite ① and ㎡, which the writer chose.
_OTHER_WIDTH = re.compile("[\uff01-\uffee]+")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad"
    "\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_SPACE_OUTSIDE_LATIN = re.compile("(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


def _tidy(phrase: str) -> str:
    phrase = _INVISIBLE.sub("", phrase)
    phrase = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), phrase)
    phrase = _SPACE_OUTSIDE_LATIN.sub("", " ".join(phrase.split()))
    return unicodedata.normalize("NFC", phrase).replace("~", "〜").rstrip("。.")


def normalise(phrase: str) -> str:
    """Fold widths, compose kana, and drop spaces (but one between Latin words) and a final full stop."""
    # One step can make work for another: composing an accent turns the letter beside a space non-ASCII.
    while not _NEEDS_NOTHING.fullmatch(phrase) and (tidied := _tidy(phrase)) != phrase:
        phrase = tidied
    return phrase


def normalise_phrases(typed: Phrases) -> Phrases:
    return Phrases(*map(normalise, typed))
