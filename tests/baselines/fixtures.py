"""Fixtures for the tests of the baselines and of their two commands."""

import json

import pytest

from baselines.__main__ import main


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Tests run side by side, and torch's threads are slowest when they compete for cores."""
    import torch

    torch.set_num_threads(1)


class Baselines:
    """`python -m baselines`, in this process so that torch is imported once."""

    def __init__(self, capsys):
        self.capsys = capsys

    def attempt(self, *arguments):
        self.capsys.readouterr()
        status = main(list(map(str, arguments)))
        return status, *self.capsys.readouterr()

    def run(self, *arguments):
        status, output, errors = self.attempt(*arguments)
        assert status == 0, errors
        return output

    def refuse(self, *arguments):
        status, output, errors = self.attempt(*arguments)
        assert status == 1, output
        return errors


@pytest.fixture
def baselines(capsys):
    return Baselines(capsys)


@pytest.fixture(scope="session")
def tiny_networks(tmp_path_factory):
    """Options that name a real SigLIP and a real X-CLIP, very small and with seeded random weights."""
    import torch
    import transformers

    torch.manual_seed(0)
    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision = tower | {"patch_size": 32}
    temporal = {"mit_hidden_size": 8, "mit_intermediate_size": 8, "mit_num_attention_heads": 2}
    xclip = transformers.XCLIPConfig(
        text_config=tower, vision_config=vision | temporal, projection_dim=8, prompt_num_attention_heads=2
    )
    networks = {
        "image": transformers.SiglipVisionModel(transformers.SiglipVisionConfig(**vision)),
        "motion": transformers.XCLIPModel(xclip),
    }
    options = []
    for modality, network in networks.items():
        folder = tmp_path_factory.mktemp(modality)
        network.save_pretrained(folder)
        preprocessing = {"image_mean": [0.5] * 3, "image_std": [0.5] * 3}
        (folder / "preprocessor_config.json").write_text(json.dumps(preprocessing))
        options += [f"--{modality}-model", folder]
    return options
