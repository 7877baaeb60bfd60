"""Figures from Shigeto et al. (LREC 2020), Video Caption Dataset for Describing Human Actions in Japanese."""

from typing import Any, NamedTuple

_CAPTIONS = 399_233
_FALLBACKS = {"place": 118_092, "person": 27_835}
_TABLE_1 = {
    "place": {"unique": 49_460, "vocabulary": 5_214, "mean": 6.3, "median": 6.0, "max": 60, "min": 1},
    "person": {"unique": 73_966, "vocabulary": 4_383, "mean": 10.0, "median": 10.0, "max": 55, "min": 1},
    "action": {"unique": 110_926, "vocabulary": 10_098, "mean": 11.9, "median": 11.0, "max": 73, "min": 1},
    "sentence": {"unique": 306_116, "vocabulary": 13_836, "mean": 30.2, "median": 28.0, "max": 135, "min": 8},
}

# In the shape of `compute_statistics`, but for "lengths": the paper gives no histograms.
PAPER_STATISTICS: dict[str, Any] = {
    "clips": 79_822,
    "captions": _CAPTIONS,
    "table": _TABLE_1,
    "unique_sentence_share": _TABLE_1["sentence"]["unique"] / _CAPTIONS,
    "fallbacks": _FALLBACKS,
    "fallback_rates": {slot: count / _CAPTIONS for slot, count in _FALLBACKS.items()},
    "tokenizer": "KyTea",
}


class Dataset(NamedTuple):
    name: str
    videos: int
    captions: int


# Table 2, which rounds to thousands. None of the others has Japanese captions.
PAPER_DATASETS = (
    Dataset("MSVD (Chen and Dolan, 2011)", 2_000, 86_000),
    Dataset("TACoS ML (Rohrbach et al., 2014)", 14_000, 53_000),
    Dataset("MSR-VTT (Xu et al., 2016)", 10_000, 200_000),
    Dataset("Charades (Sigurdsson et al., 2016)", 10_000, 16_000),
    Dataset("LSMDC (Rohrbach et al., 2017)", 118_000, 118_000),
    Dataset("ActivityNet (Krishna et al., 2017)", 100_000, 100_000),
    Dataset("YouCook II (Zhou et al., 2018)", 15_000, 15_000),
    Dataset("VideoStory (Gella et al., 2018)", 123_000, 123_000),
    Dataset("TRECVID (Awad et al., 2018)", 2_000, 10_000),
    Dataset("Japanese captions for STAIR Actions (Shigeto et al., 2020)", 80_000, 399_000),
)
