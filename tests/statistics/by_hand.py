"""The statistics again, sharing no code with the product: no pandas, and fugashi's own node interface."""

import statistics

import fugashi
import pytest
import unidic_lite

TAGGER = fugashi.GenericTagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


def words(text):
    return [node.surface for node in TAGGER(text)]


def expected_statistics(captions, split=words):
    """For (clip, place, person, action) rows."""
    clips, places, persons, actions = zip(*captions, strict=True)
    sentences = [f"{place}で{person}が{action}" for _, place, person, action in captions]
    table = {}
    for name, texts in ("place", places), ("person", persons), ("action", actions), ("sentence", sentences):
        lengths = [len(text) for text in texts]
        table[name] = {
            "unique": len(set(texts)),
            "vocabulary": len({word for text in texts for word in split(text)}),
            "mean": pytest.approx(sum(lengths) / len(lengths), abs=1e-12),
            "median": statistics.median(lengths),
            "max": max(lengths),
            "min": min(lengths),
        }
    fallbacks = {"place": sum(p in ("部屋", "屋内", "屋外") for p in places), "person": persons.count("人")}
    return {
        "clips": len(set(clips)),
        "captions": len(captions),
        "table": table,
        "fallbacks": fallbacks,
        "fallback_rates": {slot: count / len(captions) for slot, count in fallbacks.items()},
        "unique_sentence_share": len(set(sentences)) / len(captions),
    }


def assert_describes(found, captions, split=words):
    expected = expected_statistics(captions, split)
    assert {key: found[key] for key in expected} == expected
