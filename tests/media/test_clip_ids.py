import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.media.folder import find_videos
from pipeline.refusal import Refusal


def folder_of(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def test_an_id_is_the_composed_path_without_its_extension(tmp_path):
    decomposed = unicodedata.normalize("NFD", "ダンス/ビデオ.MOV")
    videos = find_videos(folder_of(tmp_path, decomposed, "take1.2.mp4", "007.webm"))
    assert videos == {
        "007": tmp_path / "007.webm",
        "take1.2": tmp_path / "take1.2.mp4",
        "ダンス/ビデオ": tmp_path / decomposed,
    }


def test_the_extension_stays_where_two_files_would_share_an_id(tmp_path):
    assert list(find_videos(folder_of(tmp_path, "a.mp4", "a.mov", "b.mp4"))) == ["a.mov", "a.mp4", "b"]


def test_stray_files_are_ignored(tmp_path):
    strays = ["._a.mp4", ".DS_Store", "__MACOSX/a.mp4", ".Trashes/b.mp4", "notes.txt", "Thumbs.db", "mp4"]
    assert list(find_videos(folder_of(tmp_path, "a.mp4", *strays))) == ["a"]


@pytest.mark.parametrize("prefix", ["spring", "spring/"])
def test_a_prefix_is_a_folder_in_front(tmp_path, prefix):
    assert list(find_videos(folder_of(tmp_path, "run/a.mp4"), prefix)) == ["spring/run/a"]


def test_links_are_followed_but_not_in_circles(tmp_path):
    folder_of(tmp_path, "clips/a.mp4", "elsewhere/b.mp4")
    (tmp_path / "clips/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "clips/circle").symlink_to(tmp_path / "clips")
    assert list(find_videos(tmp_path / "clips")) == ["a", "linked/b"]


def test_a_missing_folder_is_refused_by_name(tmp_path):
    with pytest.raises(Refusal, match="nowhere: No such file"):
        find_videos(tmp_path / "nowhere")


@given(st.sets(st.from_regex(r"[ab](\.mp4|\.mov){1,3}", fullmatch=True), max_size=6))
def test_every_file_gets_an_id_of_its_own(tmp_path_factory, names):
    videos = find_videos(folder_of(tmp_path_factory.mktemp("clips"), *names))
    assert {path.name for path in videos.values()} == names
