"""Resuming, tuning, and keeping the test split out of both."""

import numpy as np
import pytest

from baselines.model import training
from baselines.run_folder import RunFolder
from tests.baselines.scenes import QUICK, line_of, read_split, results_in, write_release, write_split


@pytest.fixture
def run(tmp_path):
    """The arguments of a run with four models: the features have one modality."""
    release = write_release(tmp_path / "release")
    features = np.load(tmp_path / "features.npz")
    np.savez(tmp_path / "image.npz", clips=features["clips"], image=features["image"])
    return ["run", release, "--features", tmp_path / "image.npz", *QUICK, "--batch-size", 16]


def checkpoints(out):
    return {file.name: file.read_bytes() for file in (out / "models").glob("*.safetensors")}


def test_a_run_interrupted_again_and_again_ends_with_the_same_result(baselines, run, tmp_path, monkeypatch):
    run += ["--trials", 2]
    baselines.run(*run, "--out", tmp_path / "unbroken")

    steps, take_step = [], training.Trainer.step

    def step(*arguments):
        steps.append(None)
        if len(steps) % 11 == 0:
            raise KeyboardInterrupt
        return take_step(*arguments)

    monkeypatch.setattr(training, "MIN_SAVE_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(training.Trainer, "step", step)
    statuses = [baselines.attempt(*run, "--out", tmp_path / "broken")[0] for _ in range(6)]
    assert statuses == [130] * 5 + [0]
    assert checkpoints(tmp_path / "broken") == checkpoints(tmp_path / "unbroken")
    assert results_in(tmp_path / "broken") == results_in(tmp_path / "unbroken")


def test_trials_search_seven_hyperparameters_and_keep_the_best_on_dev(baselines, run, tmp_path):
    searching = [*run[:4], "--epochs", 1, "--tokenizer", "char", "--out", tmp_path / "out"]
    baselines.run(*searching)
    defaults = results_in(tmp_path / "out")["models"][0]["trials"]
    baselines.run(*searching, "--trials", 3)
    models = results_in(tmp_path / "out")["models"]
    assert models[0]["trials"][:1] == defaults
    for model in models:
        tried = [trial["settings"] for trial in model["trials"]]
        assert {name for name in tried[0] if len({settings[name] for settings in tried}) > 1} == {
            *(
                "hidden_size",
                "layers",
                "learning_rate",
                "weight_decay",
                "dropout",
                "beam_width",
                "length_penalty",
            )
        }
        assert model["settings"] == max(model["trials"], key=lambda trial: trial["dev_cider"])["settings"]


def test_nothing_is_fitted_or_chosen_on_test(baselines, run, tmp_path):
    baselines.run(*run, "--trials", 2, "--out", tmp_path / "first")
    lines = read_split(tmp_path / "release/test.jsonl")
    other = [{"place": "珊瑚礁", "person": "潜水士", "action": "泳いでいる" * 20}]
    write_split(tmp_path / "release/test.jsonl", [line | {"captions": other} for line in lines])
    features = dict(np.load(tmp_path / "image.npz"))
    features["image"][-len(lines) :] *= 100
    np.savez(tmp_path / "image.npz", **features)

    baselines.run(*run, "--trials", 2, "--out", tmp_path / "second")
    assert checkpoints(tmp_path / "first") == checkpoints(tmp_path / "second")
    assert {model["settings"]["hidden_size"] for model in results_in(tmp_path / "second")["models"]} == {16}


def test_models_of_another_experiment_are_neither_used_nor_overwritten(baselines, run, tmp_path):
    run += ["--out", tmp_path / "out"]
    baselines.run(*run)
    trained = checkpoints(tmp_path / "out")
    assert "'seed': 1" in baselines.refuse(*run, "--seed", 1)
    assert "(features: " in baselines.refuse(*run[:3], tmp_path / "features.npz", *run[4:])
    write_split(tmp_path / "release/dev.jsonl", [line_of("dev/0")])
    assert "(captions: " in baselines.refuse(*run)
    assert checkpoints(tmp_path / "out") == trained


def test_a_damaged_checkpoint_is_named(baselines, run, tmp_path):
    baselines.run(*run)
    (tmp_path / "release-baselines/models/place-I.safetensors").write_bytes(b"cut short")
    assert "place-I.safetensors is damaged" in baselines.refuse(*run)


def test_two_runs_cannot_share_a_folder(baselines, run, tmp_path):
    with RunFolder(tmp_path / "out").locked():
        assert "Another run" in baselines.refuse(*run, "--out", tmp_path / "out")
