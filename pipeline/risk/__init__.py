"""How likely a caption is to need a reviewer, and why."""

from pipeline.risk.disagreement import WordWeights, sample_for_weights
from pipeline.risk.repeats import REPEAT_WINDOW, count_repeats
from pipeline.risk.score import LOW_RISK, REASONS, Evidence, Risk, assess

__all__ = [
    "LOW_RISK",
    "REASONS",
    "REPEAT_WINDOW",
    "Evidence",
    "Risk",
    "WordWeights",
    "assess",
    "count_repeats",
    "sample_for_weights",
]
