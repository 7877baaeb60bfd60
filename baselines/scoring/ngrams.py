"""A corpus as integer arrays, and its n-grams counted with one sort for each order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np


@dataclass(frozen=True)
class Corpus:
    """The sentences of all items in one row: each item's hypothesis, followed by its references."""

    words: np.ndarray  # the word ids of all sentences, end to end
    vocabulary_size: int
    lengths: np.ndarray  # for each sentence
    item: np.ndarray  # for each sentence
    hypothesis: np.ndarray  # for each item, the index of its first sentence

    @property
    def is_reference(self) -> np.ndarray:
        return self.hypothesis[self.item] != np.arange(len(self.item))

    def best_reference(self, values: np.ndarray) -> np.ndarray:
        """For each item, the greatest of its references' values, given one value for each sentence."""
        return np.maximum.reduceat(np.where(self.is_reference, values, -np.inf), self.hypothesis)


@dataclass(frozen=True)
class Counts:
    """One entry for each n-gram in each sentence, ordered by n-gram and then by sentence."""

    gram: np.ndarray
    sentence: np.ndarray
    count: np.ndarray


def encode(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Corpus:
    """Sentences are words with spaces between them."""
    ids: dict[str, int] = defaultdict(count().__next__)
    lengths: list[int] = []

    def sentences() -> Iterator[list[str]]:
        for hypothesis, its_references in zip(hypotheses, references, strict=True):
            for sentence in (hypothesis, *its_references):
                words = sentence.split()
                lengths.append(len(words))
                yield words

    words = np.fromiter(map(ids.__getitem__, chain.from_iterable(sentences())), np.int64)
    sizes = np.fromiter(map(len, references), np.int64) + 1
    item = np.repeat(np.arange(len(sizes)), sizes)
    return Corpus(words, len(ids), np.array(lengths), item, np.cumsum(sizes) - sizes)


def count_ngrams(corpus: Corpus, longest: int) -> Iterator[Counts]:
    """The counts of unigrams, then of bigrams, and so on.

    An n-gram's key is the rank of its first n - 1 words and the id of its last, so keys stay below
    words × vocabulary at any order.
    """
    sentence_at = np.repeat(np.arange(len(corpus.lengths), dtype=np.int32), corpus.lengths)
    position = np.arange(len(corpus.words))
    words_left = np.cumsum(corpus.lengths)[sentence_at] - position
    rank = np.zeros_like(corpus.words)
    for order in range(longest):
        position = np.flatnonzero(words_left > order)
        keys = rank[position] * corpus.vocabulary_size + corpus.words[position + order]
        keys, position = sort_pairs(keys, position)
        new_gram = changes(keys)
        gram = np.cumsum(new_gram) - 1
        rank[position] = gram
        sentence = sentence_at[position]
        starts = np.flatnonzero(new_gram | changes(sentence))
        yield Counts(gram[starts], sentence[starts], np.diff(starts, append=len(gram)))


def sort_pairs(keys: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort by key and then by position. One integer holding both sorts several times faster, if they fit."""
    bits = int(positions.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.lexsort((positions, keys))
        return keys[order], positions[order]
    packed = keys << bits | positions
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def changes(values: np.ndarray) -> np.ndarray:
    """True where a run of equal values begins."""
    begins = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins
