from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.models import Clip
from annotation.services.releases import export_release
from annotation.services.splits import SplitRequest
from exporters.release import Settings
from pipeline.refusal import Refusal
from tests.exporters.releases import add_clip, add_clips, campaign, card_of, export, splits_of

pytestmark = pytest.mark.django_db


def stored():
    return dict(Clip.objects.exclude(split="").values_list("name", "split"))


def export_while(out, interference):
    """Export, with something else happening once between the reading and the publishing."""
    waiting = [interference]

    def progress(stage, done, total):
        if stage == "Writing formats" and waiting:
            waiting.pop()()

    export_release(campaign(), out, Settings(), SplitRequest(), progress)


def test_adding_clips_moves_none_and_new_clips_join_their_source(tmp_path):
    add_clips(range(0, 40, 2))
    first = splits_of(export(tmp_path / "first", "--seed", 7))
    add_clips([*range(1, 40, 2), *range(40, 80)])
    second = splits_of(export(tmp_path / "second"))
    assert first.items() <= second.items()
    assert all(second[f"clip-{n:03}"] == second[f"clip-{n + 1:03}"] for n in range(0, 80, 2))
    assert Counter(second.values()) == {"train": 64, "dev": 8, "test": 8}
    assert stored() == second


@pytest.mark.parametrize("option", [("--seed", 0), ("--split-by", "clip")])
def test_other_settings_need_a_new_split(tmp_path, option):
    add_clips(range(40))
    first = splits_of(export(tmp_path / "first", "--seed", 7))
    with pytest.raises(CommandError, match=r"--seed 7 --split-by source.*--new-split"):
        export(tmp_path / "second", *option)
    assert stored() == first

    Clip.objects.filter(name="clip-000").update(state="removed")
    second = splits_of(export(tmp_path / "second", *option, "--new-split"))
    assert not second.items() <= first.items()
    assert stored() == second == splits_of(export(tmp_path / "third", *option))


@pytest.mark.parametrize("tie", ["source", "sha256"])
def test_a_leak_that_shows_later_stops_the_export_until_it_is_split_again(tmp_path, tie):
    for n in range(10):
        add_clip(f"clip-{n}")
    first = splits_of(export(tmp_path / "first"))
    one_in = {split: name for name, split in first.items()}
    Clip.objects.filter(name__in=[one_in["train"], one_in["test"]]).update(**{tie: "same"})
    with pytest.raises(CommandError, match=rf"(?s)leak.*{one_in['test']}[^,]* is in test.*--new-split"):
        export(tmp_path / "second")
    assert not (tmp_path / "second").exists()
    second = splits_of(export(tmp_path / "second", "--new-split"))
    assert second[one_in["train"]] == second[one_in["test"]]


def test_the_card_gives_the_leak_of_a_split_by_clip(tmp_path):
    for name, source, split in ("a", "one", "train"), ("b", "one", "test"), ("c", "two", "test"):
        add_clip(name, source=source, split=split)
    with pytest.raises(CommandError, match="--split-by clip keeps them"):
        export(tmp_path / "out")
    assert "1 of 2 test clips (50.0%) share a source" in card_of(
        export(tmp_path / "out", "--split-by", "clip")
    )


def test_a_seed_that_cannot_be_stored_is_refused(tmp_path):
    add_clip("a")
    with pytest.raises(CommandError, match="The seed must be"):
        export(tmp_path / "out", "--seed", 2**63)


def test_no_split_is_stored_when_the_folder_is_taken_at_the_last_moment(tmp_path):
    add_clips(range(10))
    with pytest.raises(Refusal, match="Cannot write the release"):
        export_while(tmp_path / "out", lambda: (tmp_path / "out" / "mine").mkdir(parents=True))
    assert (stored(), campaign().split_seed) == ({}, None)
    assert (tmp_path / "out" / "mine").exists()


def test_of_two_exports_with_different_splits_the_slower_is_refused(tmp_path):
    add_clips(range(40))
    with pytest.raises(Refusal, match="split changed during this export"):
        export_while(tmp_path / "slow", lambda: export(tmp_path / "quick", "--seed", 1))
    assert [path.name for path in tmp_path.iterdir()] == ["quick"]
    assert stored() == splits_of(tmp_path / "quick")


def test_two_exports_with_the_same_split_both_finish(tmp_path):
    add_clips(range(10))
    export_while(tmp_path / "slow", lambda: export(tmp_path / "quick"))
    assert splits_of(tmp_path / "slow") == splits_of(tmp_path / "quick")


def test_a_second_export_to_the_same_folder_leaves_the_first_alone(tmp_path):
    def second():
        with pytest.raises(CommandError, match="Another export is writing"):
            export(tmp_path / "out")

    add_clips(range(10))
    export_while(tmp_path / "out", second)
    assert len(splits_of(tmp_path / "out")) == 10
