import os

import numpy as np
import pytest
import torch

from baselines.device import choose_device
from baselines.features.backbones import KINETICS_MEAN, find_backbone
from baselines.features.old_checkpoint import read_old_checkpoint
from baselines.features.resnext import ResNeXt101, load_resnext
from baselines.features.sampling import consecutive_chunks, spread_frames
from pipeline.refusal import Refusal
from tests.baselines.scenes import write_release
from tests.baselines.vectors import compute_vectors


def stated_layout():
    """Names and shapes from the description of the authors' checkpoint, not from our module."""
    shapes = {"fc.weight": (400, 2048), "fc.bias": (400,)}

    def add(convolution, norm, shape):
        shapes[f"{convolution}.weight"] = shape
        shapes.update(
            {f"{norm}.{name}": shape[:1] for name in ("weight", "bias", "running_mean", "running_var")}
        )

    add("conv1", "bn1", (64, 3, 7, 7, 7))
    inputs = 64
    for layer, (blocks, middle) in enumerate([(3, 128), (4, 256), (23, 512), (3, 1024)], 1):
        add(f"layer{layer}.0.downsample.0", f"layer{layer}.0.downsample.1", (2 * middle, inputs, 1, 1, 1))
        for block in (f"layer{layer}.{number}" for number in range(blocks)):
            add(f"{block}.conv1", f"{block}.bn1", (middle, inputs, 1, 1, 1))
            add(f"{block}.conv2", f"{block}.bn2", (middle, middle // 32, 3, 3, 3))
            add(f"{block}.conv3", f"{block}.bn3", (2 * middle, middle, 1, 1, 1))
            inputs = 2 * middle
    return shapes


def write_checkpoint(path, weights):
    state = {f"module.{name}": weight for name, weight in weights.items()}
    checkpoint = {"epoch": 200, "arch": "resnext-101", "state_dict": state, "optimizer": {"state": {}}}
    torch.save(checkpoint, path, _use_new_zipfile_serialization=False)
    return path


def test_the_parameter_count_is_the_stated_one():
    with torch.device("meta"):
        assert sum(weight.numel() for weight in ResNeXt101().parameters()) == 48_340_816


def test_a_checkpoint_of_the_stated_layout_loads_and_gives_the_unoptimised_networks_features(tmp_path):
    torch.manual_seed(0)
    weights = {
        name: torch.rand(shape) + 0.5 if len(shape) == 1 else torch.randn(shape) / np.prod(shape[1:]) ** 0.5
        for name, shape in stated_layout().items()
    }
    assert len(weights) == 522
    path = write_checkpoint(tmp_path / "resnext-101-kinetics.pth", weights)
    network = load_resnext(path)
    assert all(torch.equal(network.state_dict()[name], weight) for name, weight in weights.items())

    frames = np.random.default_rng(0).integers(256, size=(8, 112, 112, 3), dtype=np.uint8)
    looped = torch.from_numpy(np.concatenate([frames, frames])) - torch.tensor(KINETICS_MEAN)
    with torch.no_grad():
        expected = network(looped.permute(3, 0, 1, 2)[None].contiguous())[0].numpy()
    (vector,) = compute_vectors(find_backbone("motion", str(path), choose_device("cpu", "fp32")), [frames])
    assert vector.shape == (2048,)
    np.testing.assert_allclose(vector, expected, atol=1e-4 * expected.max())


def test_a_checkpoint_that_lacks_weights_is_refused(tmp_path):
    with pytest.raises(Refusal, match="is not the 3D ResNeXt-101 checkpoint"):
        load_resnext(write_checkpoint(tmp_path / "other.pth", {"fc.bias": torch.zeros(400)}))


def test_an_old_checkpoint_keeps_views_and_runs_no_code(tmp_path):
    whole = torch.arange(12.0).view(3, 4)
    weights = {"turned": whole.T, "part": whole[1:, 2:], "count": torch.tensor(7)}
    path = write_checkpoint(tmp_path / "old.pth", weights)
    read = read_old_checkpoint(path)["state_dict"]
    assert all(torch.equal(read[f"module.{name}"], weight) for name, weight in weights.items())

    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(Refusal, match="cut short"):
        load_resnext(path)

    class Folder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(Refusal, match=r"it asks for \w+\.mkdir"):
        load_resnext(write_checkpoint(path, {"fc.bias": Folder()}))
    assert not (tmp_path / "made").exists()


def test_the_paper_preset_says_where_to_get_the_weights(baselines, tmp_path):
    release = write_release(tmp_path / "release", 1, 0, 1, videos=True)
    assert "github.com/kenshohara" in baselines.refuse("run", release, "--preset", "paper")
    assert "There is no file gone.pth" in baselines.refuse("run", release, "--motion-model", "gone.pth")


@pytest.mark.parametrize("count", [1, 15, 16, 17, 150])
def test_chunks_are_full_and_cover_every_frame(count):
    chunks = consecutive_chunks(count)
    assert chunks.shape == (-(-count // 16), 16)
    assert set(chunks.ravel()) == set(range(count))


def test_xclip_sees_eight_frames_spread_over_each_ten_seconds():
    assert spread_frames(40).tolist() == [[2, 7, 12, 17, 22, 27, 32, 37]]
    assert spread_frames(1).tolist() == [[0] * 8]
    assert spread_frames(160).shape == (2, 8)
