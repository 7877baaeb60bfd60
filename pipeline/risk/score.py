"""Joins the signs of a bad caption into one score, with reasons that a reviewer can read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.checks import Message
from pipeline.risk.disagreement import WordWeights, disagreements, is_specific
from pipeline.text.template import FALLBACKS, SLOTS, Phrases

# One finding, one hasty answer or a plain disagreement is enough to reach it; a fallback alone is not.
LOW_RISK = 0.3

_WORTH_A_MENTION = 0.1

REASONS: dict[str, Message] = {
    "errors": Message("Breaks a rule", "ルール違反があります"),
    "warnings": Message("Has a warning", "注意が出ています"),
    "disagreement": Message("Differs from the clip's other captions", "同じ動画のほかの回答と内容が違います"),
    "fallback": Message(
        "Gives a fallback where the others were specific",
        "ほかの人は具体的に書けているのに、「部屋」「人」などで答えています",
    ),
    "repeats": Message("The worker gave this answer for other clips", "ほかの動画にも同じ回答をしています"),
    "fast": Message("Answered in less time than the clip lasts", "動画の長さより短い時間で回答しています"),
    "record": Message(
        "The worker's captions are often corrected or rejected", "この作業者の回答は、修正や却下が多めです"
    ),
}


@dataclass(frozen=True)
class Evidence:
    phrases: Phrases
    errors: int = 0
    warnings: int = 0
    seconds: float | None = None  # taken to answer
    clip_seconds: float | None = None
    repeats: int = 0  # see count_repeats
    reviewed: int = 0  # the worker's captions that a reviewer has read
    faulted: int = 0  # those of them that were corrected or rejected


@dataclass(frozen=True)
class Risk:
    score: float
    disagreement: float
    reasons: tuple[str, ...]  # keys of REASONS, strongest first


def _needless_fallbacks(captions: Sequence[Phrases]) -> list[float]:
    """For each caption, its fallbacks, each counted by the share of the others who were specific there."""
    needless = [0.0] * len(captions)
    for slot, phrases in zip(SLOTS, zip(*captions, strict=True), strict=False):
        vague = [index for index, phrase in enumerate(phrases) if phrase in FALLBACKS.get(slot, ())]
        specific = sum(is_specific(slot, phrase) for phrase in phrases) if vague else 0
        for index in vague:
            needless[index] += specific / max(1, len(captions) - 1)
    return needless


def _haste(evidence: Evidence) -> float:
    if evidence.seconds is None or not evidence.clip_seconds or evidence.seconds >= evidence.clip_seconds:
        return 0.0
    return 0.7 - 0.35 * max(0.0, evidence.seconds) / evidence.clip_seconds


def _risk(evidence: Evidence, disagreement: float, needless_fallbacks: float) -> Risk:
    """Each sign is a chance that the caption is bad, and the score is the chance that any is right."""
    signs = {
        "errors": 1 - 0.1**evidence.errors,
        "warnings": 1 - 0.6**evidence.warnings,
        # Good captions differ a fair amount too, so only the top of the range counts for much.
        "disagreement": 0.75 * disagreement**8,
        "fallback": 0.14 * needless_fallbacks,
        "repeats": 0.85 * (1 - 0.8**evidence.repeats),
        "fast": _haste(evidence),
        # Five imagined good captions keep one early correction from marking a worker.
        "record": 0.8 * min(1.0, evidence.faulted / (evidence.reviewed + 5)),
    }
    score = 1 - math.prod([1 - chance for chance in signs.values()])
    reasons = [reason for reason, chance in signs.items() if chance >= _WORTH_A_MENTION]
    return Risk(score, disagreement, tuple(sorted(reasons, key=signs.__getitem__, reverse=True)))


def assess(clip_captions: Sequence[Evidence], weights: WordWeights) -> list[Risk]:
    """The risk of each caption of one clip, in order."""
    captions = [evidence.phrases for evidence in clip_captions]
    signs = disagreements(captions, weights), _needless_fallbacks(captions)
    return list(map(_risk, clip_captions, *signs, strict=True))
