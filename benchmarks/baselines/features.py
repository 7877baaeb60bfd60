"""The paper's features against the usual recipe: dump JPEGs, read them with PIL, run the networks in fp32.

The networks are ResNet-152 and 3D ResNeXt-101 with random weights, which is enough to time them.
"""

import copy
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
import torch
from PIL import Image
from torch import nn
from transformers import ResNetConfig, ResNetModel

from baselines.device import choose_device
from baselines.features.backbones import IMAGE_NETWORKS, KINETICS_MEAN, RESNEXT, Backbone
from baselines.features.extraction import Extractor
from baselines.features.resnext import ResNeXt101
from baselines.features.sampling import consecutive_chunks
from benchmarks.baselines.timing import Comparison, compare

CLIPS = 4
IMAGENET_MEAN, IMAGENET_DEVIATION = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)


def paper_features() -> Iterator[Comparison]:
    resnet, resnext = ResNetModel(ResNetConfig(depths=[3, 8, 36, 3])).eval(), ResNeXt101().eval()
    device = choose_device("cpu")
    image = (IMAGE_NETWORKS["resnet"], IMAGENET_MEAN, IMAGENET_DEVIATION, lambda: copy.deepcopy(resnet))
    motion = (RESNEXT, KINETICS_MEAN, (1, 1, 1), lambda: copy.deepcopy(resnext))
    extractor = Extractor(
        {"image": Backbone("", "", *image, device), "motion": Backbone("", "", *motion, device)}
    )
    with TemporaryDirectory() as folder:
        video = Path(folder, "clip.mp4")
        _ffmpeg("-f", "lavfi", "-i", "testsrc2=size=640x360:rate=30:duration=5", "-pix_fmt", "yuv420p", video)
        yield compare(
            f"Paper features, {CLIPS} clips of 5 s at 360p",
            lambda: np.stack([_plain_features(video, resnet, resnext) for _ in range(CLIPS)]),
            lambda: extractor.extract({str(number): video for number in range(CLIPS)}).features.matrix,
            lambda plain, ours: (
                f"shapes {plain.shape} and {ours.shape}; random weights say nothing of accuracy"
            ),
        )


@torch.no_grad()
def _plain_features(video: Path, resnet: nn.Module, resnext: nn.Module) -> np.ndarray:
    with TemporaryDirectory() as folder:
        _ffmpeg("-i", video, Path(folder, "%05d.jpg"))
        files = sorted(Path(folder).iterdir())
        stills = torch.stack([_cropped(file, 256, 224) for file in files[::10]])
        frames = torch.stack([_cropped(file, 112, 112) for file in files])
    stills = (stills - torch.tensor(IMAGENET_MEAN)) / torch.tensor(IMAGENET_DEVIATION)
    chunks = (frames - torch.tensor(KINETICS_MEAN))[consecutive_chunks(len(frames))]
    image = resnet(stills.permute(0, 3, 1, 2).contiguous()).pooler_output.flatten(1)
    motion = resnext(chunks.permute(0, 4, 1, 2, 3).contiguous())
    return torch.cat([image.mean(0), motion.mean(0)]).numpy()


def _cropped(file: Path, short_side: int, size: int) -> torch.Tensor:
    with Image.open(file) as picture:
        width, height = (round(side * short_side / min(picture.size)) for side in picture.size)
        scaled = np.array(picture.resize((width, height), Image.Resampling.BILINEAR))
    top, left = (height - size) // 2, (width - size) // 2
    return torch.from_numpy(scaled[top : top + size, left : left + size])


def _ffmpeg(*arguments: str | Path) -> None:
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *arguments], check=True)
