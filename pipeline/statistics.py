"""The paper's Table 1 for any set of captions, with the share of unique sentences and the fallback rates."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from pipeline.progress import Progress, silent
from pipeline.text.template import FALLBACKS, SLOTS, Phrases
from pipeline.text.tokenise import DEFAULT_TOKENIZER, tokenizer
from pipeline.vocabulary import vocabulary_sizes

if TYPE_CHECKING:
    import pandas as pd

Statistics = dict[str, Any]  # the contents of stats.json

TABLE_HEADING = ("", "Unique", "Vocabulary", "Mean length", "Median", "Max", "Min")


def compute_statistics(
    captions: Iterable[tuple[Hashable, Phrases]],
    tokenizer_name: str = DEFAULT_TOKENIZER,
    progress: Progress = silent,
) -> Statistics:
    """Each caption comes with a key for its clip. With no captions, every figure is 0."""
    signature = tokenizer(tokenizer_name).signature
    clips, columns = _count_texts(captions)
    total = columns["sentence"].total()
    vocabulary = vocabulary_sizes(columns, tokenizer_name, progress)
    lengths = {name: _lengths(texts) for name, texts in columns.items()}
    fallbacks = {slot: sum(columns[slot][word] for word in words) for slot, words in FALLBACKS.items()}
    return {
        "clips": clips,
        "captions": total,
        "table": {
            name: {"unique": len(texts), "vocabulary": vocabulary[name], **_summary(lengths[name])}
            for name, texts in columns.items()
        },
        "unique_sentence_share": len(columns["sentence"]) / max(total, 1),
        "fallbacks": fallbacks,
        "fallback_rates": {slot: count / max(total, 1) for slot, count in fallbacks.items()},
        "tokenizer": signature,
        "lengths": {name: _histogram(column) for name, column in lengths.items()},
    }


def table_rows(statistics: Statistics) -> list[list[str]]:
    """Table 1 as text, to stand under `TABLE_HEADING`."""
    formats = {"unique": ",", "vocabulary": ",", "mean": ".1f", "median": ".1f", "max": ",", "min": ","}
    return [
        [name.upper() if name in SLOTS else name, *(format(row[key], form) for key, form in formats.items())]
        for name, row in statistics["table"].items()
    ]


def table_notes(statistics: Statistics) -> list[str]:
    return [
        f"Lengths are characters, over all captions. Words are split by {statistics['tokenizer']}.",
        f"Unique sentences: {statistics['unique_sentence_share']:.1%}",
        *(
            f"{slot.upper()} is only a fallback ({', '.join(words)}): "
            f"{statistics['fallbacks'][slot]:,} ({statistics['fallback_rates'][slot]:.1%})"
            for slot, words in FALLBACKS.items()
        ),
    ]


def _count_texts(captions: Iterable[tuple[Hashable, Phrases]]) -> tuple[int, dict[str, Counter[str]]]:
    """The number of clips, and how often each text occurs. One pass, so the captions may be a stream."""
    clips = set()
    columns: dict[str, Counter[str]] = {name: Counter() for name in (*SLOTS, "sentence")}
    places, persons, actions, sentences = columns.values()
    for clip, phrases in captions:
        clips.add(clip)
        places[phrases.place] += 1
        persons[phrases.person] += 1
        actions[phrases.action] += 1
        sentences[phrases.sentence] += 1
    return len(clips), columns


def _lengths(texts: Counter[str]) -> pd.Series[int]:
    """The length of every caption's text, repeats included."""
    import pandas as pd  # only now, so that its 85 MB and the tokenizers' memory are not needed together

    return pd.Series([len(text) for text in texts], dtype="int32").repeat(list(texts.values()))


def _summary(lengths: pd.Series[int]) -> dict[str, float]:
    if lengths.empty:
        return {"mean": 0.0, "median": 0.0, "max": 0, "min": 0}
    return {
        "mean": float(lengths.mean()),
        "median": float(lengths.median()),
        "max": int(lengths.max()),
        "min": int(lengths.min()),
    }


def _histogram(lengths: pd.Series[int]) -> list[int]:
    """How many texts have length 0, length 1, and so on up to the longest."""
    if lengths.empty:
        return []
    return lengths.value_counts().reindex(range(lengths.max() + 1), fill_value=0).tolist()
