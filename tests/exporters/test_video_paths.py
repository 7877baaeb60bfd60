import unicodedata
from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import given
from hypothesis import strategies as st

from exporters.videos import video_paths

piece = st.sampled_from(
    ["a", "A", "/", "/", ".", "..", "\\", " ", ".mp4", "C:", "が", "か\u3099", "_renamed"]
)
names = st.sets(st.lists(piece, min_size=1, max_size=5).map("".join), max_size=30)


@given(names)
def test_paths_stay_below_videos_and_apart_on_any_disk(clips):
    paths = video_paths(clips).values()
    folded = {PurePosixPath(unicodedata.normalize("NFC", path).lower()) for path in paths}
    assert len(folded) == len(clips)
    assert folded.isdisjoint(folder for path in folded for folder in path.parents)
    for path in paths:
        assert PureWindowsPath(path).parts == tuple(path.split("/"))
        assert path.startswith("videos/")
        assert ".." not in path.split("/")


def test_ordinary_ids_are_their_own_paths():
    ordinary = ["料理/皿洗い 01", "drinking/a001-0001Y", "clip.mov", "train"]
    assert video_paths(ordinary) == {name: f"videos/{name}.mp4" for name in ordinary}
