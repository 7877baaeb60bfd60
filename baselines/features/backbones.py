"""The pretrained networks: which frames each one sees, and how its outputs become one vector a clip."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from baselines.device import Device
from baselines.features.frames import View
from baselines.features.presets import IMAGE
from baselines.features.pretrained import find_pretrained
from baselines.features.resnext import WHERE_TO_GET, load_resnext
from baselines.features.sampling import consecutive_chunks, each_frame, spread_frames
from baselines.files import file_digest, short_digest
from pipeline.refusal import Refusal

# Raise it when the same video and weights would give other features, so that caches are not reused.
RECIPE = 1

KINETICS_MEAN = (114.7748, 107.7354, 99.4750)


def _pooled(network: nn.Module, pixels: Tensor) -> Tensor:
    return network(pixels.permute(0, 3, 1, 2)).pooler_output.flatten(1)


def _xclip(network: nn.Module, pixels: Tensor) -> Tensor:
    return network.get_video_features(pixels.permute(0, 1, 4, 2, 3)).pooler_output  # type: ignore[operator]


def _resnext(network: nn.Module, pixels: Tensor) -> Tensor:
    return network(pixels.permute(0, 4, 1, 2, 3))


@dataclass(frozen=True)
class Architecture:
    class_name: str  # in transformers
    view: View
    inputs: Callable[[int], np.ndarray] = each_frame
    run: Callable[[nn.Module, Tensor], Tensor] = _pooled  # on pixels whose last axis is RGB


# By the `model_type` in a model's configuration.
IMAGE_NETWORKS = {
    **dict.fromkeys(["siglip", "siglip_vision_model"], Architecture("SiglipVisionModel", View(3, 224))),
    "resnet": Architecture("ResNetModel", View(3, 224, 256, "BICUBIC")),
    "dinov2": Architecture("Dinov2Model", View(3, 224, 256, "BICUBIC")),
}
MOTION_NETWORKS = {"xclip": Architecture("XCLIPModel", View(8, 224, 224), spread_frames, _xclip)}
RESNEXT = Architecture("", View(30, 112, 112), consecutive_chunks, _resnext)


@dataclass(frozen=True)
class Backbone:
    """The network is loaded at its first use, so a run whose features are cached never loads it."""

    name: str
    digest: str  # of the weights
    architecture: Architecture
    mean: tuple[float, ...]  # on the scale of 0 to 255, like `deviation`
    deviation: tuple[float, ...]
    load: Callable[[], nn.Module]
    device: Device

    @property
    def cache_key(self) -> str:
        return short_digest([RECIPE, self.digest, repr(self.architecture.view), self.device.precision])

    @cached_property
    def network(self) -> nn.Module:
        return made_for_inference(self.load(), self.device)

    def compute_outputs(self, pixels: Tensor) -> np.ndarray:
        """Return an fp32 row for each input in `pixels`, which is uint8 and on the device, with RGB last."""
        network = self.network
        with torch.inference_mode():
            mean, deviation = torch.tensor(
                [self.mean, self.deviation], dtype=torch.float32, device=pixels.device
            )
            normalized = (pixels - mean).div_(deviation).to(self.device.dtype)
            return self.architecture.run(network, normalized).float().cpu().numpy()


def find_backbone(modality: str, name: str | None, device: Device) -> Backbone:
    """`name` is a model on Hugging Face, a folder that holds one, or the ResNeXt checkpoint."""
    if modality != IMAGE and (name is None or name.endswith(".pth") or Path(name).is_file()):
        return _resnext_backbone(name, device)
    assert name is not None
    model = find_pretrained(name)
    networks = IMAGE_NETWORKS if modality == IMAGE else MOTION_NETWORKS
    if model.model_type not in networks:
        raise Refusal(
            f"{name} is a {model.model_type} model. For {modality}, use one of: {', '.join(networks)}."
        )
    architecture = networks[model.model_type]
    mean, deviation = (
        tuple(255 * x for x in model.preprocessing[key]) for key in ("image_mean", "image_std")
    )
    load = partial(model.load, architecture.class_name)
    return Backbone(model.name, model.digest, architecture, mean, deviation, load, device)


def _resnext_backbone(name: str | None, device: Device) -> Backbone:
    if name is None or not Path(name).is_file():
        problem = (
            f"There is no file {name}" if name else "The paper preset needs Hara et al.'s 3D ResNeXt-101"
        )
        raise Refusal(f"{problem}. {WHERE_TO_GET}")
    path = Path(name).resolve()
    load = partial(load_resnext, path)
    return Backbone(str(path), file_digest(path)[:16], RESNEXT, KINETICS_MEAN, (1, 1, 1), load, device)


def made_for_inference(network: nn.Module, device: Device) -> nn.Module:
    """Fold each batch norm into the convolution before it, put channels last, and lower the precision."""
    for parent in list(network.modules()):
        for (name, layer), (next_name, next_layer) in pairwise(list(parent.named_children())):
            if isinstance(layer, nn.Conv2d | nn.Conv3d) and isinstance(
                next_layer, nn.BatchNorm2d | nn.BatchNorm3d
            ):
                setattr(parent, name, nn.utils.fuse_conv_bn_eval(layer, next_layer))
                setattr(parent, next_name, nn.Identity())
            elif isinstance(next_layer, nn.ReLU):
                next_layer.inplace = True
    network = nn.utils.convert_conv2d_weight_memory_format(network, torch.channels_last)
    network = nn.utils.convert_conv3d_weight_memory_format(network, torch.channels_last_3d)
    return network.to(device.where, device.dtype)
