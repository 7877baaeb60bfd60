"""Caption new videos with the models of a run."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from baselines.commands.networks import add_network_arguments, prepare_for_torch
from baselines.features.presets import IMAGE, MODALITIES, MOTION
from baselines.run_folder import RunFolder
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="the folder that `run` wrote")
    parser.add_argument("videos", type=Path, nargs="+", metavar="video")
    parser.add_argument("--system", choices=["phrase-wise", "sentence-wise"], default="phrase-wise")
    parser.add_argument("--modality", choices=list(MODALITIES), default="I+M")
    parser.add_argument(
        "--json", action="store_true", help="print a JSON line for each video, with its phrases"
    )
    add_network_arguments(parser)


def execute(arguments: Namespace) -> None:
    prepare_for_torch()
    from baselines.captioning import caption_videos, load_captioner
    from baselines.device import choose_device

    captioner = load_captioner(
        RunFolder(arguments.run),
        arguments.system,
        arguments.modality,
        {IMAGE: arguments.image_model, MOTION: arguments.motion_model},
        choose_device(arguments.device, arguments.precision),
    )
    with terminal_progress() as progress:
        captions, failures = caption_videos(captioner, arguments.videos, progress)
    for video, caption in captions.items():
        line = json.dumps({"video": video, **caption}, ensure_ascii=False)
        print(line if arguments.json else f"{video}\t{caption['sentence']}")
    if failures:
        raise Refusal("\n".join(failures))
