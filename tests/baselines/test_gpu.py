import numpy as np
import pytest
import torch

from baselines.device import Device, choose_device
from baselines.features.backbones import find_backbone
from baselines.model.batches import Examples
from baselines.model.pieces import train_pieces
from baselines.model.settings import default_settings
from baselines.model.training import Lesson, Trainer
from tests.baselines.scenes import results_in, rows_in, write_release
from tests.baselines.vectors import compute_vectors


def trainer_and_batch(device):
    examples = Examples(torch.randn(3, 4).to(device.where), [[2, 3, 4], [5], [6, 7]], [0, 1, 2])
    lesson = Lesson(train_pieces(["台所"]), [4], examples, None, len)
    return Trainer(lesson, default_settings(3, hidden_size=8, layers=2), device), next(
        examples.batches(3, [0])
    )


def test_the_loss_and_its_gradient_never_read_a_value_back():
    """Tensors on the meta device have no values, and take the branches meant for a GPU."""
    device = Device(torch.device("meta"), torch.bfloat16)
    trainer, batch = trainer_and_batch(device)
    trainer.network.loss(batch, device.dtype).backward()
    assert all(weight.grad.is_meta for weight in trainer.network.parameters())


def test_a_gpu_without_kernels_is_refused_with_the_remedy(baselines, tmp_path, monkeypatch):
    def fail_to_launch(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")

    release = write_release(tmp_path / "release")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90"])
    monkeypatch.setattr(torch, "ones", fail_to_launch)
    message = baselines.refuse("run", release, "--features", tmp_path / "features.npz")
    assert "cannot run on this GPU: CUDA error: no kernel image" in message
    assert "sm_75, sm_90" in message and "--device cpu" in message and "Advice" not in message
    assert choose_device("cpu").is_cpu


@pytest.mark.gpu
def test_a_training_step_does_not_make_the_host_wait():
    trainer, batch = trainer_and_batch(choose_device("cuda"))
    first = trainer.step(batch, 0.01)
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses = [trainer.step(batch, 0.01) for _ in range(20)]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert losses[-1] < first


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_a_run_learns_on_the_gpu_and_its_checkpoints_work_on_the_cpu(baselines, tmp_path, precision):
    release, out = write_release(tmp_path / "release", 50, 10, 20), tmp_path / "out"
    run = ["run", release, "--features", tmp_path / "features.npz", "--out", out, "--tokenizer", "char"]
    for options, device in ([], torch.cuda.get_device_name()), (["--device", "cpu"], "CPU"):
        baselines.run(*run, "--precision", precision, *options)
        assert results_in(out)["device"].startswith(device)
        assert rows_in(out)["action", "phrase-wise", "I+M"]["exact_match"] == 1


@pytest.mark.gpu
@pytest.mark.parametrize(("modality", "option"), [("image", 1), ("motion", 3)])
def test_features_on_the_gpu_equal_those_on_the_cpu(tiny_networks, modality, option):
    frames = np.random.default_rng(0).integers(256, size=(9, 224, 224, 3), dtype=np.uint8)
    on_gpu, on_cpu = (
        torch.from_numpy(
            compute_vectors(find_backbone(modality, str(tiny_networks[option]), device), [frames])[0]
        )
        for device in (choose_device("cuda"), choose_device("cpu", "fp32"))
    )
    assert torch.cosine_similarity(on_gpu, on_cpu, 0) > 0.999
