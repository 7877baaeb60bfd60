"""Tables 3 and 4 of Shigeto et al. (2020), in the shape of a run's rows."""

from baselines.release import SENTENCE
from baselines.results import PHRASE_WISE, SENTENCE_WISE

CAVEAT = (
    "From Shigeto et al. (LREC 2020), on other data (79,822 clips of STAIR Actions, split by clip) "
    "and with another tokenizer (KyTea). They cannot be compared with the scores above."
)

# BLEU-4, ROUGE-L and CIDEr for I+M, for I and for M.
_SCORES = {
    ("place", PHRASE_WISE): ((0.792, 0.855, 1.848), (0.833, 0.868, 1.821), (0.773, 0.830, 1.736)),
    ("person", PHRASE_WISE): ((0.732, 0.789, 1.725), (0.717, 0.779, 1.686), (0.646, 0.736, 1.443)),
    ("action", PHRASE_WISE): ((0.801, 0.866, 3.346), (0.780, 0.851, 3.156), (0.769, 0.844, 3.097)),
    (SENTENCE, SENTENCE_WISE): ((0.713, 0.795, 1.837), (0.696, 0.786, 1.769), (0.666, 0.769, 1.677)),
    (SENTENCE, PHRASE_WISE): ((0.749, 0.791, 1.937), (0.735, 0.785, 1.846), (0.696, 0.765, 1.729)),
}

ROWS = [
    {"task": task, "system": system, "modality": modality, "bleu4": bleu, "rouge_l": rouge, "cider": cider}
    for (task, system), scores in _SCORES.items()
    for modality, (bleu, rouge, cider) in zip(("I+M", "I", "M"), scores, strict=True)
]
