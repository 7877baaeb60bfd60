"""Scoring text as people write it: normalise, tokenise, then the metrics."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from baselines.processes import count_usable_cpus, open_process_pool
from baselines.scoring.metrics import item_statistics
from pipeline.text.normalise import normalise
from pipeline.text.tokenise import Tokenizer, tokenizer

TEXTS_WORTH_A_PROCESS = 30_000


class Scorer:
    """Remembers how it split each text, because the same references are scored again and again."""

    def __init__(self, tokenizer_name: str) -> None:
        self._name, self._tokenizer = tokenizer_name, tokenizer(tokenizer_name)
        self._is_plain = tokenizer_name == "space"
        self._spaced: dict[str, str] = {}
        normalised = "no" if self._is_plain else "yes"
        self.signature = f"tok:{self._tokenizer.signature}|norm:{normalised}|metrics:coco-1.2"

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> np.ndarray:
        if self._is_plain:
            return item_statistics(hypotheses, references)
        self._learn(chain(hypotheses, *references))
        spaced = self._spaced.__getitem__
        return item_statistics(list(map(spaced, hypotheses)), [tuple(map(spaced, r)) for r in references])

    def _learn(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._spaced]
        shares = max(1, min(count_usable_cpus(), len(new) // TEXTS_WORTH_A_PROCESS))
        own, *others = (new[share::shares] for share in range(shares))
        if not others:
            self._spaced.update(zip(own, _space_out(self._tokenizer, own), strict=True))
            return
        with open_process_pool(len(others)) as pool:
            theirs = pool.map(partial(_space_out_in_child, self._name), others)
            spaced = chain(_space_out(self._tokenizer, own), *theirs)
            self._spaced.update(zip(chain(own, *others), spaced, strict=True))


def _space_out(words: Tokenizer, texts: list[str]) -> list[str]:
    return [" ".join(words.split(normalise(text))) for text in texts]


def _space_out_in_child(tokenizer_name: str, texts: list[str]) -> list[str]:
    return _space_out(tokenizer(tokenizer_name), texts)
