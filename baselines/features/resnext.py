"""3D ResNeXt-101 (Hara et al., 2018), with the names that its authors' Kinetics-400 checkpoint uses."""

import pickle
from pathlib import Path
from zipfile import is_zipfile

import torch
from torch import Tensor, nn

from baselines.features.old_checkpoint import read_old_checkpoint
from pipeline.refusal import Refusal

CARDINALITY = 32
KINETICS_CLASSES = 400
UNREADABLE = (pickle.PickleError, RuntimeError, EOFError, LookupError, TypeError, ValueError, AttributeError)
WHERE_TO_GET = (
    "Download resnext-101-kinetics.pth by way of https://github.com/kenshohara/3D-ResNets-PyTorch "
    "and name it with --motion-model FILE."
)


class Block(nn.Module):
    def __init__(self, inputs: int, middle: int, stride: int) -> None:
        super().__init__()
        outputs = 2 * middle
        self.conv1 = nn.Conv3d(inputs, middle, 1, bias=False)
        self.bn1 = nn.BatchNorm3d(middle)
        self.conv2 = nn.Conv3d(middle, middle, 3, stride, padding=1, groups=CARDINALITY, bias=False)
        self.bn2 = nn.BatchNorm3d(middle)
        self.conv3 = nn.Conv3d(middle, outputs, 1, bias=False)
        self.bn3 = nn.BatchNorm3d(outputs)
        self.downsample = (
            nn.Sequential(nn.Conv3d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm3d(outputs))
            if inputs != outputs
            else nn.Identity()
        )

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn1(self.conv1(x)).relu_()
        y = self.bn2(self.conv2(y)).relu_()
        return self.bn3(self.conv3(y)).add_(self.downsample(x)).relu_()


class ResNeXt101(nn.Module):
    """From chunks × 3 × 16 × 112 × 112 to the 2,048 values before the classifier."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv3d(3, 64, 7, (1, 2, 2), padding=3, bias=False)
        self.bn1 = nn.BatchNorm3d(64)
        self.pool = nn.MaxPool3d(3, 2, padding=1)
        self.layer1 = _stage(64, 128, blocks=3, stride=1)
        self.layer2 = _stage(256, 256, blocks=4, stride=2)
        self.layer3 = _stage(512, 512, blocks=23, stride=2)
        self.layer4 = _stage(1024, 1024, blocks=3, stride=2)
        self.fc = nn.Linear(2048, KINETICS_CLASSES)  # unused, but part of the checkpoint

    def forward(self, x: Tensor) -> Tensor:
        x = self.pool(self.bn1(self.conv1(x))).relu_()
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return x.float().mean((2, 3, 4))


def _stage(inputs: int, middle: int, blocks: int, stride: int) -> nn.Sequential:
    return nn.Sequential(
        Block(inputs, middle, stride), *(Block(2 * middle, middle, 1) for _ in range(blocks - 1))
    )


def load_resnext(path: Path) -> ResNeXt101:
    network = ResNeXt101()
    try:
        if is_zipfile(path):
            checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        else:
            checkpoint = read_old_checkpoint(path)
        weights = {name.removeprefix("module."): weight for name, weight in checkpoint["state_dict"].items()}
        network.load_state_dict(weights, strict=True)
    except UNREADABLE as error:
        cause = " ".join(str(error).split())[:200]
        raise Refusal(f"{path} is not the 3D ResNeXt-101 checkpoint ({cause}). {WHERE_TO_GET}") from error
    return network.eval()
