"""BLEU-4, ROUGE-L and CIDEr-D with the definitions and constants of pycocoevalcap 1.2, and exact match.

Scoring has two steps. `item_statistics` gives a row of numbers for each item, and `scores` turns the sum
of any rows into scores, so a bootstrap only has to add rows up again.
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from baselines.scoring.ngrams import Corpus, Counts, changes, count_ngrams, encode

METRICS = {"bleu4": "BLEU-4", "rouge_l": "ROUGE-L", "cider": "CIDEr", "exact_match": "Exact"}

LONGEST_NGRAM = 4
BLEU_TINY, BLEU_SMALL = 1e-15, 1e-9
ROUGE_BETA = 1.2
CIDER_SIGMA = 6.0

# The columns of the statistics.
MATCHED, GUESSED = slice(0, 4), slice(4, 8)
LENGTH, REFERENCE_LENGTH, ROUGE, CIDER, EXACT, ITEMS = range(8, 14)


def item_statistics(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> np.ndarray:
    """One row for each item. Sentences are words with spaces between them; every item has a reference."""
    corpus = encode(hypotheses, references)
    lengths = corpus.lengths[corpus.hypothesis]
    statistics = np.ones((len(hypotheses), ITEMS + 1))
    statistics[:, LENGTH] = lengths
    statistics[:, GUESSED] = np.maximum(lengths[:, None] - np.arange(LONGEST_NGRAM), 0)
    statistics[:, REFERENCE_LENGTH] = _closest_reference_length(corpus)
    with ThreadPoolExecutor(1) as helper:  # NumPy lets it compare one order while the next is counted
        compared = helper.map(partial(_compare_ngrams, corpus), count_ngrams(corpus, LONGEST_NGRAM))
        statistics[:, ROUGE], statistics[:, EXACT] = _rouge_and_exact_match(corpus)
        matched, cosines = zip(*compared, strict=True)
    statistics[:, MATCHED] = np.transpose(matched)
    statistics[:, CIDER] = _cider(corpus, np.mean(cosines, axis=0))
    return statistics


def scores(totals: np.ndarray) -> dict[str, np.ndarray]:
    """The scores for a sum of rows of statistics, or for a stack of such sums."""
    precisions = (totals[..., MATCHED] + BLEU_TINY) / (totals[..., GUESSED] + BLEU_SMALL)
    ratio = (totals[..., LENGTH] + BLEU_TINY) / (totals[..., REFERENCE_LENGTH] + BLEU_SMALL)
    return {
        "bleu4": precisions.prod(axis=-1) ** (1 / LONGEST_NGRAM) * np.exp(np.minimum(1 - 1 / ratio, 0)),
        "rouge_l": totals[..., ROUGE] / totals[..., ITEMS],
        "cider": totals[..., CIDER] / totals[..., ITEMS],
        "exact_match": totals[..., EXACT] / totals[..., ITEMS],
    }


def corpus_scores(statistics: np.ndarray) -> dict[str, float]:
    return {metric: float(value) for metric, value in scores(statistics.sum(axis=0)).items()}


def _closest_reference_length(corpus: Corpus) -> np.ndarray:
    lengths = corpus.lengths[corpus.hypothesis]
    excess = corpus.lengths - lengths[corpus.item]
    # The distance counts double, and being longer costs one more, so that ties go to the shorter.
    distance, longer = np.divmod(-corpus.best_reference(-2 * np.abs(excess) - (excess > 0)), 2)
    return lengths + np.where(longer, distance, -distance)


def _compare_ngrams(corpus: Corpus, counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """For one order: each item's clipped matches, and each sentence's clipped cosine with its hypothesis."""
    items, sentences = len(corpus.hypothesis), len(corpus.item)
    item = corpus.item[counts.sentence]
    in_reference = corpus.is_reference[counts.sentence]

    # A group is one n-gram in one item. The hypothesis, if it has the n-gram, is the group's first entry.
    new_group = changes(counts.gram) | changes(item)
    first = np.flatnonzero(new_group)
    sizes = np.diff(first, append=len(item))
    hypothesis_count = np.where(in_reference[first], 0, counts.count[first])
    documents = np.bincount(counts.gram[first], (sizes > 1) | in_reference[first])
    squared_idf = (np.log(items) - np.log(np.maximum(documents, 1))) ** 2
    weighted = counts.count * squared_idf[counts.gram]
    norms = np.sqrt(np.bincount(counts.sentence, counts.count * weighted, sentences))

    hypothesis_count = np.repeat(hypothesis_count, sizes)
    shared = np.flatnonzero(in_reference & (hypothesis_count > 0))
    clipped = np.minimum(hypothesis_count[shared], counts.count[shared])
    products = np.bincount(counts.sentence[shared], clipped * weighted[shared], sentences)
    both_norms = norms * norms[corpus.hypothesis[corpus.item]]

    first_shared = np.flatnonzero(new_group[shared - 1])
    matched = np.bincount(item[shared[first_shared]], np.maximum.reduceat(clipped, first_shared), items)
    return matched, products / np.where(both_norms > 0, both_norms, 1)


def _cider(corpus: Corpus, cosines: np.ndarray) -> np.ndarray:
    bigrams = np.maximum(corpus.lengths - 1, 0)
    difference = bigrams - bigrams[corpus.hypothesis[corpus.item]]
    penalised = cosines * np.exp(-(difference**2) / (2 * CIDER_SIGMA**2))
    return 10 * np.bincount(corpus.item, penalised) / (np.bincount(corpus.item) - 1)


def _rouge_and_exact_match(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    # rapidfuzz is fastest on strings, so each word becomes one character while there are enough of them.
    words: Sequence = (
        corpus.words.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        if corpus.vocabulary_size <= sys.maxunicode
        else corpus.words.tolist()
    )
    ends = np.cumsum(corpus.lengths).tolist()
    sentences = [words[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    hypothesis = corpus.hypothesis[corpus.item]
    common = cpdist([sentences[index] for index in hypothesis.tolist()], sentences, scorer=LCSseq.similarity)

    same = (common == corpus.lengths) & (common == corpus.lengths[hypothesis])
    common = np.maximum(common, same)  # two empty sentences agree
    precision = corpus.best_reference(common / np.maximum(corpus.lengths[hypothesis], 1))
    recall = corpus.best_reference(common / np.maximum(corpus.lengths, 1))
    weighted_sum = recall + ROUGE_BETA**2 * precision
    rouge = (1 + ROUGE_BETA**2) * precision * recall / np.where(weighted_sum > 0, weighted_sum, 1)
    return rouge, corpus.best_reference(same)
