"""Whether the default settings learn, as CIDEr on test beside that of the most frequent answer.

`python -m benchmarks.baselines.learning` uses generated releases. Given real ones (RELEASE… --videos DIR),
it trains ACTION from I+M on each, and five times more with the features shuffled between clips.
"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from baselines.device import choose_device
from baselines.features.presets import DEFAULT_PRESET, PRESETS
from baselines.features.sources import FeatureSource
from baselines.features.table import Features
from baselines.features.videos import find_originals, locate_videos
from baselines.model.checkpoint import Model
from baselines.model.pieces import train_pieces
from baselines.model.settings import default_settings
from baselines.model.tuning import Plan, best_model
from baselines.release import TASKS, Release, read_release
from baselines.scoring.metrics import corpus_scores
from baselines.scoring.scorer import Scorer
from baselines.systems import Experiment
from baselines.yardsticks import most_frequent
from benchmarks.baselines.generated import generated_features, generated_release
from pipeline.progress import Progress, silent

SHUFFLES = 5


def experiment_on(release: Release, features: Features) -> Experiment:
    pieces = train_pieces(release.training_texts)
    return Experiment(release, features, pieces, Scorer("unidic"), choose_device())


def trained(experiment: Experiment, task: str, progress: Progress = silent, **given: float) -> Model:
    plan = Plan(default_settings(experiment.release.training_captions, **given))
    with TemporaryDirectory() as folder:
        return best_model(
            experiment.lesson(task, "I+M"), plan, experiment.device, Path(folder, task), progress
        )


def cider(experiment: Experiment, task: str, model: Model | None) -> float:
    """Of the model or, without one, of the most frequent answer."""
    release = experiment.release
    written = (
        model.write(experiment.inputs("test", "I+M"), experiment.device)
        if model
        else [most_frequent(release.train, task)] * len(release.test)
    )
    references = [clip.answers(task) for clip in release.test]
    return corpus_scores(experiment.scorer.statistics(written, references))["cider"]


def _beside_most_frequent(experiment: Experiment, task: str) -> str:
    ours, yardstick = (cider(experiment, task, model) for model in (trained(experiment, task), None))
    return f"{task} {ours:.3f}, most frequent {yardstick:.3f}"


def on_generated(training_clips: int) -> None:
    """A tenth of so small a release would be too few clips to judge by, so test always has 200."""
    release = generated_release(training_clips, training_clips // 8, 200)
    experiment = experiment_on(release, generated_features(release.clips, 512))
    for task in TASKS:
        print(f"{training_clips} generated clips: {_beside_most_frequent(experiment, task)}", flush=True)


def on_real(folder: Path, originals: dict[str, Path], cache: Path) -> None:
    release = read_release(folder)
    source = FeatureSource(locate_videos(release, originals, None), PRESETS[DEFAULT_PRESET], cache)
    experiment = experiment_on(release, source.features(release.clips, choose_device(), silent))
    scores = []
    for seed in range(SHUFFLES):
        matrix = np.random.default_rng(seed).permutation(experiment.features.matrix)
        shuffled = replace(experiment, features=replace(experiment.features, matrix=matrix))
        scores.append(cider(shuffled, "action", trained(shuffled, "action")))
    each = ", ".join(f"{score:.2f}" for score in scores)
    print(
        f"{folder}: {_beside_most_frequent(experiment, 'action')}, shuffled {mean(scores):.3f} ({each})",
        flush=True,
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", type=Path)
    parser.add_argument("--videos", type=Path, action="append", default=[])
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for folder in arguments.releases:
            on_real(folder, find_originals(arguments.videos, []), arguments.cache or Path(scratch))
    for training_clips in () if arguments.releases else (50, 800):
        on_generated(training_clips)


if __name__ == "__main__":
    main()
