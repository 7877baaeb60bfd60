import numpy as np
import pytest

from baselines.features.table import read_features
from tests.baselines.scenes import (
    QUICK,
    features_of,
    line_of,
    results_in,
    rows_in,
    write_release,
    write_split,
)


def arguments(tmp_path):
    return [
        "run",
        tmp_path / "release",
        "--features",
        tmp_path / "features.npz",
        "--out",
        tmp_path / "out",
        *QUICK,
    ]


def test_one_caption_to_learn_and_one_to_score_give_a_report_with_warnings(baselines, tmp_path):
    release = write_release(tmp_path / "release", 1, 0, 1)
    for split in ("train", "test"):
        line = line_of(f"{split}/0")
        write_split(release / f"{split}.jsonl", [line | {"captions": line["captions"][:1]}])
    printed = baselines.run(*arguments(tmp_path))
    assert "The dev split is empty" in printed
    assert "CIDEr is always 0" in printed
    assert ("sentence", "human", None) not in rows_in(tmp_path / "out")
    assert "--trials chooses by CIDEr on dev" in baselines.refuse(*arguments(tmp_path), "--trials", 2)


@pytest.mark.parametrize(
    ("sizes", "message"), [((3, 1, 0), "The test split has no"), ((0, 0, 1), "The train split")]
)
def test_an_empty_split_is_refused_before_any_work(baselines, tmp_path, sizes, message):
    write_release(tmp_path / "release", *sizes)
    assert message in baselines.refuse(*arguments(tmp_path))
    assert not (tmp_path / "out").exists()


def test_what_is_not_a_sound_release_is_refused(baselines, tmp_path):
    assert "is not a release" in baselines.refuse("run", tmp_path)
    release = write_release(tmp_path / "release")
    write_split(release / "test.jsonl", [line_of("train/1")])
    assert "more than one split: train/1" in baselines.refuse("run", release)
    write_split(release / "test.jsonl", [line_of("a") | {"video": "../features.npz"}])
    assert "outside the release" in baselines.refuse("run", release)


def test_clips_without_features_are_left_out_only_on_request(baselines, tmp_path):
    write_release(tmp_path / "release")
    features = np.load(tmp_path / "features.npz")
    np.savez(tmp_path / "features.npz", clips=features["clips"][2:], motion=features["motion"][2:])
    assert "2 of 19 clips are not in the features: train/0, train/1" in baselines.refuse(*arguments(tmp_path))
    assert "2 of the release's clips had no features" in baselines.run(*arguments(tmp_path), "--skip-missing")
    assert results_in(tmp_path / "out")["left_out"] == ["train/0", "train/1"]


def test_features_are_matched_by_id_across_files(tmp_path):
    features = features_of(["a", "b", "が", "unused"])
    features["clips"] = np.array(["a", "b", "か\u3099", "unused"])
    for name, rows in {"one": [2, 0], "two": [3, 1]}.items():
        np.savez(tmp_path / f"{name}.npz", **{key: values[rows] for key, values in features.items()})
    found = read_features([tmp_path], ["a", "b", "absent", "が"])
    assert found.clips == ["a", "b", "が"]
    assert found.matrix == pytest.approx(np.hstack([features["image"], features["motion"]])[:3])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"clips": ["train/0", "train/0"]}, "more than one row for train/0"),
        ({"clips": ["train/0.mp4", "test/0.mp4"]}, "Their ids are like train/0.mp4"),
        ({"clips": np.array(["train/0", "test/0"], object)}, "ids, as text"),
        ({"image": np.ones((3, 4))}, "2 clips and the shapes"),
        ({"image": np.ones((2, 5, 4))}, "2 clips and the shapes"),
        ({"motion": [[1], [np.nan]]}, "the motion features of test/0 are not all finite"),
    ],
)
def test_faulty_features_are_refused(baselines, tmp_path, change, message):
    write_release(tmp_path / "release", 1, 0, 1)
    np.savez(tmp_path / "features.npz", **features_of(["train/0", "test/0"]) | change)
    assert message in baselines.refuse(*arguments(tmp_path))


@pytest.mark.parametrize(
    "option", [["--shard", "0/2"], ["--shard", "3"], ["--trials", "0"], ["--dropout", "nan"]]
)
def test_impossible_options_are_refused(baselines, capsys, option):
    with pytest.raises(SystemExit):
        baselines.attempt("run", *option)
    assert f"argument {option[0]}: {option[1]} is not" in capsys.readouterr().err
