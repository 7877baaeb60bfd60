"""A trained model, and its file: safetensors with JSON in the header, so that loading runs no code."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from baselines.device import Device
from baselines.model.beam import Search, beam_search
from baselines.model.network import Captioner, Decoder
from baselines.model.pieces import Pieces
from baselines.model.settings import Settings
from pipeline.atomic_files import write_atomically
from pipeline.refusal import Refusal


@dataclass
class Model:
    network: Captioner
    pieces: Pieces
    settings: Settings
    longest: int  # the longest training caption, in pieces with END
    curve: list[dict[str, Any]] = field(default_factory=list)  # a point for each evaluation in training
    kept: dict[str, Any] = field(default_factory=dict)  # the point whose weights these are
    trials: list[dict[str, Any]] = field(default_factory=list)  # all settings tried, with their dev CIDEr

    def write(self, features: Tensor, device: Device) -> list[str]:
        """A caption for each row of features."""
        search = Search(self.settings.beam_width, self.settings.length_penalty, self.longest)
        return self.pieces.decode(beam_search(Decoder(self.network, device.dtype), features, search))

    @property
    def description(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "longest": self.longest,
            "curve": self.curve,
            "kept": self.kept,
            "trials": self.trials,
        }


def save_model(path: Path, model: Model) -> None:
    pieces = torch.frombuffer(bytearray(model.pieces.serialized_model_proto()), dtype=torch.uint8)
    save_tensors(path, {**model.network.state_dict(), "pieces": pieces}, model.description)


def load_model(path: Path, device: Device) -> Model:
    weights, description = load_tensors(path)
    pieces = Pieces(model_proto=weights.pop("pieces").numpy().tobytes())
    settings = Settings(**description.pop("settings"))
    network = Captioner(len(weights["standardise.mean"]), len(pieces), settings)
    network.load_state_dict(weights)
    return Model(network.to(device.where), pieces, settings, **description)


def save_tensors(path: Path, tensors: dict[str, Tensor], description: dict[str, Any]) -> None:
    # Copies, because cuDNN keeps a GRU's weights in one buffer and safetensors refuses shared memory.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    with write_atomically(path) as file:
        file.write(save(copies, {"dokodare": json.dumps(description)}))


def load_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.offset_keys()}
            return tensors, json.loads(file.metadata()["dokodare"])
    except (SafetensorError, KeyError, TypeError) as error:
        raise Refusal(
            f"{path} is damaged or is no checkpoint ({error}). Delete it to train it again."
        ) from error
