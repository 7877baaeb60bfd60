import errno
import shutil

import numpy as np
import pytest
import torch

from baselines.device import Device, choose_device
from baselines.features import extraction
from baselines.features.backbones import find_backbone
from baselines.features.decoding import DecodedInputs
from baselines.features.extraction import Extractor
from baselines.features.frames import read_frames
from baselines.features.presets import PRESETS
from baselines.features.pretrained import find_pretrained
from pipeline.refusal import Refusal
from tests.baselines.scenes import write_scene
from tests.baselines.vectors import compute_vectors

EXACT, REDUCED = (Device(torch.device("cpu"), dtype) for dtype in (torch.float32, torch.bfloat16))


@pytest.fixture
def extractor(tiny_networks, tmp_path):
    def extractor(device=EXACT):
        names = {"image": tiny_networks[1], "motion": tiny_networks[3]}
        return Extractor(
            {part: find_backbone(part, str(names[part]), device) for part in names}, tmp_path / "cache"
        )

    return extractor


@pytest.fixture
def decoded(monkeypatch):
    """The names of the videos that get decoded."""
    names = []
    prefetch_results = extraction._prefetch_results

    def record_decoding(pool, function, paths, max_pending):
        for path, future in zip(paths, prefetch_results(pool, function, paths, max_pending), strict=True):
            if any(isinstance(result, DecodedInputs) for result in future.result().values()):
                names.append(path.stem)
            yield future

    monkeypatch.setattr(extraction, "_prefetch_results", record_decoding)
    return names


def test_features_are_cached_by_content_and_settings(extractor, decoded, tmp_path):
    videos = {name: tmp_path / f"{name}.mp4" for name in "abc"}
    for name, path in videos.items():
        write_scene(path, name)
    first = extractor().extract(videos).features
    assert sorted(decoded) == ["a", "b", "c"]
    assert first.widths == {"image": 16, "motion": 8}

    decoded.clear()
    videos["a"] = videos["a"].rename(tmp_path / "moved.mp4")
    write_scene(videos["b"], "something else")
    second = extractor().extract(videos).features
    assert decoded == ["b"]
    assert (first.matrix == second.matrix).all(axis=1).tolist() == [True, False, True]

    decoded.clear()
    extractor(REDUCED).extract(videos)
    assert len(decoded) == 3


def test_a_cache_file_that_was_cut_short_is_made_again(extractor, tmp_path):
    write_scene(tmp_path / "a.mp4", "a")
    first = extractor().extract({"a": tmp_path / "a.mp4"}).features.matrix
    for size, file in zip((0, 140), (tmp_path / "cache").rglob("*.npy"), strict=True):
        file.write_bytes(file.read_bytes()[:size])
    assert np.array_equal(extractor().extract({"a": tmp_path / "a.mp4"}).features.matrix, first)


@pytest.mark.parametrize("device_name", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_a_vector_does_not_depend_on_the_clips_that_share_its_batches(extractor, device_name, precision):
    random = np.random.default_rng(0)
    clips = [random.integers(256, size=(count, 224, 224, 3), dtype=np.uint8) for count in (5, 1, 90, 16, 7)]
    for backbone in extractor(choose_device(device_name, precision)).backbones.values():
        separate = [compute_vectors(backbone, [frames])[0] for frames in clips]
        assert len({vector.tobytes() for vector in separate}) == len(clips)
        assert np.array_equal(compute_vectors(backbone, clips), separate)
        assert np.array_equal(compute_vectors(backbone, clips[::-1]), separate[::-1])


def test_cached_undecodable_and_new_videos_keep_their_own_rows(extractor, tmp_path):
    videos = {name: tmp_path / f"{name}.mp4" for name in "abcd"}
    for name, path in videos.items():
        write_scene(path, name)
    expected = Extractor(extractor().backbones).extract(videos).features.matrix
    extractor().extract({"c": videos["c"]})
    videos["b"].write_bytes(b"not a video")
    result = extractor().extract(videos)
    assert (result.features.clips, list(result.failures)) == (["a", "c", "d"], ["b"])
    assert np.array_equal(result.features.matrix, expected[[0, 2, 3]])


def test_a_cache_that_cannot_be_written_stops_the_extraction(extractor, tmp_path, monkeypatch):
    def fail_to_write(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(extraction, "write_atomically", fail_to_write)
    write_scene(tmp_path / "a.mp4", "a")
    with pytest.raises(OSError, match="No space"):
        extractor().extract({"a": tmp_path / "a.mp4"})


def test_missing_weights_are_never_made_up(tiny_networks, tmp_path):
    folder = shutil.copytree(tiny_networks[1], tmp_path / "deeper")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"num_hidden_layers": 1', '"num_hidden_layers": 2'))
    with pytest.raises(Refusal, match="lacks weights"):
        find_backbone("image", str(folder), EXACT).load()
    with pytest.raises(Refusal, match=r"is a siglip.* model\. For motion, use one of: xclip"):
        find_backbone("motion", str(folder), EXACT)


def test_cuda_is_used_when_present_and_refused_when_absent():
    assert choose_device().is_cpu != torch.cuda.is_available()
    assert choose_device("cpu", "fp32") == EXACT
    if not torch.cuda.is_available():
        with pytest.raises(Refusal, match="no CUDA device"):
            choose_device("cuda")


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("modality", "name", "size"),
    [
        ("image", "microsoft/resnet-50", 2048),
        ("image", "facebook/dinov2-small", 384),
        pytest.param("image", PRESETS["modern"]["image"], 768, marks=pytest.mark.large_models),
        pytest.param("motion", PRESETS["modern"]["motion"], 512, marks=pytest.mark.large_models),
    ],
)
def test_real_weights_give_the_same_features_when_optimised(real_data, modality, name, size):
    backbone = find_backbone(modality, name, choose_device("cpu"))
    (frames,) = read_frames(min((real_data / "home").rglob("*.mp4")), [backbone.architecture.view])
    frames = frames[:2] if modality == "image" else frames[:8]

    settings = find_pretrained(name).preprocessing
    pixels = (torch.from_numpy(frames) / 255 - torch.tensor(settings["image_mean"])) / torch.tensor(
        settings["image_std"]
    )
    pixels, network = pixels.permute(0, 3, 1, 2).contiguous(), backbone.load()
    with torch.no_grad():
        output = network(pixels) if modality == "image" else network.get_video_features(pixels[None])
    expected = output.pooler_output.flatten(1).mean(0)
    assert expected.shape == (size,)
    (vector,) = compute_vectors(backbone, [frames])
    assert torch.cosine_similarity(torch.from_numpy(vector), expected, 0) > 0.999
