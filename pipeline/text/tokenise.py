"""The tokenizers that statistics and scores can be computed with."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pipeline.refusal import Refusal

DEFAULT_TOKENIZER = "unidic"

# KyTea's own setting. Child processes inherit it, and unlike KyTea's options it may hold spaces.
KYTEA_MODEL = "KYTEA_MODEL"


@dataclass(frozen=True)
class Tokenizer:
    signature: str
    split: Callable[[str], list[str]]


def _characters(text: str) -> list[str]:
    return list("".join(text.split()))


def _unidic() -> Tokenizer:
    # Imported here so that the other tokenizers work where fugashi is not installed.
    import unidic_lite

    from pipeline.text.morphology import words

    return Tokenizer(f"unidic-lite-{unidic_lite.VERSION}", words)


def _kytea() -> Tokenizer:
    model = os.environ.get(KYTEA_MODEL)
    if not model:
        raise Refusal(
            f"KyTea comes without a model. Get one from https://www.phontron.com/kytea/, "
            f"unpack it, and set {KYTEA_MODEL} to the file."
        )
    try:
        from Mykytea import Mykytea

        digest = hashlib.sha256(Path(model).read_bytes()).hexdigest()
        analyser = Mykytea("-notags")
    except ImportError as error:
        raise Refusal("KyTea is not installed. Install it with: pip install kytea") from error
    except (OSError, RuntimeError) as error:
        raise Refusal(f"Cannot read the KyTea model {model}: {error}") from error

    def words(text: str) -> list[str]:
        return " ".join(analyser.getWS(text)).split() if text else []

    return Tokenizer(f"kytea-{digest[:8]}", words)


TOKENIZERS: dict[str, Callable[[], Tokenizer]] = {
    "unidic": _unidic,
    "char": lambda: Tokenizer("char", _characters),
    "space": lambda: Tokenizer("space", str.split),
    "kytea": _kytea,
}


def tokenizer(name: str = DEFAULT_TOKENIZER) -> Tokenizer:
    if name not in TOKENIZERS:
        raise Refusal(f"There is no tokenizer called {name}. Choose from {', '.join(TOKENIZERS)}.")
    return TOKENIZERS[name]()
