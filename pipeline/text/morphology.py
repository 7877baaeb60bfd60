"""Morphological analysis with fugashi and unidic-lite."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import fugashi
import unidic_lite

from pipeline.refusal import Refusal

# MeCab adds up costs in 32 bits. When they overflow it returns NULL, and fugashi crashes the process.
MAX_TEXT_LENGTH = 32_000

_per_thread = threading.local()


@dataclass(frozen=True, slots=True)
class Morpheme:
    """A word as UniDic sees it, with 読ん (of 読んで) as the example."""

    surface: str
    kind: str  # 動詞
    pos: tuple[str, ...]  # the part of speech in full: (動詞, 一般, *, *)
    form: str  # 連用形-撥音便
    base: str  # 読む, in the writer's own spelling
    lemma: str  # 読む, however it was spelled
    reading: str  # ヨム, the lemma's; empty for a word that the dictionary lacks
    sound: str  # ヨン, the surface's


def _tagger() -> fugashi.GenericTagger:
    """This thread's tagger. The dictionary is named, so that another installed one cannot change results."""
    if not hasattr(_per_thread, "tagger"):
        folder = unidic_lite.DICDIR
        _per_thread.tagger = fugashi.GenericTagger(f'-Owakati -r "{folder}/mecabrc" -d "{folder}"')
    return _per_thread.tagger


def _readable(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(
            f"The text that begins {text[:20]!r} has {len(text):,} characters, "
            f"over the limit of {MAX_TEXT_LENGTH:,}."
        )
    return text.replace("\0", " ")  # MeCab stops at a NUL


def words(text: str) -> list[str]:
    """The surfaces alone, which is several times faster than `analyse`."""
    return _tagger().parse(_readable(text)).split()


@lru_cache(maxsize=20_000)
def _morpheme(surface: str, raw_features: str) -> Morpheme:
    features = raw_features.split(",")
    kind, pos, form = features[0], tuple(features[:4]), features[5]
    if len(features) <= 10:
        return Morpheme(surface, kind, pos, form, base=surface, lemma=surface, reading="", sound="")
    reading, lemma, _, sound, base = features[6:11]
    return Morpheme(surface, kind, pos, form, base, lemma, reading, sound)


def analyse(text: str) -> list[Morpheme]:
    # Nodes change at the tagger's next call, so they are copied now.
    return [_morpheme(node.surface, node.feature_raw) for node in _tagger()(_readable(text))]
