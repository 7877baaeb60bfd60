"""What the two commands that run networks share: their options, and what comes before importing torch."""

import os
from argparse import ArgumentParser
from importlib.util import find_spec

from pipeline.refusal import Refusal

EXTRA = ("torch", "transformers", "sentencepiece", "safetensors", "optuna", "jinja2")


def add_network_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("networks")
    group.add_argument(
        "--image-model",
        metavar="NAME",
        help="a SigLIP, ResNet or DINOv2: its Hugging Face name, or its folder",
    )
    group.add_argument(
        "--motion-model", metavar="NAME", help="an X-CLIP, likewise, or the file resnext-101-kinetics.pth"
    )
    group.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: CUDA if present"
    )
    group.add_argument(
        "--precision",
        choices=["auto", "fp32"],
        default="auto",
        help="default: bf16 where the hardware has it",
    )


def prepare_for_torch() -> None:
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise Refusal(
            f"This needs {', '.join(missing)}. In a release, run: pip install -r requirements.txt\n"
            "In a checkout of Dokodare, run: pip install '.[baselines]'"
        )
    # torch's threads wait for each other by spinning, which is ruinous while other work holds a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Batches without padding come in ever new shapes. Keeping a CPU kernel for the last 1,024 of them
    # fragments the heap by gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "128")
