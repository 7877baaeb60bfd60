"""Train and score the paper's baselines on a release. The same command resumes an interrupted run."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from baselines.commands.networks import add_network_arguments, prepare_for_torch
from baselines.commands.score import add_tokenizer_arguments, chosen_tokenizer
from baselines.features.presets import DEFAULT_PRESET, IMAGE, MOTION, PRESETS
from baselines.features.videos import StoredVideo, find_originals, locate_videos
from baselines.release import read_release
from baselines.run_folder import RunFolder
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal


def _between(low: float, high: float) -> Callable[[str], float]:
    """A parser for whole numbers if `low` is one, and otherwise for any."""

    def number(text: str) -> float:
        value = type(low)(text)
        if not low <= value <= high:
            raise ArgumentTypeError(f"{text} is not between {low} and {high}")
        return value

    return number


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ArgumentTypeError(f"{text} is not I/N with I from 1 to N, such as 1/4")
    return int(match[1]), int(match[2])


SETTINGS = {
    "hidden_size": _between(1, 8192),
    "layers": _between(1, 16),
    "learning_rate": _between(1e-9, 1),
    "weight_decay": _between(0.0, 10),
    "dropout": _between(0.0, 0.95),
    "beam_width": _between(1, 100),
    "length_penalty": _between(0.0, 10),
    "epochs": _between(1, 100_000),
    "batch_size": _between(1, 100_000),
    "seed": _between(0, 2**32 - 1),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "export", nargs="?", type=Path, default=Path(), help="the release (default: this folder)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: EXPORT-baselines, beside the release"
    )
    add_tokenizer_arguments(parser)

    features = parser.add_argument_group("videos and features")
    each: dict = {"action": "append", "default": []}
    features.add_argument(
        "--videos", type=Path, metavar="DIR", help="the originals, matched by clip id", **each
    )
    features.add_argument("--prefix", help="for each --videos, the prefix that it was imported with", **each)
    features.add_argument("--preset", choices=list(PRESETS), help=f"the networks (default: {DEFAULT_PRESET})")
    features.add_argument("--cache", type=Path, metavar="DIR", help="for features (default: OUT/cache)")
    features.add_argument(
        "--shard", type=_shard, metavar="I/N", help="only extract this share of the features"
    )
    features.add_argument(
        "--features",
        type=Path,
        metavar="PATH",
        help="shards or your own: an .npz file, or a folder of them",
        **each,
    )
    features.add_argument("--skip-missing", action="store_true", help="leave out clips that have no features")
    add_network_arguments(parser)

    training = parser.add_argument_group("training", "Defaults follow the size of the training split.")
    training.add_argument(
        "--trials", type=_between(1, 10_000), default=1, metavar="N", help="settings to try for each model"
    )
    for name, number in SETTINGS.items():
        training.add_argument(f"--{name.replace('_', '-')}", type=number, metavar="N")


def execute(arguments: Namespace, stored: StoredVideo | None = None) -> None:
    release = read_release(arguments.export)
    videos = locate_videos(release, find_originals(arguments.videos, arguments.prefix), stored)
    # Not inside the release, which gets passed on: the report shows frames of videos that it may withhold.
    folder = RunFolder(arguments.out or Path(f"{release.folder.resolve()}-baselines"))
    given = {name: value for name in SETTINGS if (value := getattr(arguments, name)) is not None}
    networks = _networks(arguments)
    prepare_for_torch()

    from baselines.device import choose_device
    from baselines.features.sources import FeatureSource, write_shard
    from baselines.report.formats import print_tables
    from baselines.run import Request, run_baselines

    device = choose_device(arguments.device, arguments.precision)
    cache = arguments.cache or folder.path / "cache"
    source = FeatureSource(videos, networks, cache, arguments.features, arguments.skip_missing)
    try:
        if arguments.shard:
            with terminal_progress() as progress:
                file = write_shard(release, source, arguments.shard, folder, device, progress)
            print(f"Wrote {file}\nWith all shards in one folder, run again with --features FOLDER.")
            return
        request = Request(release, source, folder, chosen_tokenizer(arguments), given, arguments.trials)
        with terminal_progress() as progress:
            results = run_baselines(request, device, progress)
    except OSError as error:
        raise Refusal(f"{error}. When that is put right, the same command resumes the run.") from error
    print_tables(results)
    print(f"The report is {folder.path / 'report.html'}")


def _networks(arguments: Namespace) -> dict[str, str | None]:
    if arguments.features and (
        arguments.shard or arguments.preset or arguments.image_model or arguments.motion_model
    ):
        raise Refusal("--features replaces extraction, so it does not go with --shard, --preset or a model.")
    preset = PRESETS[arguments.preset or DEFAULT_PRESET]
    return {IMAGE: arguments.image_model or preset[IMAGE], MOTION: arguments.motion_model or preset[MOTION]}
