"""A phrase with its morphemes, tagged once for every rule."""

from pipeline.text.morphology import Morpheme, analyse
from pipeline.text.template import Slot

Span = tuple[int, int]

SYMBOLS = ("補助記号", "空白")


def is_hiragana(text: str) -> bool:
    return bool(text) and min(text) >= "ぁ" and max(text) <= "ゖ"


def is_nominal(morpheme: Morpheme) -> bool:
    return morpheme.kind in ("名詞", "代名詞") or "名詞的" in morpheme.pos


def is_verb(morpheme: Morpheme) -> bool:
    return morpheme.kind == "動詞" or "動詞的" in morpheme.pos


def can_end_a_clause(morpheme: Morpheme) -> bool:
    """The two forms are spelled alike in verbs, so the tagger's choice between them means little."""
    return morpheme.form.startswith(("終止形", "連体形"))


class Parsed:
    """Symbols at the end are left out of `morphemes`: they are the punctuation rule's business alone."""

    __slots__ = ("morphemes", "slot", "starts", "text")

    def __init__(self, slot: Slot, text: str) -> None:
        self.slot = slot
        self.text = text
        self.morphemes = analyse(text)
        while self.morphemes and self.morphemes[-1].kind in SYMBOLS:
            self.morphemes.pop()
        self.starts: list[int] = []
        position = 0
        for morpheme in self.morphemes:
            position = text.find(morpheme.surface, position)
            self.starts.append(position)
            position += len(morpheme.surface)

    @property
    def whole(self) -> Span:
        return 0, len(self.text)

    def span(self, first: int, last: int | None = None) -> Span:
        """Where the morphemes from `first` to `last`, both included, lie in the text."""
        last = first if last is None else last
        return self.starts[first], self.starts[last] + len(self.morphemes[last].surface)

    def upto(self, last: int) -> str:
        return self.text[: self.span(last)[1]]

    def without(self, span: Span) -> str:
        return self.text[: span[0]] + self.text[span[1] :]

    def is_boundary(self, position: int) -> bool:
        return position in self.starts or position >= self.span(-1)[1] or self.text[position] == " "
