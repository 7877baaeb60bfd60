import pytest

from pipeline.readers.clip_lists import read_clip_lists
from pipeline.readers.clip_names import ClipNames, label_of
from pipeline.readers.sources import read_sources
from pipeline.readers.stair import licence_of, read_class_list


@pytest.mark.parametrize(
    "line",
    [
        "run/take 1.mp4 12",
        "take 1.mp4",
        "run/take 1",
        '"run/take 1.mp4"',
        "blurred;take 1.mp4",
        "take 1,blurred",
        "take\u00a01.mp4",
        "run/take 1 # blurred",
        "sep=,\n```csv\ntake 1\n```",
    ],
)
def test_a_list_names_a_clip_in_any_usual_way(tmp_path, line):
    (tmp_path / "list.csv").write_text(f"file\n\n{line}\nabsent.mp4 3\n", "utf-16")
    listed = read_clip_lists([tmp_path / "list.csv"], ClipNames(["run/take 1", "run/take"]))
    assert (listed.clips, list(listed.missing)) == ({"run/take 1"}, ["absent.mp4"])


def test_an_empty_list_is_reported(tmp_path):
    (path := tmp_path / "exclude.csv").write_text("file\n")
    assert read_clip_lists([path], ClipNames(["a"])).notes == [f"{path} names no clip."]


@pytest.mark.real_data
def test_the_real_lists_classes_and_sources(real_data):
    stair = real_data / "stair"
    lists = sorted(stair.glob("videolist_*.txt"))
    clips = [line.split(".mp4")[0] for path in lists for line in path.read_text().splitlines()]
    names = ClipNames(clips)
    listed = read_clip_lists(lists, names)
    assert (len(listed.clips), listed.missing) == (109_478, {})
    assert all(map(licence_of, clips))
    assert set(map(label_of, clips)) == set(read_class_list(stair / "actionlist.csv")[0])
    excluded = read_clip_lists([stair / "inappropriate.csv", stair / "tooshort_toolong.csv"], names)
    named = {name for path in stair.glob("[it]*.csv") for name in path.read_text("utf-8-sig").split()}
    assert excluded.clips == {clip for clip in clips if f"{clip.split('/')[1]}.mp4" in named}
    sources = read_sources([stair / "youtube_segments.tsv"], names)
    assert (len(sources.by_clip), len(set(sources.by_clip.values())), sources.ignored_rows) == (
        44_092,
        10_714,
        [],
    )
