import csv
import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.splits import SHARES, Leak, SplitClip, assign_splits


def campaign(size, labels=10, seed=0):
    """About half of the clips come from sources, a few of which are large."""
    chance = random.Random(seed)
    clips = []
    while len(clips) < size:
        source, label = f"source-{len(clips)}", f"label-{chance.randrange(labels)}"
        length = min(int(chance.paretovariate(1.2)), 40)
        clips += [SplitClip(f"{label}/{len(clips) + n}", label, source * (length > 1)) for n in range(length)]
    return clips


def stored(clips, splits):
    return [clip._replace(split=splits.get(clip.name, "")) for clip in clips]


def assert_shares(splits, within):
    counts = Counter(splits)
    assert {split: counts[split] / counts.total() for split in SHARES} == pytest.approx(SHARES, abs=within)


def splits_by(field, clips, splits):
    found = defaultdict(list)
    for clip in clips:
        if getattr(clip, field):
            found[getattr(clip, field)].append(splits[clip.name])
    return found.values()


def is_kept_together(field, clips, splits):
    return all(len(set(each)) == 1 for each in splits_by(field, clips, splits))


ties = st.sampled_from(["", "", *"abcdefghijkl"])
any_clips = st.lists(st.tuples(st.sampled_from("xyz"), ties, ties), max_size=40).map(
    lambda rows: [SplitClip(str(number), *row) for number, row in enumerate(rows)]
)


@given(any_clips, st.integers(), st.randoms())
def test_relatives_stay_together_whatever_the_order(clips, seed, chance):
    splits = assign_splits(clips, seed)
    assert splits.keys() == {clip.name for clip in clips}
    assert is_kept_together("source", clips, splits)
    assert is_kept_together("sha256", clips, splits)
    assert assign_splits(chance.sample(clips, len(clips)), seed) == splits


@given(any_clips, st.integers(0, 40))
def test_clips_that_are_captioned_later_move_nothing_and_leak_nothing(clips, early):
    first = assign_splits([clip._replace(released=n < early) for n, clip in enumerate(clips)])
    second = assign_splits(stored(clips, first))
    assert first.items() <= second.items()
    assert is_kept_together("source", clips, second)
    assert is_kept_together("sha256", clips, second)


def test_by_clip_ignores_sources_but_not_equal_content():
    clips = [SplitClip(str(n), source="one", sha256=str(n // 2)) for n in range(100)]
    splits = assign_splits(clips, split_by="clip")
    assert Counter(splits.values()) == {"train": 80, "dev": 10, "test": 10}
    assert is_kept_together("sha256", clips, splits)


def test_seeds_give_different_splits():
    clips = campaign(200)
    assert len({frozenset(assign_splits(clips, seed).items()) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("size", "expected"),
    [(1, (1, 0, 0)), (2, (2, 0, 0)), (3, (1, 1, 1)), (10, (8, 1, 1)), (100, (80, 10, 10))],
)
def test_a_few_clips_each_with_its_own_label(size, expected):
    counts = Counter(assign_splits([SplitClip(str(n), label=str(n)) for n in range(size)]).values())
    assert tuple(counts[split] for split in SHARES) == expected


@pytest.mark.parametrize("seed", range(10))
def test_nine_sources_of_each_label_put_every_label_in_every_split(seed):
    clips = [SplitClip(str(n), label=str(n // 18), source=str(n // 2)) for n in range(72)]
    for splits in splits_by("label", clips, assign_splits(clips, seed)):
        assert Counter(splits) == {"train": 14, "dev": 2, "test": 2}


def test_growth_in_small_steps_keeps_the_shares():
    clips, splits = campaign(1_000), {}
    for size in range(1, len(clips) + 7, 7):
        splits = assign_splits(stored(clips[:size], splits))
    assert_shares(splits.values(), within=0.015)


def test_dev_and_test_get_their_share_of_large_sources():
    clips = campaign(20_000)
    splits = assign_splits(clips)
    assert_shares(splits.values(), within=0.001)
    assert_shares((splits[clip.name] for clip in clips if clip.source), within=0.01)
    for of_one_label in splits_by("label", clips, splits):
        assert_shares(of_one_label, within=0.005)


def test_a_leak_names_its_clips_and_source():
    clips = [SplitClip("a", source="tape", split="train"), SplitClip("b", source="tape", split="test")]
    with pytest.raises(Leak, match=r"b \(source tape\) is in test, a \(source tape\) is in train"):
        assign_splits(clips)


def test_a_removed_clip_is_no_leak_but_still_holds_its_source_in_its_split():
    removed = SplitClip("a", source="tape", split="test", released=False)
    assert assign_splits([removed, SplitClip("b", source="tape")]) == {"b": "test"}
    assert assign_splits([removed, SplitClip("b", source="tape", split="dev")]) == {"b": "dev"}


@pytest.mark.real_data
def test_no_source_of_stair_actions_is_in_two_splits(real_data):
    folder = real_data / "stair"
    with (folder / "youtube_segments.tsv").open(newline="") as file:
        sources = {row["file"]: row["youtube_id"] for row in csv.DictReader(file, delimiter="\t")}
    paths = [line.split()[0] for path in folder.glob("videolist_*") for line in path.read_text().splitlines()]
    clips = [SplitClip(path, path.split("/")[0], sources.get(path.split("/")[1], "")) for path in paths]
    splits = assign_splits(clips)
    assert Counter(len(set(each)) for each in splits_by("source", clips, splits)) == {1: 10_714}
    assert_shares(splits.values(), within=0.001)
    for of_one_label in splits_by("label", clips, splits):
        assert_shares(of_one_label, within=0.01)
