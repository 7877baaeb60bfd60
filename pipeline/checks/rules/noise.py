"""Keys pressed for the sake of it, or by accident."""

import re
from collections.abc import Iterable

from pipeline.checks.parsed import Parsed, Span
from pipeline.checks.rule import Message, Rule, matches

_KANA_ROWS = (
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん "
    "あかさたなはまやらわ いろはにほへと "
    # The rows of a kana keyboard.
    "ぬふあうえおやゆよわほへ たていすかんなにらせ ちとしはきくまのりれけむ つさそひこみもねるめろ"
)
# Neighbouring keys, in a word that never leaves their row.
_KEY_ROWS = "|".join(
    f"(?=[a-z]*(?:{runs}))[{row}]+"
    for row, runs in {
        "qwertyuiop": "qwe|ewq|rtyu|uiop|poiu",
        "asdfghjkl": "asd|dsa|sdf|fds|dfg|gfd|fgh|hgf|ghj|jhg|hjk|kjh|jkl|lkj",
        "zxcvbnm": "zxc|cxz|xcv|cvb|vbn|bnm",
    }.items()
)
_WHOLE_PHRASE = re.compile(
    r"""[ぁ-ゖァ-ー] | (.{1,4}?)\1{2,}.? | (?=.*[一-鿿])(.{2,})\2 | [あいうえおん]{5,}
      | [ぁ-ゖ]*([ぁ-ゖ])\3\3 | (?:ほげ|ふが|ぴよ|てす|あう|ふじこ){2,}""",
    re.VERBOSE,
)

_find_in_part = matches(rf"""
    ([ぁ-ゖァ-ー一-鿿])\1{{3,}}
  | ^[ぁぃぅぇぉっゃゅょゎんァィゥェォッャュョンー]+
  | ^(?:あああ|いいい|ううう|えええ) | [っッ]{{2,}} | っ$ | んん+$ | ああ+$ | [ぁぃぅぇぉゃゅょ]{{2,}}
  | (?<![A-Za-z0-9])(?:{_KEY_ROWS}|([g-vx-z])\2{{3,}})(?![A-Za-z0-9])  # but not an id with digits
""")


def _find(phrase: Parsed) -> Iterable[Span]:
    text = phrase.text
    if _WHOLE_PHRASE.fullmatch(text) or (len(text) > 2 and text in _KANA_ROWS):
        return [phrase.whole]
    return _find_in_part(phrase)


NOISE = Rule(
    id="noise",
    level="error",
    title=Message("Keyboard noise", "意味のない文字"),
    message=Message(
        "This looks like a slip on the keyboard. Please retype it as words.",
        "打ち間違いのようです。意味の通る言葉に直してください。",
    ),
    find=_find,
    allowed=("一人一人", "ひとりひとり"),
    good=(("action", "ぴょんぴょん跳ねている"), ("person", "ママ")),
    bad=(("place", "ああああ"), ("person", "あsdf"), ("action", "持っっている")),
)
